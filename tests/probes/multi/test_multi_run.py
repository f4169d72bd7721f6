"""The multi probe on PoCL's devices and sub-devices."""
from pathlib import Path

import pytest

import bad_drivers
from drawn import svg_part
from harness import findings, load, only_result, refusal, save, wgprobe
from live import figures, reason, run_probe

TWO_THREADS = {"POCL_MAX_PTHREAD_COUNT": "2"}
MODES = {"one_thread", "threads", "contexts", "sub_buffers", "one_buffer", "host_wait", "events"}


@pytest.fixture(scope="module")
def result(pocl):
    return run_probe(pocl, "multi", "--sub-devices", "2x1", env=TWO_THREADS)


def all_results():
    return [load(path) for path in sorted(Path("wgprobe-results").iterdir())]


def test_sub_devices_are_driven_in_every_way(result, pocl):
    multi = result["probes"]["multi"]
    assert [(member["id"], member["reported_units"]) for member in multi["parameters"]["members"]
            ] == [(f"{pocl}/0", 1), (f"{pocl}/1", 1)]
    assert multi["parameters"]["context"] == "shared"
    assert MODES <= set(multi["series"])


def test_the_figures_are_drawn(result):
    multi = result["probes"]["multi"]
    steady = {**multi, "parameters": {}, "series": {
        "alone": {"columns": ["time_us", "low_us", "high_us"], "rows": [[10, 10, 10]] * 2},
        "one_thread": {"columns": ["time_us", "low_us", "high_us"], "rows": [[12.5, 12, 13]]}}}
    save({**result, "probes": {**result["probes"], "multi": steady}}, "made.json")
    wgprobe("analyse", "made.json", "-o", "made.json")

    assert "multi-speedup" in figures(load("made.json"))
    assert "1.60 times" in svg_part("plots/multi-speedup.svg", "title")


def test_two_devices_get_one_result_in_both_files():
    wgprobe("run", "-d", "pocl", "-p", "multi", "--quick",
            env={**bad_drivers.machine([bad_drivers.pocl_library()], {}),
                 "POCL_DEVICES": "pthread pthread"})
    first, second = all_results()
    assert first["probes"] == second["probes"]
    assert findings(first, "multi")["devices"] == 2
    assert MODES <= set(first["probes"]["multi"]["series"])


def test_devices_of_two_platforms_get_a_context_each():
    wgprobe("run", "-d", "all", "-p", "multi", "--quick", env=bad_drivers.opencl(beside_pocl=True))
    result = all_results()[0]
    assert result["probes"]["multi"]["parameters"]["context"] == "separate"
    assert {"one_thread", "threads", "host_wait", "events"} <= set(
        result["probes"]["multi"]["series"])
    assert reason(result, "multi", "speedup_sub_buffers").startswith("unsupported: devices of")


@pytest.mark.parametrize("arguments, cause", [
    ([], "split this one with --sub-devices 2"),
    (["--sub-devices", "3"], "at most 2 sub-devices"),
    (["--sub-devices", "2x2"], "of 2 compute units in all"),
])
def test_too_few_devices_is_unsupported(pocl, arguments, cause):
    wgprobe("run", "-d", pocl, "-p", "multi", *arguments, env=TWO_THREADS)
    multi = only_result()["probes"]["multi"]
    assert multi["status"] == "unsupported"
    assert cause in multi["reason"]


@pytest.mark.parametrize("value", ["1", "0", "two", "2x0", "2x1x1", ""])
def test_a_bad_count_of_sub_devices_is_refused(value):
    assert "--sub-devices" in refusal("run", "--sub-devices", value)


def test_a_crash_among_several_devices_fails_multi_for_each():
    env = bad_drivers.opencl(beside_pocl=True, call="clCreateKernel", action="crash")
    wgprobe("run", "-d", "all", "-p", "multi", "--quick", env=env, status=1)
    assert len(bad_drivers.struck()) == 1
    assert [result["probes"]["multi"]["status"] for result in all_results()] == ["failed"] * 2
