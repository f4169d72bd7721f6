"""The dispatch probe on a real driver. The machine may be busy, so no time is asserted."""
import jsonschema

import bad_drivers
from harness import SOURCE, load, rows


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
