"""CUDA drivers that are absent, old or broken. The stand-in runs no kernel."""
import ctypes
import os
from pathlib import Path

import pytest

from bad_drivers import (assert_failed, built, cuda, finish, listing, machine, opencl_and_cuda,
                         run, start, start_run)
from harness import SOURCE, load, only_result, save, wgprobe

OUT_OF_MEMORY = 2
STUB_LIBRARY = 34
DEVICE_UNAVAILABLE = 46
NO_DEVICE = 100
NO_BINARY_FOR_GPU = 209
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


def driver_version(env):
    """The stand-in's default, which is that of the toolkit: 12090 for CUDA 12.9."""
    major, minor = listing(env)[0][0]["driver"].rpartition("CUDA ")[2].split(".")
    return 1000 * int(major) + 10 * int(minor)


OLD_DRIVER = ({"cuda_version": 11040}, "the driver supports CUDA 11.4, and wgprobe was built with")
OLD_CARD = ({"architecture": 35}, "no code for the card; build with -Dnvcc_arch=sm_35")


@pytest.mark.parametrize("settings, fix", [OLD_DRIVER, OLD_CARD])
def test_a_card_that_the_build_cannot_serve_is_told_at_once(settings, fix):
    env = cuda(**settings)
    assert f"unusable: {listing(env)[0][0]['unusable']}" in " ".join(
        finish(start(env, "list"), 0)[0].split())
    assert fix in listing(env)[0][0]["unusable"]
    assert_failed(run(env, "split", status=1), "split", fix)


def test_the_first_driver_of_the_major_version_serves_machine_code_but_no_ptx():
    built_with = driver_version(cuda())
    first = built_with // 1000 * 1000
    assert "unusable" not in listing(cuda(cuda_version=first))[0][0]
    assert "unusable" not in listing(cuda(architecture=990))[0][0]
    (future,), _ = listing(cuda(architecture=990, cuda_version=first))
    assert ("unusable" in future) == (first < built_with)


@pytest.mark.parametrize("settings, fix", [OLD_DRIVER, OLD_CARD])
def test_a_card_that_only_opencl_serves_passes_a_default_run(settings, fix):
    env = opencl_and_cuda(**settings)
    errors = " ".join(finish(start_run(env, "chain", "--expect-gpus", 1), 0)[1].split())
    assert "cuda:0 is probed only as opencl:0" in errors and fix in errors
    assert only_result()["device"]["id"] == "opencl:0"
    assert fix in only_result()["device"]["unusable_through"]["cuda"]
    assert fix in " ".join(finish(start_run(env, "chain", "-d", "cuda"), 1)[1].split())


def test_fleet_passes_a_card_with_no_cuda_result_only_if_the_build_could_not_serve_it():
    for node, backends in enumerate([("cuda", "opencl")] * 3 + [("opencl",)]):
        for backend in backends:
            result = load(SOURCE / "results" / f"h100-{backend}.json")
            result["host"]["label"] = f"node{node}"
            result["device"]["uuid"] = f"0000000{node}-0000-0000-0000-000000000001"
            result["run_id"] = f"{node:016}"
            last = save(result, f"{node}-{backend}.json")
    assert "1 not judged" in wgprobe("fleet", ".", "--check", status=1).stdout

    (served, _), _ = listing(opencl_and_cuda(cuda_version=11040))
    result["device"]["unusable_through"] = served["unusable_through"]
    save(result, last)
    report = " ".join(wgprobe("fleet", ".", "--check").stdout.split())
    assert "4 pass, 0 fail" in report
    assert "no cuda result: the driver supports CUDA 11.4" in report


def test_another_cards_opencl_does_not_excuse_one_that_is_not_served():
    env = opencl_and_cuda(uuid_byte=9, architecture=35)
    assert "chain failed on cuda:0" in finish(start_run(env, "chain"), 1)[1]


@pytest.mark.parametrize("call, status, cause", [
    ("cuModuleLoadDataEx", NO_BINARY_FOR_GPU, "build with -Dnvcc_arch=sm_"),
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
