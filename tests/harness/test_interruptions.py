"""Runs that are stopped, run out of room, or share a folder."""
import os
import resource
import signal
from pathlib import Path

import pytest

from bad_drivers import MARK, assert_finished, finish, opencl, start, start_run, struck, wait_until
from harness import load, only_result, wgprobe

RESULTS = Path("wgprobe-results")
SAVED = "wgprobe: interrupted; any probe that finished is saved in wgprobe-results\n"

# The second of two quick probes.
IN_PLACEMENT = {"program": "record_placement", "call": "clBuildProgram"}


def held(process):
    """Waits until the driver hangs; it goes on when MARK is removed."""
    wait_until(lambda: process.poll() is not None or struck())
    return process


@pytest.mark.parametrize("send, sent, said", [
    (os.killpg, signal.SIGINT, SAVED),
    (os.kill, signal.SIGTERM, SAVED),
    (os.kill, signal.SIGKILL, ""),
], ids=["ctrl_c", "term", "kill"])
def test_a_signal_ends_every_process_and_keeps_the_finished_probes(send, sent, said):
    env = opencl(**IN_PLACEMENT, action="hang", helper=1)
    process = held(start_run(env, "residency,placement"))
    send(process.pid, sent)

    assert finish(process, -sent)[1].endswith(said)
    assert list(only_result()["probes"]) == ["residency"]
    assert_finished(only_result(), "residency")
    assert "max_groups" in wgprobe("show", RESULTS).stdout


def test_ctrl_c_ends_a_listing_that_hangs():
    process = held(start(opencl(call="clGetPlatformIDs", action="hang", helper=1), "list"))
    os.killpg(process.pid, signal.SIGINT)
    finish(process, -signal.SIGINT)


def test_a_full_disk_is_an_error_and_harms_no_earlier_result():
    process = held(start_run(opencl(**IN_PLACEMENT, action="hang"), "residency,placement"))
    (path,) = RESULTS.iterdir()
    before = path.read_bytes()
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (len(before), len(before)))
    MARK.unlink()

    out, errors = finish(process, 2)
    assert f"cannot write {path}: File too large" in errors
    assert list(RESULTS.iterdir()) == [path]
    assert path.read_bytes() == before
    assert "dispatch_order" in out


def test_runs_at_the_same_time_keep_a_file_each():
    env = opencl(call="clCreateContext", action="fail", status=-2)
    processes = [start_run(env, "residency,placement", "-o", "new/folder") for _ in range(4)]
    for process in processes:
        finish(process, 1)

    results = [load(path) for path in Path("new/folder").iterdir()]
    assert len({result["run_id"] for result in results}) == len(results) == len(processes)
    assert all(list(result["probes"]) == ["residency", "placement"] for result in results)
