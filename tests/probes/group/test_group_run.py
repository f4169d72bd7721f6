"""The group probe on PoCL, where the real kernels must pass their own checks, and an H100's
series of what lies between a work-item and the host."""
import re

import pytest

from drawn import estimate, probe, result as drawn_result, svg_texts
from harness import findings, load, rows, unpacked, wgprobe
from live import figures, reason, run_probe


def test_a_cpu_runs_every_kernel_that_it_can_and_says_why_not_the_rest(pocl):
    result = run_probe(pocl, "group")
    assert result["probes"]["group"]["status"] in ("ok", "inconclusive")
    assert [row["group_size"] for row in rows(result, "group", "group_barriers")] == [
        32, 64, 128, 256, 512, 1024]
    for series in ("local_atomics", "global_atomics"):
        assert [row["spread"] for row in rows(result, "group", series)] == [0, 1]

    assert reason(result, "group", "local_banks").startswith("unsupported: a CPU")
    assert reason(result, "group", "remote_local_latency").endswith("has no clusters")


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_an_h100_is_as_bare_programs_and_its_data_sheet_have_it(backend):
    """OpenCL took its kernels from the driver's cache, and so reported no registers."""
    wgprobe("analyse", unpacked(f"h100-{backend}-levels"), "-o", "again.json")
    result = load("again.json")
    found = {name: value for each in result["probes"]
             for name, value in findings(result, each).items()}

    exact = {"local_banks": 32, "sector_bytes": 64, "local_memory_per_unit": 228 << 10,
             "registers_per_unit": 65536, "overlaps_kernel": "yes"}
    near = {"local_latency": 11.6, "barrier_time": 14.2, "first_cache_latency": 20.2,
            "far_cache_latency": 267, "global_atomics_per_us": 1370, "upload_bandwidth": 55.4}
    assert {name: found[name] for name in exact} == exact
    assert {name: found[name] for name in near} == pytest.approx(near, rel=0.1)

    assert "PCIe 5.0 x16" in wgprobe("show", "--summary", "again.json").stdout
    assert {"group-banks", "group-barriers", "group-atomics", "memory-strides",
            "transfer-sizes"} <= figures(result)


def test_a_part_that_cannot_saturate_the_memory_gives_no_size_of_a_transaction():
    """The units' own limits bend the curve at 8 bytes, where the whole card fetches 64."""
    wgprobe("analyse", unpacked("h200-cuda-part"), "-o", "again.json")
    assert "not seen to saturate" in reason(load("again.json"), "memory", "sector_bytes")


@pytest.mark.parametrize("rate", [1.01e6, 2.2e6, 4.4e6, 5.1e6, 8.3e6, 1.1e7])
def test_no_two_ticks_of_long_bars_read_alike(each_gnuplot, rate):
    atomics = probe({"local_atomics_per_us": estimate(rate, "rate", "atomics/us", "higher")})
    wgprobe("plot", drawn_result(group=atomics), "-f", "group-atomics", "-o", ".")
    ticks = [text for text in svg_texts("group-atomics.svg") if re.fullmatch(r"[\d.]+M", text)]
    assert len(set(ticks)) == len(ticks) > 1
