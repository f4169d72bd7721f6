"""CUDA drivers that are absent, old or broken. The stand-in runs no kernel."""
import ctypes
import os
from pathlib import Path

import pytest

from bad_drivers import (assert_failed, built, cuda, finish, listing, machine, run, start,
                         start_run)
from harness import load

OUT_OF_MEMORY = 2
STUB_LIBRARY = 34
DEVICE_UNAVAILABLE = 46
NO_DEVICE = 100
NO_BINARY_FOR_GPU = 209
UNSUPPORTED_PTX_VERSION = 222
LAUNCH_TIMEOUT = 702
DRIVER_MISMATCH = 803

FEATURES = ("cooperative_launch", "clusters", "graphs")


def test_an_absent_driver_is_noted():
    built("cuda_current")
    try:
        ctypes.CDLL("libcuda.so.1", os.RTLD_LAZY)
    except OSError:
        env = machine([], {})
    else:
        pytest.skip("this machine has an NVIDIA driver")

    assert "no NVIDIA driver is installed" in listing(env)[1]
    assert "no NVIDIA driver is installed" in finish(start_run(env, "split", "-d", "cuda"), 2)[1]


@pytest.mark.parametrize("settings, note", [
    ({"age": "ancient"}, "too old: it lacks cuDevicePrimaryCtxRelease_v2"),
    ({"cards": 0}, "check CUDA_VISIBLE_DEVICES"),
    ({"call": "cuInit", "action": "fail", "status": NO_DEVICE}, "check CUDA_VISIBLE_DEVICES"),
    ({"call": "cuInit", "action": "fail", "status": STUB_LIBRARY}, "the toolkit's stub"),
    ({"call": "cuInit", "action": "fail", "status": DRIVER_MISMATCH}, "restart the machine"),
    ({"call": "cuInit", "action": "fail", "status": 999}, "cuInit gave CUDA error 999"),
    ({"call": "cuDeviceGetName", "action": "crash"}, "crashed (Segmentation fault)"),
])
def test_a_driver_with_no_card_to_offer_says_why(settings, note):
    env = cuda(**settings)
    devices, notes = listing(env)
    assert devices == []
    assert note in notes
    assert note in finish(start_run(env, "split", "-d", "cuda"), 2)[1]


def test_opencl_works_beside_a_cuda_driver_that_crashes():
    env = cuda(beside_pocl=True, call="cuInit", action="crash")
    built("faulty_opencl")
    assert len(finish(start(env, "ids", "--global", 4), 0)[0].splitlines()) == 1 + 4


def test_missing_optional_functions_cost_only_their_features():
    (current,), _ = listing(cuda("current"))
    (old,), _ = listing(cuda("old"))
    assert all(current["reported"][feature] for feature in FEATURES) and current["uuid"]
    assert not any(old["reported"][feature] for feature in FEATURES) and old["uuid"] is None
    assert old["reported"]["compute_units"] == current["reported"]["compute_units"] == 7


def test_cards_that_cannot_be_told_apart_do_not_pass_for_one():
    env = cuda("old", cards=2, no_pci=1, name=b" Twin\xff ")
    devices, _ = listing(env)
    assert [(card["name"], card["same_card_as"]) for card in devices] == [("Twin\ufffd", [])] * 2

    finish(start_run(env, "split"), 1)
    ids = sorted(load(path)["device"]["id"] for path in Path("wgprobe-results").iterdir())
    assert ids == ["cuda:0", "cuda:1"]


@pytest.mark.parametrize("status", [UNSUPPORTED_PTX_VERSION, NO_BINARY_FOR_GPU])
def test_a_driver_too_old_for_the_build_is_told_at_once(status):
    env = cuda(cuda_version=11040, call="cuModuleLoadDataEx", action="fail", status=status)
    fix = "the driver supports CUDA 11.4, and wgprobe was built with"
    assert fix in listing(env)[1]
    assert_failed(run(env, "split", status=1), "split", fix)


@pytest.mark.parametrize("call, status, cause", [
    ("cuModuleLoadDataEx", NO_BINARY_FOR_GPU, "build with -Dnvcc_arch=sm_61"),
    ("cuDevicePrimaryCtxRetain", DEVICE_UNAVAILABLE, "another process has the card"),
    ("cuMemAlloc_v2", OUT_OF_MEMORY, "cuMemAlloc gave CUDA_ERROR_OUT_OF_MEMORY"),
    ("cuStreamSynchronize", LAUNCH_TIMEOUT, "watchdog"),
])
def test_each_probe_fails_with_the_cause(call, status, cause):
    result = run(cuda(call=call, action="lose", status=status), "split,saturation", status=1)
    assert_failed(result, "split", cause)
    assert_failed(result, "saturation", cause)


def test_a_card_that_runs_nothing_gives_no_finding():
    _, errors = finish(start(cuda(), "run", "--quick"), 1)
    (path,) = Path("wgprobe-results").iterdir()
    assert "did not do the work asked of it" in errors
    assert all(probe["findings"] == {} for probe in load(path)["probes"].values())
