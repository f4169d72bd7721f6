"""OpenCL drivers that go wrong, or say odd things, while they are listed."""
from pathlib import Path

import pytest

from bad_drivers import assert_finished, finish, listing, opencl, run, start, start_run, struck
from harness import load

CL_DEVICE_NOT_FOUND = -1
CL_OUT_OF_HOST_MEMORY = -6
POCL = "Portable Computing Language"


def platforms(devices):
    return [device["platform"] for device in devices]


def test_a_good_driver_stands_beside_the_faulty_one():
    devices, _ = listing(opencl(beside_pocl=True))
    assert sorted(platforms(devices)) == ["Faulty", POCL]


@pytest.mark.parametrize("status, note", [
    (CL_DEVICE_NOT_FOUND, "the platform Faulty has no device"),
    (CL_OUT_OF_HOST_MEMORY, "Faulty: clGetDeviceIDs gave CL_OUT_OF_HOST_MEMORY"),
])
def test_a_platform_with_no_device_is_noted(status, note):
    env = opencl(beside_pocl=True, call="clGetDeviceIDs", action="fail", status=status)
    devices, notes = listing(env)
    assert platforms(devices) == [POCL]
    assert note in notes


def test_with_no_device_a_run_says_why_and_writes_nothing():
    env = opencl(call="clGetDeviceIDs", action="fail", status=CL_DEVICE_NOT_FOUND)
    _, errors = finish(start_run(env, "split"), 2)
    assert "the platform Faulty has no device" in errors
    assert not Path("wgprobe-results").exists()


@pytest.mark.parametrize("call, action, cause", [
    ("clGetPlatformIDs", "crash", "crashed (Segmentation fault)"),
    ("clGetDeviceIDs", "exit", "exited with status 3"),
    ("clGetDeviceInfo", "abort", "crashed (Aborted)"),
])
def test_a_driver_that_dies_is_named_and_the_good_one_listed(call, action, cause):
    devices, notes = listing(opencl(beside_pocl=True, call=call, action=action))
    assert [(device["id"], device["platform"]) for device in devices] == [("opencl:0", POCL)]
    assert f"libfaulty_opencl.so: the worker process {cause}" in notes


def test_a_driver_that_hangs_is_named_and_the_good_one_listed():
    env = opencl(beside_pocl=True, call="clGetDeviceIDs", action="hang", helper=1)
    devices, notes = listing(env, "--timeout", 3)
    assert platforms(devices) == [POCL]
    assert "libfaulty_opencl.so: timed out" in notes


def test_drivers_are_listed_alone_from_the_folder_that_the_loader_reads():
    env = opencl(call="clGetPlatformIDs", action="crash")
    env["OPENCL_VENDOR_PATH"] = env.pop("OCL_ICD_VENDORS")
    assert "libfaulty_opencl.so: the worker process crashed" in listing(env)[1]


def test_the_only_driver_is_named_when_it_crashes():
    devices, notes = listing(opencl(call="clGetPlatformIDs", action="crash"))
    assert devices == []
    assert "libfaulty_opencl.so: the worker process crashed" in notes


def test_the_good_driver_works_beside_one_that_crashes():
    env = opencl(beside_pocl=True, call="clGetPlatformIDs", action="crash")
    out, _ = finish(start(env, "ids", "--global", 6, "--local", 3), 0)
    assert out.splitlines()[-1] == "5,0,0,2,0,0,1,0,0"
    assert struck()


def test_a_driver_that_answers_no_query_still_has_its_device():
    (device,), _ = listing(opencl(call="clGetDeviceInfo", action="fail", status=-30))
    assert device["name"] == "(unnamed device)"
    assert device["reported"]["compute_units"] is None


@pytest.mark.parametrize("raw, shown", [
    (b"   Padded GPU \t\n ", "Padded GPU"),
    (b"", "(unnamed device)"),
    (b"caf\xe9 \x1b[2J", "caf\ufffd \ufffd[2J"),
])
def test_names_are_made_clean(raw, shown):
    env = opencl(name=raw, platform=raw)
    (device,), _ = listing(env)
    assert device["name"] == shown
    assert device["platform"] == shown.replace("device", "platform")
    assert shown in finish(start(env, "list"), 0)[0]


def test_a_name_does_not_steer_the_file():
    result = run(opencl(name=b"../../\xff" + b"long " * 2000), "placement")
    assert result["device"]["name"].startswith("../../\ufffdlong long")
    assert_finished(result, "placement")


def test_two_devices_of_one_name_get_a_file_each():
    env = {**opencl(name="Twin"), "POCL_DEVICES": "pthread pthread"}
    devices, _ = listing(env)
    assert [device["same_card_as"] for device in devices] == [[], []]

    finish(start_run(env, "placement", "-d", "twin"), 0)
    results = [load(path) for path in sorted(Path("wgprobe-results").iterdir())]
    assert [result["device"]["id"] for result in results] == ["opencl:0", "opencl:1"]
    for result in results:
        assert_finished(result, "placement")

    assert "name one" in finish(start(env, "ids", "-d", "twin", "--global", 4), 2)[1]
