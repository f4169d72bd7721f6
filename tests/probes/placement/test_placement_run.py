"""The placement probe on PoCL, and its stored results."""
import os

import pytest

from harness import SOURCE, findings, load, rows
from live import figures, reason, run_probe


def test_with_no_unit_id_the_tickets_still_give_the_order(pocl):
    result = run_probe(pocl, "placement", env={"POCL_MAX_PTHREAD_COUNT": "1"})
    assert findings(result, "placement")["dispatch_order"] == "by rising group id"
    assert {(row["unit"], row["start_us"]) for row in rows(result, "placement", "timeline")} == {
        (None, None)}
    assert result["probes"]["placement"]["status"] == "ok"
    assert reason(result, "placement", "units_seen").startswith("unsupported: ")
    assert figures(result) == {"placement-order"}


def test_more_threads_than_cpus_do_not_crash_the_driver(pocl):
    threads = os.cpu_count() + 1
    result = run_probe(pocl, "placement", env={"POCL_MAX_PTHREAD_COUNT": str(threads)})
    assert 1 <= result["probes"]["placement"]["parameters"]["resident_groups"] <= threads


def on_two_threads_with(*macros):
    """Macros make PoCL offer another vendor's built-ins."""
    return {"POCL_EXTRA_BUILD_FLAGS": " ".join(f"-D{macro}" for macro in macros),
            "POCL_MAX_PTHREAD_COUNT": "2"}


def test_a_vendors_unit_id_and_clock_are_used(pocl):
    env = on_two_threads_with("cl_arm_core_id", "arm_get_core_id()=get_group_id(0)%2*8",
                              "cl_khr_kernel_clock", "clock_read_device()=atomic_or(log,0)")
    result = run_probe(pocl, "placement", env=env)

    parameters = result["probes"]["placement"]["parameters"]
    assert parameters["unit_id"] == "cl_arm_core_id"
    assert parameters["group_clock"] == "cl_khr_kernel_clock"
    assert findings(result, "placement")["units_seen"] == 2

    timeline = rows(result, "placement", "timeline")
    assert {row["unit"] for row in timeline} == {0, 8}
    assert all(0 <= row["start_us"] < row["end_us"] for row in timeline)


def test_a_built_in_that_fails_to_build_costs_only_itself(pocl):
    env = on_two_threads_with("cl_arm_core_id", "arm_get_core_id()=+",
                              "cl_khr_kernel_clock", "clock_read_device()=atomic_or(log,0)")
    result = run_probe(pocl, "placement", env=env)

    assert result["probes"]["placement"]["parameters"]["group_clock"] == "cl_khr_kernel_clock"
    assert reason(result, "placement", "units_seen").startswith("unsupported: ")


@pytest.mark.parametrize("name", ["h100-cuda", "h100-opencl", "h200-cuda", "h200-opencl"])
def test_hopper_is_as_independent_programs_found_it(name):
    found = findings(load(SOURCE / "results" / f"{name}.json"), "placement")
    assert found["units_seen"] == 132
    if name.endswith("cuda"):
        assert found["cluster_sets"].startswith("66x2 at size 2; ")
