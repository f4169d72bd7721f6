"""The dispatch probe on a real driver. The machine may be busy, so no time is asserted."""
import jsonschema
import pytest

import bad_drivers
from harness import SOURCE, load, rows, save, unpacked, wgprobe


def test_every_size_up_to_the_drivers_limits_is_timed():
    result = bad_drivers.run(bad_drivers.opencl(max_group=100, max_local=8192), "dispatch")
    jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
    bad_drivers.assert_finished(result, "dispatch")

    sizes = [row["group_size"] for row in rows(result, "dispatch", "by_group_size")]
    assert sizes == [1, 4, 16, 64]
    assert rows(result, "dispatch", "by_local_memory")[-1]["local_bytes"] <= 8192


def test_a_driver_that_drops_the_last_group_fails_the_probe():
    env = bad_drivers.opencl(call=bad_drivers.LAUNCH, action="short", kernel="start_groups")
    bad_drivers.assert_failed(bad_drivers.run(env, "dispatch", status=1), "dispatch", "ran")


@pytest.mark.parametrize("margin_us, title", [(100, "starts fall"), (2000, "Noise hides")])
def test_the_figure_claims_a_fall_only_beyond_the_noise(margin_us, title, tmp_path):
    result = load(unpacked("h200-opencl-memory"))
    result["probes"]["dispatch"]["series"]["by_local_memory"]["rows"] = [
        [64, local_bytes, 0, 800000, time_us, time_us - margin_us, time_us + margin_us]
        for local_bytes, time_us in [(1024, 10000), (32768, 13000)]]
    save(result, "noisy.json")
    wgprobe("plot", "noisy.json", "-f", "dispatch-local-memory", "-o", tmp_path / "plots")
    (figure,) = (tmp_path / "plots").glob("*.svg")
    assert title in figure.read_text(encoding="utf-8")
