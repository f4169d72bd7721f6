"""Runs wgprobe on the drivers of tests/drivers, whose headers say how they are steered."""
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from harness import BINARY, BUILD, load

DRIVERS = BUILD / "tests" / "drivers"
MARK = Path("struck")
LAUNCH = "clEnqueueNDRangeKernel"

# Far above any exit, and far below the 300 s for which a test driver hangs.
PATIENCE_S = 100

# PoCL gets no more threads than this, so that a run is as short on a large machine.
UNITS = min(2, len(os.sched_getaffinity(0)))


def built(name):
    path = DRIVERS / f"lib{name}.so"
    if not path.exists():
        pytest.skip(f"this build has no {name} driver")
    return path


def pocl_library():
    for path in Path("/etc/OpenCL/vendors").glob("*pocl*.icd"):
        return path.read_text(encoding="utf-8").strip()
    pytest.skip("PoCL is not installed")


def machine(opencl_libraries, settings):
    """The environment of a machine with these drivers and no others."""
    vendors = Path("vendors").resolve()
    vendors.mkdir(exist_ok=True)
    for number, library in enumerate(opencl_libraries):
        (vendors / f"{number}.icd").write_text(f"{library}\n", encoding="utf-8")

    faults = {f"FAULT_{name.upper()}": value if isinstance(value, bytes) else str(value)
              for name, value in settings.items() if value is not None}
    return {**os.environ, **faults, "FAULT_MARK": str(MARK.resolve()),
            "OCL_ICD_VENDORS": str(vendors), "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": "",
            "POCL_MAX_PTHREAD_COUNT": str(UNITS)}


def opencl(beside_pocl=False, gpu=True, **settings):
    """The faulty driver. It passes for a GPU, since a GPU is sampled for a much shorter time."""
    return machine([built("faulty_opencl")] + [pocl_library()] * beside_pocl,
                   {"driver": pocl_library(), "gpu": gpu or None, **settings})


def with_nvidia_libraries(env, age="current"):
    folder = Path(f"cuda_{age}").resolve()
    if not folder.exists():
        folder.mkdir()
        (folder / "libcuda.so.1").symlink_to(built(f"cuda_{age}"))
        (folder / "libnvidia-ml.so.1").symlink_to(built("nvml"))

    env["LD_LIBRARY_PATH"] = ":".join(filter(None, [str(folder), env.get("LD_LIBRARY_PATH")]))
    del env["CUDA_VISIBLE_DEVICES"]
    return env


def cuda(age="current", beside_pocl=False, **settings):
    return with_nvidia_libraries(machine([pocl_library()] if beside_pocl else [], settings), age)


def opencl_and_cuda(uuid_byte=0, extensions="", **settings):
    """The faulty OpenCL driver, which by default gives the UUID of the stand-in's first card."""
    return with_nvidia_libraries(
        opencl(uuid_byte=uuid_byte, extensions=f"cl_khr_device_uuid {extensions}", **settings))


def struck():
    """The ids of the processes in which the fault has struck so far."""
    return [int(word) for word in MARK.read_text(encoding="ascii").split()] if MARK.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def living_in_session(session):
    living = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = path.read_bytes().rpartition(b")")[2].split()[:4]
        except (OSError, ValueError):
            continue
        if int(its_session) == session and state != b"Z":
            living.append(path.parent.name)
    return living


def start(env, *arguments):
    """In a session of its own, by which all that it starts can be found."""
    return subprocess.Popen([BINARY, *map(str, arguments)], env=env, encoding="utf-8",
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)


def finish(process, status):
    """Checks the exit status, and that no process is left behind. Returns stdout and stderr."""
    try:
        out, errors = process.communicate(timeout=PATIENCE_S)
    finally:
        process.kill()
    assert process.returncode == status, errors
    wait_until(lambda: not living_in_session(process.pid))
    return out, errors


def listing(env, *arguments):
    """The devices, and the notes as one text."""
    found = json.loads(finish(start(env, "list", "--json", *arguments), 0)[0])
    return found["devices"], "\n".join(note["text"] for note in found["notes"])


def start_run(env, probes, *arguments):
    return start(env, "run", "--quick", "-p", probes, *arguments)


def run(env, probes, *arguments, status=0):
    """The first result of a quick run."""
    finish(start_run(env, probes, *arguments), status)
    return load(min(Path("wgprobe-results").iterdir()))


def assert_failed(result, probe, cause):
    assert result["probes"][probe]["status"] == "failed"
    assert cause in result["probes"][probe]["reason"]


def assert_finished(result, probe):
    found = result["probes"][probe]
    assert found["status"] in ("ok", "inconclusive"), found["reason"]
    assert found["series"]
