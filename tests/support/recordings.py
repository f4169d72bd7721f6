"""Records programs on PoCL, reads recordings as docs/record.md describes, and makes some up."""
import glob
import json
import os
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, BUILD, SOURCE, load, wgprobe

LINKED = BUILD / "tests/record/program_linked"
OPENED = BUILD / "tests/record/program_opened"
H100 = SOURCE / "results/h100-opencl.json"


def on_pocl(**more):
    """An environment with PoCL as the only driver, which compiles each kernel only once."""
    found = glob.glob("/etc/OpenCL/vendors/pocl*.icd")
    if not found:
        pytest.skip("PoCL is not installed")
    return {**os.environ, "OCL_ICD_VENDORS": found[0], "POCL_WORK_GROUP_SPECIALIZATION": "0",
            **more}


def run(command, env=None, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, timeout=300,
                          env=env or on_pocl(), check=False, **options)


def record(*command, options=("--no-probe",), env=None, status=0, **more):
    """Records into run/. Checks that the output and the exit status are those of the program alone,
    and gives what wgprobe said."""
    alone = run(command, env, **more)
    assert alone.returncode == status, alone.stderr
    watched = run([BINARY, "record", "-o", "run", *options, "--", *command], env, **more)
    assert (watched.returncode, watched.stdout) == (alone.returncode, alone.stdout), watched.stderr
    assert watched.stderr.startswith(alone.stderr)
    return watched.stderr[len(alone.stderr):].decode()


def logs(folder="run"):
    return sorted(Path(folder).glob("process-*/log"))


def lines(kind, log=None):
    """The lines of this kind, in one log or in all."""
    parsed = [json.loads(line) for path in ([log] if log else logs())
              for line in path.read_text(encoding="utf-8").splitlines(keepends=True)
              if line.endswith("\n")]
    return [line for line in parsed if next(iter(line)) == kind]


def reasons():
    """Why shapes are not kept, by their number."""
    return {line["not_kept"]: line["reason"] for line in lines("not_kept")}


def result_for_recording():
    """A stored GPU's result under the recorded device's name. Probing a busy CPU settles little."""
    device = lines("device")[0]
    result = load(H100)
    result["device"]["name"] = device["name"].strip()
    result["device"]["reported"]["compute_units"] = device["units"]
    Path("result.json").write_text(json.dumps(result), encoding="utf-8")
    return "result.json"


def audited(*options, folder="run"):
    return json.loads(wgprobe("audit", folder, "--json", *options).stdout)


def replayed():
    return json.loads(wgprobe("audit", "run", "--json", "--sweep", "--quick", "--result",
                              result_for_recording(), env=on_pocl()).stdout)


def swept(kernel, *options):
    """What `sweep --json` says of a recorded kernel."""
    (size,) = json.loads(wgprobe("sweep", "run", "--kernel", kernel, "--json", "--quick", *options,
                                 env=on_pocl()).stdout)["sizes"]
    return size


def made_up(*processes, folder="run", version=1):
    """Writes a recording with these lists of lines, each a dictionary or its text."""
    Path(folder).mkdir()
    Path(folder, "recording.json").write_text(
        json.dumps({"format": "wgprobe-recording", "version": version}), encoding="utf-8")
    Path(folder, "stopped").write_text(" " * 256, encoding="utf-8")
    for number, process in enumerate(processes):
        Path(folder, f"process-{number}").mkdir()
        Path(folder, f"process-{number}", "log").write_text(
            "".join(line if isinstance(line, str) else json.dumps(line) + "\n" for line in process),
            encoding="utf-8")
    return folder
