"""What `wgprobe record` lists and keeps."""
import re
import shutil
import stat
import struct
import subprocess
import time
from pathlib import Path

import pytest

from harness import BINARY, BUILD, SOURCE, load, refusal
from recordings import (LINKED, OPENED, audited, lines, logs, on_pocl, reasons, record,
                        result_for_recording, run)

COUNT = 4096
LIBRARY = BUILD / "tune/record/libwgprobe-record-opencl.so"


def values(name):
    data = (logs()[0].parent / name).read_bytes()
    return list(struct.unpack(f"<{len(data) // 4}I", data))


def check_plain():
    shapes = [(line["name"], line["global"], line.get("local")) for line in lines("shape")]
    assert shapes == [("add", [COUNT], [64]), ("add", [COUNT], None), ("slow", [COUNT], [32])]
    assert [line["queued"] for line in lines("queued")] == [0, 0, 0, 1, 2]
    assert [line["ran"] for line in lines("ran")] == [0, 0, 0, 1, 2]
    assert all(line["time_ns"] > 0 for line in lines("ran"))


@pytest.mark.parametrize("program", [LINKED, OPENED], ids=["linked", "opened"])
def test_lists_every_launch_and_keeps_one_of_each_shape(program):
    assert "recorded 5 launches of 3 kernels and shapes in run, and kept 3 whole" in \
        record(program, "plain")
    check_plain()

    kept = lines("kept")[0]
    assert kept["options"] == "-DUNUSED=1"
    assert kept["memories"] == [{"bytes": 4 * COUNT, "changed": False},
                                {"bytes": 4 * COUNT, "changed": True}]
    assert kept["arguments"][2] == {"value": "07000000"}
    assert "kernel void add" in (logs()[0].parent / "0.source").read_text(encoding="utf-8")
    assert values("0.0.before") == values("0.1.before") == list(range(COUNT))
    assert values("0.1.after") == list(range(7, COUNT + 7))

    for path in [Path("run"), *Path("run").rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


@pytest.mark.parametrize("program", [LINKED, OPENED], ids=["linked", "opened"])
def test_nvidias_loader_which_has_no_layers(program):
    loaders = list((SOURCE / "build-nvidia-loader").glob("targets/*/lib/libOpenCL.so.1"))
    if not loaders:
        pytest.skip("conda-forge's cuda-opencl is not in build-nvidia-loader/")
    env = on_pocl(LD_LIBRARY_PATH=str(loaders[0].parent))
    Path("vendors").mkdir()
    shutil.copy(env["OCL_ICD_VENDORS"], "vendors")
    env["OCL_ICD_VENDORS"] = f"{Path('vendors').resolve()}/"
    record(program, "plain", env=env)
    check_plain()


def test_no_data_keeps_only_the_list():
    record(LINKED, "plain", options=["--no-probe", "--no-data"])
    check_plain()
    assert [path.name for path in logs()[0].parent.iterdir()] == ["log"]


def test_kernel_picks_what_is_kept():
    said = record(LINKED, "plain", options=["--no-probe", "--kernel", "slow", "--kernel", "ad"])
    check_plain()
    assert [line["kept"] for line in lines("kept")] == [2]
    assert "--kernel ad: the program launched no kernel of that name" in said


def test_the_costly_kernel_displaces_a_cheap_one_within_the_limit():
    record(LINKED, "costly", options=["--no-probe", "--limit", "1"])
    assert [line["kept"] for line in lines("kept")] == [0, 1]
    assert "made room for a costlier kernel" in reasons()[0]
    files = {path.name: path.stat().st_size for path in logs()[0].parent.glob("[0-9]*")}
    assert sorted(files) == ["1.0.after", "1.0.before", "1.source"]
    assert sum(files.values()) <= 1 << 20


def test_arguments_that_overlap_share_a_memory():
    record(LINKED, "parts")
    apart, overlapping = lines("kept")
    assert [argument.get("memory") for argument in apart["arguments"]] == [0, 1, None]
    assert values("0.0.before") == list(range(COUNT, 2 * COUNT))

    assert overlapping["memories"] == [{"bytes": 6 * COUNT, "changed": True}]
    assert [argument.get("offset") for argument in overlapping["arguments"]] == [2 * COUNT, 0, None]
    assert values("1.0.after")[:COUNT // 2] == list(range(COUNT + 10, COUNT + 10 + COUNT // 2))


def test_audit_reads_a_recording():
    record(LINKED, "plain")
    audit = audited("--result", result_for_recording())
    found = sorted((one["name"], one["launches"], one["local"] or [], one["groups"] or [])
                   for one in audit["kernels"])
    assert found == [("add", 1, [], []), ("add", 3, [64, 1, 1], [64, 1, 1]),
                     ("slow", 1, [32, 1, 1], [128, 1, 1])]
    total_ns = sum(line["time_ns"] for line in lines("ran"))
    assert audit["gpu_time_us"] == pytest.approx(total_ns / 1000)
    assert audit["idle_us"] is None


def test_the_device_is_probed_afterwards():
    """To save time, the probing is interrupted once its first part is saved."""
    with subprocess.Popen([BINARY, "record", "-o", "run", "--quick", LINKED, "plain"],
                          env=on_pocl(), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(Path("run/results").glob("*.json")):
            time.sleep(0.05)
        process.terminate()

    (path,) = Path("run/results").glob("*.json")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "saturation" in load(path)["probes"]
    assert audited()["device"] == lines("device")[0]["name"].strip()


def test_replaces_nothing():
    Path("run").mkdir()
    Path("run/notes").write_text("mine", encoding="utf-8")
    for taken in "run", "run/notes":
        assert "replaces nothing" in refusal("record", "-o", taken, "--", "touch", "ran")
    assert Path("run/notes").read_text(encoding="utf-8") == "mine"
    assert not Path("ran").exists()


def test_says_that_nothing_was_launched():
    assert "launched no OpenCL or CUDA kernel" in record("true")
    assert not Path("run").exists()

    Path("run").mkdir()
    record("true")
    assert not list(Path("run").iterdir())


def test_an_installed_copy_finds_its_library():
    prefix = Path("a place: with $signs").resolve()
    (prefix / "bin").mkdir(parents=True)
    shutil.copy(BINARY, prefix / "bin")
    Path("link").symlink_to(prefix / "bin/wgprobe")
    command = ["./link", "record", "-o", "run", "--no-probe", LINKED, "plain"]
    assert b"lib/wgprobe/libwgprobe-record-opencl.so" in run(command).stderr

    (prefix / "lib/wgprobe").mkdir(parents=True)
    shutil.copy(LIBRARY, prefix / "lib/wgprobe")
    assert run(command).returncode == 0
    check_plain()


def test_the_library_links_and_exports_nothing_that_could_clash():
    dynamic = subprocess.check_output(["readelf", "-d", LIBRARY], text=True)
    needed = set(re.findall(r"NEEDED.*\[lib(\w+)", dynamic))
    assert {"c"} <= needed <= {"c", "dl", "pthread"}

    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", LIBRARY], text=True)
    assert [name for name in symbols.split() if not name.startswith("cl")] == ["dlsym"]
