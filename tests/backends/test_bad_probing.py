"""OpenCL drivers that break down in the middle of a probe. Residency and placement stand for all
probes, since they are the quickest."""
import os
import signal

import pytest

from bad_drivers import (LAUNCH, assert_failed, assert_finished, finish, opencl, run, start,
                         start_run, struck, wait_until)
from harness import only_result

CL_DEVICE_NOT_AVAILABLE = -2
CL_MEM_OBJECT_ALLOCATION_FAILURE = -4
CL_OUT_OF_RESOURCES = -5
CL_BUILD_PROGRAM_FAILURE = -11
CL_INVALID_COMMAND_QUEUE = -36

IN_RESIDENCY = {"program": "hold_128"}


@pytest.mark.parametrize("fault, cause", [
    ({"call": LAUNCH, "skip": 20, "action": "crash"}, "crashed (Segmentation fault)"),
    ({"call": "clBuildProgram", "action": "abort", "helper": 1}, "crashed (Aborted)"),
    ({"call": "clCreateKernel", "action": "exit"}, "exited with status 3"),
    ({"prelude": b"#error out of \xe9lan\n"}, "lan"),
    ({"call": "clCreateBuffer", "action": "fail", "status": CL_MEM_OBJECT_ALLOCATION_FAILURE},
     "bytes: clCreateBuffer gave CL_MEM_OBJECT_ALLOCATION_FAILURE"),
    ({"call": "clFinish", "skip": 2, "action": "lose", "status": CL_INVALID_COMMAND_QUEUE},
     "clFinish gave CL_INVALID_COMMAND_QUEUE"),
    ({"call": LAUNCH, "skip": 20, "action": "lose", "status": -9999}, "OpenCL error -9999"),
], ids=["crash", "abort", "exit", "build", "allocation", "lost", "lost_oddly"])
def test_that_probe_fails_with_the_cause_and_the_next_runs(fault, cause):
    _, errors = finish(start_run(opencl(**IN_RESIDENCY, **fault), "residency,placement"), 1)
    result = only_result()
    assert_failed(result, "residency", cause)
    assert result["probes"]["residency"]["findings"] == {}
    assert_finished(result, "placement")
    assert "residency failed on opencl:0" in errors


def test_a_compiler_that_aborts_on_a_later_probe_costs_only_that_probe():
    env = opencl(program="record_placement", call="clBuildProgram", action="abort")
    result = run(env, "residency,placement", status=1)
    assert_finished(result, "residency")
    assert_failed(result, "placement", "crashed (Aborted)")


def test_a_program_that_was_built_ahead_is_not_built_again():
    env = opencl(call="clBuildProgram", skip=2, action="abort")
    assert_finished(run(env, "dispatch"), "dispatch")
    assert struck() == []


def test_a_hang_ends_at_the_deadline_and_the_next_probe_gets_a_new_worker():
    env = opencl(call="clCreateContext", action="hang")
    process = start_run(env, "residency,placement", "--timeout", 4)

    # The workers that build ahead and that run placement hang too, and need not be waited for.
    for worker in (0, 2):
        wait_until(lambda: process.poll() is not None or len(struck()) > worker)
        os.kill(struck()[worker], signal.SIGKILL)
    finish(process, 1)
    assert_failed(only_result(), "residency", "timed out: no answer in 4 s")
    assert_failed(only_result(), "residency", "raise --timeout")
    assert_failed(only_result(), "placement", "crashed (Killed)")


def test_a_driver_that_hangs_while_closing_costs_no_result():
    result = run(opencl(call="clReleaseContext", action="hang"), "placement")
    assert struck()
    assert_finished(result, "placement")


def test_a_device_that_cannot_be_opened_fails_each_probe():
    env = opencl(call="clCreateContext", action="fail", status=CL_DEVICE_NOT_AVAILABLE)
    result = run(env, "residency,placement", status=1)
    for probe in ("residency", "placement"):
        assert_failed(result, probe, "clCreateContext gave CL_DEVICE_NOT_AVAILABLE")


def test_a_driver_before_opencl_1_2_is_unsupported():
    found = run(opencl(version="OpenCL 1.1 Mesa"), "residency")["probes"]["residency"]
    assert found["status"] == "unsupported"
    assert "offers OpenCL 1.1, and wgprobe needs 1.2" in found["reason"]


# This status also means "the group is too large", and this kernel's first launch asks just that.
@pytest.mark.parametrize("action, cause", [
    ("lose", "clFinish gave CL_OUT_OF_RESOURCES"),
    ("fail", "the device stopped working"),
])
def test_a_lost_device_is_not_taken_for_a_limit(action, cause):
    env = opencl(kernel="work_fma16", call=LAUNCH, action=action, status=CL_OUT_OF_RESOURCES)
    assert_failed(run(env, "saturation", status=1), "saturation", cause)


def test_a_passing_shortage_is_not_taken_for_a_limit():
    env = opencl(call=LAUNCH, action="fail-once", status=CL_OUT_OF_RESOURCES)
    out, _ = finish(start(env, "ids", "--global", 8, "--local", 8), 0)
    assert struck()
    assert len(out.splitlines()) == 1 + 8


@pytest.mark.parametrize("fault, cause", [
    ({"action": "crash"}, "crashed"),
    ({"action": "idle"}, "work-item 0 did not run"),
    ({"action": "short"}, "work-item 4 did not run"),
])
def test_ids_prints_no_rows_from_a_bad_launch(fault, cause):
    out, errors = finish(start(opencl(call=LAUNCH, **fault), "ids", "--global", 8, "--local", 4), 1)
    assert out == ""
    assert cause in errors
