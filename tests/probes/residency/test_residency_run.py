"""The residency probe on PoCL, and its stored results."""
import pytest

from harness import SOURCE, findings, load, rows
from live import figures, run_probe

# From stand-alone programs on an H100 and an H200.
HOPPER_BY_SIZE = {32: 4224, 64: 4224, 96: 2772, 128: 2112, 129: 1584, 256: 1056, 512: 528,
                  768: 264, 1024: 264}
HOPPER_BY_KIB = {16: 1716, 32: 792, 48: 528, 100: 264, 227: 132}


def test_pocl_holds_a_group_for_each_thread_whatever_it_asks_for(pocl):
    result = run_probe(pocl, "residency", settle=["max_groups"])
    threads = result["device"]["reported"]["compute_units"]
    assert findings(result, "residency")["subgroup_size"] == 1
    for series in ("by_group_size", "by_local_memory", "by_registers"):
        assert {row["groups"] for row in rows(result, "residency", series)} == {threads}
    assert figures(result) == {"residency-group-size"}


@pytest.mark.parametrize("name", ["h100-cuda", "h100-opencl", "h200-cuda", "h200-opencl"])
def test_hopper_is_as_independent_programs_found_it(name):
    document = load(SOURCE / "results" / f"{name}.json")
    by_size = {row["group_size"]: row["groups"]
               for row in rows(document, "residency", "by_group_size")}
    assert HOPPER_BY_SIZE.items() <= by_size.items()
    assert findings(document, "residency")["subgroup_size"] == 32

    if name.endswith("cuda"):
        by_kib = {row["local_bytes"] / 1024: row["groups"]
                  for row in rows(document, "residency", "by_local_memory")}
        assert HOPPER_BY_KIB.items() <= by_kib.items()
        assert findings(document, "residency")["occupancy_misses"] == 0
