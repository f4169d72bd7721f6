"""The concurrency probe on PoCL, and on the real results."""
import os

import pytest

import bad_drivers
from harness import RESULTS, findings, load, rows
from live import figures, run_probe

HOPPER = [path for path in RESULTS
          if path.name.startswith(("h100", "h200")) and "concurrency" in load(path)["probes"]]


@pytest.fixture(scope="module")
def result(pocl):
    """A thread on each of two CPUs: beside other load, only a kernel on every CPU is believed."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:bad_drivers.UNITS])
    try:
        return run_probe(pocl, "concurrency",
                         settle=["max_kernels", "out_of_order_kernels", "in_order_kernels"],
                         env={"POCL_MAX_PTHREAD_COUNT": str(bad_drivers.UNITS)})
    finally:
        os.sched_setaffinity(0, allowed)


def test_pocl_runs_a_kernel_on_each_thread_unless_the_queue_is_in_order(result):
    found = findings(result, "concurrency")
    assert found["max_kernels"] == found["out_of_order_kernels"] == bad_drivers.UNITS
    assert found["in_order_kernels"] == 1


def test_on_an_in_order_queue_each_kernel_ends_before_the_next_starts(result):
    timeline = rows(result, "concurrency", "timeline_in_order")
    assert len(timeline) >= 4
    tickets = [row[column] for row in timeline for column in ("start_ticket", "end_ticket")]
    assert tickets == list(range(2 * len(timeline)))


def test_kernel_objects_and_all_four_ways_are_timed(result):
    assert [row["objects"] for row in rows(result, "concurrency", "kernel_free")] == [5, 50, 5000]
    for way in ("sequential", "two_queues", "branching", "fused"):
        assert rows(result, "concurrency", f"pair_{way}")[0]["items"] == 256
    assert " at 256 " in findings(result, "concurrency")["pair_winner"]


def test_the_figures_are_drawn(result):
    drawn = figures(result)
    assert "concurrency-pair" in drawn
    assert ("concurrency-timeline" in drawn) == (bad_drivers.UNITS > 1)


def test_a_driver_with_priorities_gets_a_queue_of_each():
    env = bad_drivers.opencl(extensions="cl_khr_priority_hints", version="OpenCL 3.0", units=1,
                             max_group=2)
    result = bad_drivers.run(env, "concurrency")
    steps = rows(result, "concurrency", "priority_steps")
    assert [(row["long_priority"], row["small_priority"]) for row in steps] == [
        (1, 1), (1, 2), (2, 3)]
    assert {1, 2, 4} == set(bad_drivers.struck())


def test_a_wrong_sum_and_difference_fails_the_probe():
    env = bad_drivers.opencl(program="pair_fused",
                             prelude="#undef get_global_id\n#define get_global_id(d) 0\n")
    result = bad_drivers.run(env, "concurrency", status=1)
    bad_drivers.assert_failed(result, "concurrency", "came out wrong")


@pytest.mark.parametrize("path", HOPPER, ids=[path.stem for path in HOPPER])
def test_hopper_is_as_independent_programs_found_it(path):
    found = findings(load(path), "concurrency")
    assert (found["max_kernels"], found["in_order_kernels"]) == (128, 1)
    assert found["out_of_order_overlaps"] == ("no" if "opencl" in path.name else None)
