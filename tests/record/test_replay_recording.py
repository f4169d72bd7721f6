"""`sweep` and `audit --sweep` on recordings. The machine may be busy, so no time is asserted."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import bad_drivers
from harness import BINARY, SOURCE, load, only_result, refusal, rows, wgprobe
from recordings import (H100, LINKED, lines, logs, on_pocl, record, replayed, result_for_recording,
                        run, swept)


@pytest.fixture(scope="module", name="shared")
def record_once(tmp_path_factory):
    if subprocess.run(["/usr/bin/python3", "-c", "import pyopencl"], check=False).returncode:
        pytest.skip("PyOpenCL is not installed")
    folder = tmp_path_factory.mktemp("shared") / "run"
    done = run([BINARY, "record", "-o", folder, "--no-probe", "/usr/bin/python3",
                SOURCE / "tests/record/replayed.py"], on_pocl(PYOPENCL_NO_CACHE="1"))
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(name="kernels")
def copy_of_recording(shared):
    shutil.copytree(shared, "run")


def right_launches():
    """The items and the local size of each launch that the latest sweep timed."""
    return {(row["padded_x"], row["local_x"]) for row in rows(only_result(), "sweep", "shapes")}


def why_not(kernel, *options):
    return refusal("sweep", "run", "--kernel", kernel, "--quick", *options, env=on_pocl())


def file_of(kernel, ending):
    (number,) = [line["shape"] for line in lines("shape") if line["name"] == kernel]
    return logs()[0].parent / f"{number}.{ending}"


def test_a_prime_size_is_padded_if_the_kernel_has_a_guard(kernels):
    size = swept("guarded", "--global", "100003")
    assert (size["checked"], size["driver"]["verdict"]) == ("reference", "passed")
    assert {(100003, 1), (100096, 256)} <= right_launches()


def test_a_kernel_without_a_guard_is_not_padded(kernels):
    size = swept("unguarded")
    assert "writes_past_end" in [launch["verdict"] for launch in size["rejected"]]
    assert {items for items, _ in right_launches()} == {1009}


def test_a_grid_stride_loop_gets_other_grids(kernels):
    swept("strides", "--global", "64")
    units = lines("device")[0]["units"]
    assert {(64, 32), (units * 256, 256), (8 * units * 256, 256)} <= right_launches()


def test_a_grid_stride_loop_may_get_fewer_items(kernels):
    swept("strides", "--global", 1 << 18)
    assert min(items for items, _ in right_launches()) < 1 << 18


def test_a_launch_with_little_to_do_does_not_get_fewer_items(kernels):
    swept("frontier")
    assert min(items for items, _ in right_launches()) == 65536


def test_what_a_kernel_prints_stays_out_of_the_answer(kernels):
    assert swept("prints")["checked"] == "reference"


def test_a_kernel_that_is_right_in_one_shape_keeps_it(kernels):
    size = swept("assumes")
    assert right_launches() == {(4096, 64)}
    assert size["best"]["local"] == [64] and size["wrong"] > 0
    assert "holds for the recorded input" in size["conclusion"]


@pytest.mark.parametrize("kernel", ["first_step", "first_level"])
def test_zeros_do_not_hide_that_a_launch_does_less(kernels, kernel):
    swept(kernel)
    assert all(local >= 64 and items // local >= 64 for items, local in right_launches())


def test_zeros_do_not_hide_an_overrun_in_a_pool(kernels):
    swept("pooled")
    assert {items for items, _ in right_launches()} == {1009}


def test_no_group_outgrows_the_recorded_local_memory(kernels):
    swept("stages")
    assert {(4096, 32), (4096, 64)} <= right_launches()
    assert max(local for _, local in right_launches()) == 64


def test_floats_may_round_otherwise_in_the_same_groups_of_another_size(kernels):
    swept("row_sums")
    assert {(16 * 64, 64), (16 * 32, 32)} <= right_launches()


def test_a_global_offset_is_kept(kernels):
    size = swept("guarded", "--global", "1024")
    assert "kernel, 1, (size_t[]){1024}, " in size["best"]["launch"]


def test_images_and_a_sampler(kernels):
    size = swept("mixes")
    assert size["checked"] == "reference" and size["timed"] > 5 and not size["rejected"]


@pytest.mark.parametrize("kernel, place", [("assumes", "element 25"), ("mixes", "element 25")])
def test_a_launch_that_does_not_give_the_recorded_output_is_not_replayed(kernels, kernel, place):
    path = file_of(kernel, "1.after")
    data = bytearray(path.read_bytes())
    data[102] ^= 0x40
    path.write_bytes(data)
    assert f"does not give the recorded output: {place} of argument 2" in why_not(kernel)


def test_a_damaged_or_planted_file_is_refused(kernels):
    file_of("assumes", "0.before").write_bytes(b"short")
    assert "should have 16384" in why_not("assumes")
    file_of("stages", "source").unlink()
    file_of("stages", "source").symlink_to(H100)
    assert "not a plain file" in why_not("stages")


def test_mistakes_on_the_command_line(kernels):
    assert "it has guarded, frontier" in why_not("missing")
    assert "not launched in that shape" in why_not("strides", "--global", "5")
    assert "--arg is for a source" in why_not("strides", "--arg", "int:1")
    assert "--sweep needs a folder" in refusal("audit", H100, "--sweep")
    assert "needs --global" in refusal("sweep", SOURCE / "examples/vector_add.cl", "--kernel", "k")


def test_sub_buffers_and_a_buffer_that_is_passed_twice():
    record(LINKED, "parts")
    assert swept("add", "--global", "2048")["timed"] > 3
    assert swept("add", "--global", "4096", "--local", "64")["timed"] > 3
    shutil.rmtree("run")
    record(LINKED, "forks")
    assert swept("add")["timed"] > 3


def test_audit_gives_each_kernel_a_gain_or_a_reason():
    record(LINKED, "costly", "gated", options=["--no-probe", "--kernel", "slow"])
    audit = replayed()
    slow = next(kernel for kernel in audit["kernels"] if kernel["name"] == "slow")
    replay = slow["replay"]
    assert (replay["checked"], replay["reason"]) == ("reference", None)
    assert replay["local"][0] * replay["groups"][0] == 4096
    assert (replay["gain"] > 1) == (replay["launch"] is not None) == (replay["local"][0] != 32)
    shortened_us = min(slow["time_us"], slow["launches"] * replay["recorded_us"])
    assert audit["gpu_time_after_us"] == pytest.approx(
        audit["gpu_time_us"] - shortened_us * (1 - 1 / replay["gain"]), rel=1e-4)
    assert all(kernel["replay"]["reason"] for kernel in audit["kernels"] if kernel is not slow)
    assert sorted(path.name for path in Path().iterdir()) == ["result.json", "run"]


def test_time_that_a_replay_does_not_show_is_not_counted_as_saved():
    """On a GPU, such a launch is also replayed from an empty cache."""
    gpu = {**os.environ, **bad_drivers.opencl()}
    record(LINKED, "costly", options=["--no-probe", "--kernel", "slow"], env=gpu)
    log = logs()[0].read_text(encoding="utf-8")
    logs()[0].write_text(re.sub(r'("time_ns":\d+)', r"\g<1>0000", log), encoding="utf-8")

    audit = json.loads(wgprobe("audit", "run", "--json", "--sweep", "--quick", "--result",
                               result_for_recording(), env=gpu).stdout)
    slow = next(kernel for kernel in audit["kernels"] if kernel["name"] == "slow")
    assert slow["replay"]["cache"] in ("warm", "cold")
    assert audit["gpu_time_after_us"] > 0.99 * audit["gpu_time_us"]


def test_a_recording_without_data_or_of_another_device_says_so():
    record(LINKED, "costly", options=["--no-probe", "--no-data"])
    assert "without --no-data" in why_not("slow")
    text = wgprobe("audit", "run", "--sweep", "-r", result_for_recording(), env=on_pocl()).stdout
    assert "A replay, below, overrules them." in text
    assert "The replays cover none of that time." in " ".join(text.split())

    name = load("result.json")["device"]["name"]
    logs()[0].write_text(logs()[0].read_text(encoding="utf-8").replace(name, "X"), encoding="utf-8")
    done = wgprobe("audit", "run", "--sweep", "-r", result_for_recording(), status=2, env=on_pocl())
    assert "needs the recorded device, X" in done.stderr
