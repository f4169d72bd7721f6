"""OpenCL drivers that go on working, but compute, time or report wrongly."""
import pytest

from bad_drivers import LAUNCH, UNITS, assert_failed, assert_finished, opencl, run, struck
from harness import findings, rows

# What confines a fault to each probe's own kernels.
SCOPES = {
    "saturation": {"kernel": "work_fma16"},
    "residency": {"program": "hold_128"},
    "placement": {"program": "record_placement"},
    "concurrency": {"program": "batch_kernel"},
    "chain": {"program": "chain_add"},
    "barrier": {"program": "update_ring"},
    "multi": {"program": "multi_work"},
}

# Silently, as llvmpipe does. The outer loop only holds the counter.
CUT_FOR = ("#define for(...) for (uint turn_ = 0, once_ = 1; once_; once_ = 0) "
           "for (__VA_ARGS__) if (turn_++ == 40) break; else\n")
CUT_WHILE = "#define while(condition) for (uint turn_ = 0; turn_++ < 1 && (condition);)\n"

TIMES = {"call": "clGetEventProfilingInfo", "action": "scale"}
CL_PROFILING_INFO_NOT_AVAILABLE = -7


def run_probe(probe, exit_status, **fault):
    env = opencl(**fault)
    if probe == "multi":
        env["POCL_DEVICES"] = "pthread pthread"
    return run(env, probe, status=exit_status)


def assert_no_number(result, probe, cause):
    assert_failed(result, probe, cause)
    assert findings(result, probe) == {}


@pytest.mark.parametrize("probe, fault, cause", [
    ("saturation", {"call": LAUNCH, "action": "idle"}, "did not do the work"),
    ("residency", {"kernel": "hold_", "call": LAUNCH, "action": "twice"}, "wrong result"),
    ("placement", {"call": "clEnqueueReadBuffer", "action": "corrupt"}, "wrong result"),
    ("concurrency", {"call": LAUNCH, "action": "idle"}, "lost, repeated or had wrong ids"),
    ("chain", {"call": LAUNCH, "action": "short"}, "wrong result"),
    ("barrier", {"call": LAUNCH, "action": "twice"}, "wrong answer"),
    ("multi", {"call": LAUNCH, "action": "short"}, "wrong result"),
])
def test_wrong_output_gives_no_number(probe, fault, cause):
    assert_no_number(run_probe(probe, 1, **SCOPES[probe], **fault), probe, cause)


def test_wrong_ids_are_counted_and_give_no_rule():
    result = run_probe("split", 1, kernel="split_light", call=LAUNCH, action="short", skip=100)
    assert_failed(result, "split", "missing, repeated or had wrong ids")
    assert list(findings(result, "split")) == ["id_errors"]


def test_checked_ids_outlast_an_example_that_fails():
    result = run_probe("split", 0, prelude="#define record_ids misnamed\n")
    split = result["probes"]["split"]
    assert split["status"] == "inconclusive"
    assert "the launch for the example figure failed" in split["reason"]
    assert "example" not in split["series"] and rows(result, "split", "price")
    assert findings(result, "split")["id_errors"] == findings(result, "split")["rule_misses"] == 0


def test_checked_ids_outlast_a_timed_launch_that_fails():
    result = run_probe("split", 1, kernel="record_ids", skip=1, call=LAUNCH, action="fail-once")
    assert_failed(result, "split", "a timed launch failed")
    assert findings(result, "split")["worst_slowdown"] is None
    assert findings(result, "split")["id_errors"] == findings(result, "split")["rule_misses"] == 0


@pytest.mark.parametrize("probe, fault, cause", [
    ("saturation", {"program": "work_fma16", "prelude": CUT_FOR}, "cut a loop short"),
    ("residency", {**SCOPES["residency"], "prelude": CUT_FOR}, "wrong result"),
    ("placement", {**SCOPES["placement"], "prelude": CUT_FOR}, "wrong result"),
    ("concurrency", {**SCOPES["concurrency"], "prelude": CUT_WHILE}, "cut a kernel's wait short"),
    ("multi", {**SCOPES["multi"], "prelude": CUT_FOR}, "wrong result"),
])
def test_loops_cut_short_give_no_number(probe, fault, cause):
    assert_no_number(run_probe(probe, 1, **fault), probe, cause)


def test_a_barrier_whose_wait_is_cut_short_gives_no_safe_grid():
    """With two threads, two groups may meet by luck before any wait is cut."""
    env = {**opencl(**SCOPES["barrier"], prelude=CUT_FOR), "POCL_MAX_PTHREAD_COUNT": "1"}
    result = run(env, "barrier", status=0)
    found = result["probes"]["barrier"]["findings"]["max_safe_groups"]
    assert found["value"] is None
    assert "cuts loops short" in found["reason"]


@pytest.mark.parametrize("fault, reason", [
    ({**TIMES, "time_scale": 0}, "disagreed"),
    ({**TIMES, "time_scale": -1}, "impossible"),
    ({**TIMES, "time_scale": 42}, "impossible"),
    ({**TIMES, "time_scale": 1 / 42}, "disagreed"),
    ({**TIMES, "action": "fail", "status": CL_PROFILING_INFO_NOT_AVAILABLE}, "missing"),
    ({"call": "clCreateCommandQueue", "action": "no-profiling"}, "refused"),
], ids=["zero", "backwards", "too_long", "too_short", "refused", "no_queue"])
def test_bad_event_times_give_way_to_the_hosts_clock(fault, reason):
    result = run_probe("placement", 0, **fault)
    assert_finished(result, "placement")
    assert result["probes"]["placement"]["parameters"]["clock"] == "host"
    assert reason in result["probes"]["placement"]["parameters"]["clock_reason"]


def test_event_times_that_go_bad_within_a_probe_are_dropped():
    result = run_probe("saturation", 0, **SCOPES["saturation"], **TIMES, time_scale=-1)
    assert result["probes"]["saturation"]["parameters"]["clock"] == "host"
    assert all(row["gflops"] > 0 for row in rows(result, "saturation", "peak"))
    if not struck():
        pytest.skip("on this busy machine, the host's clock was chosen from the start")


def test_half_the_units_stand_beside_the_finding():
    result = run_probe("saturation", 0, gpu=False, units=UNITS // 2)
    found = result["probes"]["saturation"]["findings"]["compute_units"]
    assert found["value"] in (UNITS, None)
    assert found.get("reported") == (UNITS // 2 or None)


# Only a CPU device's count is guarded against a busy host, so this one may be lower.
def test_sixteen_times_the_units_become_no_finding():
    result = run(opencl(units=16 * UNITS), "saturation,placement,barrier")
    found = result["probes"]["saturation"]["findings"]["compute_units"]
    assert found["reported"] == 16 * UNITS
    assert (found["value"] or 0) < 16 * UNITS
    assert findings(result, "placement")["units_seen"] is None
    assert result["probes"]["barrier"]["parameters"]["units"] == found["value"]


def test_an_understated_group_limit_becomes_no_finding():
    result = run(opencl(reported_group=8), "split,residency")
    largest = findings(result, "split")["largest_local_size"]
    assert largest >= 1024
    assert rows(result, "residency", "by_group_size")[-1]["group_size"] == largest


def test_tiny_limits_are_kept_to_or_refused():
    env = opencl(max_group=3, max_local=1024, max_buffer=1 << 20)
    result = run(env, "split,saturation,residency,placement,concurrency,chain,barrier")
    assert findings(result, "split")["largest_local_size"] == 3
    assert findings(result, "split")["rule_misses"] == 0
    assert rows(result, "residency", "by_group_size")[-1]["group_size"] == 3
    assert rows(result, "residency", "by_local_memory")[-1]["local_bytes"] == 1024
    for probe in ("saturation", "concurrency", "chain"):
        assert_finished(result, probe)
    for probe in ("placement", "barrier"):
        assert result["probes"][probe]["status"] == "unsupported"
        assert "takes no buffer of" in result["probes"][probe]["reason"]


def test_groups_of_one_item_settle_no_unit_count():
    found = run(opencl(max_group=1), "saturation")["probes"]["saturation"]
    assert (found["status"], found["findings"]) == ("unsupported", {})
