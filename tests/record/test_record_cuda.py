"""Records CUDA programs on a stand-in for the driver and CUPTI. test_record_nvidia.py replays them
on a real card."""
import os
import signal
import struct
import sys
from pathlib import Path

import pytest

import bad_drivers
from harness import BUILD, refusal
from recordings import audited, lines, logs, reasons, record, result_for_recording

FOLDER = BUILD / "tests/record"

pytestmark = pytest.mark.skipif(not (FOLDER / "libcupti_stand_in.so").exists(),
                                reason="CUPTI's headers are not installed")


def record_mode(mode, *options, status=0, **variables):
    Path("libraries").mkdir()
    Path("libraries/libcupti.so.12").symlink_to(FOLDER / "libcupti_stand_in.so")
    return record(sys.executable, Path(__file__).with_name("cuda_program.py"), FOLDER, mode,
                  options=("--no-probe", *options), status=status,
                  env={**os.environ, "LD_LIBRARY_PATH": "libraries", **variables})


def file_of(name):
    return (logs()[0].parent / name).read_bytes()


def launches():
    kernels = audited("--result", result_for_recording())["kernels"]
    return {(kernel["name"], kernel["groups"][0]): kernel["launches"] for kernel in kernels}


PLAIN = {("app::scale<2>", 64): 3, ("named_barrier", 64): 1, ("plain_barrier", 64): 1}


def test_keeps_a_launch_whole():
    assert "recorded 5 launches of 3 kernels and shapes in run, and kept 3" in record_mode("plain")
    assert launches() == PLAIN
    assert len(lines("copy")) == 1
    assert [(shape["registers"], shape.get("cluster")) for shape in lines("shape")] == [
        (24, None), (24, [2]), (24, None)]
    assert [kept["counts_threads"] for kept in lines("kept")] == [False, True, False]
    assert [kept["names_stream"] for kept in lines("kept")] == [False, True, False]

    kept = lines("kept")[0]
    assert kept["arguments"] == [{"memory": 1, "offset": 8, "bytes": 56},
                                 {"memory": 2, "offset": 0, "bytes": 32}]
    assert [(memory.get("variable"), memory["changed"], memory["linked"])
            for memory in kept["memories"]] == [("taps", False, False), (None, False, False),
                                                (None, True, False)]
    assert [file_of(name) for name in ("0.0.before", "0.1.before", "0.2.before", "0.2.after")] == [
        b"TAPS" * 4, b"input..." * 8, bytes(32), b"\1" + bytes(31)]
    assert file_of("0.bin") == (FOLDER / "stand_in_1.cubin").read_bytes()


def test_lists_without_data():
    record_mode("plain", "--no-data")
    assert launches() == PLAIN
    assert [path.name for path in logs()[0].parent.iterdir()] == ["log"]


@pytest.mark.parametrize("name", ["scale", "app::scale<2>", "_ZN3app5scaleILi2EEEvPKfPf"])
def test_picks_a_kernel_by_any_of_its_names(name):
    assert "launched no kernel" not in record_mode("plain", "--kernel", name)
    assert [kept["kept"] for kept in lines("kept")] == [0]


def test_follows_pointers_in_structs_and_in_memory():
    record_mode("pointers")
    (kept,) = lines("kept")
    source, table, output = kept["memories"]
    assert [memory["bytes"] for memory in kept["memories"]] == [64, 16, 32]
    assert all(memory["linked"] for memory in kept["memories"]) and output["changed"]
    assert [bytes.fromhex(argument["value"]) for argument in kept["arguments"]] == [
        struct.pack("QQQ", 7, source["address"] + 16, table["address"]), struct.pack("Q", 1 << 40)]


def test_does_not_keep_the_hosts_memory():
    record_mode("host")
    assert "argument 2 points to the host's memory" in reasons()[0]


def test_counts_a_graphs_launches_when_they_run():
    record_mode("graphs")
    assert launches() == {("app::scale<2>", 64): 3, ("app::scale<2>", 8): 2}
    assert len(lines("queued")) == 5 and len(lines("kept")) == 1
    assert "only in graphs" in reasons()[1]


def test_tells_kernels_of_one_name_apart():
    record_mode("twins")
    assert [file_of(f"{shape}.bin") for shape in (0, 1)] == [
        (FOLDER / f"stand_in_{factor}.cubin").read_bytes() for factor in (1, 2)]


def test_does_not_guess_between_them():
    record_mode("unnamed-twins")
    assert not lines("kept") and "several modules" in reasons()[0]


def test_keeping_a_launch_does_not_print_its_output_early():
    assert "kept 2 whole" in record_mode("prints")


def test_the_latest_times_decide_which_launch_gives_way():
    record_mode("crowded", "--limit", "1")
    assert [kept["kept"] for kept in lines("kept")] == [0]
    assert list(reasons()) == [1]


def test_a_crash_leaves_what_was_waited_for():
    record_mode("crash", status=-signal.SIGABRT)
    assert sum(launches().values()) == 6


@pytest.mark.parametrize("variable, value, said", [
    ("STAND_IN_VERSION", "11080", "It comes with the CUDA toolkit"),
    ("STAND_IN_TAKEN", "1", "a profiler or debugger is using CUPTI")])
def test_says_why_there_is_no_recording(variable, value, said):
    assert said in record_mode("plain", **{variable: value})
    assert not Path("run").exists()


def test_a_replay_needs_the_recorded_card():
    record_mode("plain")
    said = refusal("sweep", "run", "--kernel", "scale", env=bad_drivers.cuda())
    assert "needs the recorded device, Stand-in with 132 compute units on NVIDIA CUDA" in said
    assert "it has scale, named_barrier, plain_barrier" in refusal("sweep", "run", "--kernel", "x")
