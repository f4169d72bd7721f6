"""Runs `sweep` on PoCL, behind the test driver: that passes for a GPU, which is sampled briefly."""
import json
from pathlib import Path

import bad_drivers
from harness import SOURCE, wgprobe

CASES = SOURCE / "tests/sweep/cases"
FLOATS = "buffer:float:n"


def sweep(source, kernel, specs, *options, status=0, faults=None):
    """With `faults` False it runs on PoCL itself, since the test driver loads no binaries."""
    env = (bad_drivers.machine([bad_drivers.pocl_library()], {}) if faults is False else
           bad_drivers.opencl(**(faults or {})))
    return wgprobe("sweep", source, "--kernel", kernel, *[f"--arg={spec}" for spec in specs],
                   *options, "--quick", status=status, env=env)


def only_size(*arguments, faults=None):
    """What --json says of a sweep of one size."""
    (size,) = json.loads(sweep(*arguments, "--json", faults=faults).stdout)["sizes"]
    return size


def rejected(size):
    """Each verdict's local sizes."""
    found = {}
    for launch in size["rejected"]:
        found.setdefault(launch["verdict"], []).append(launch["local"])
    return found


def shapes(*sides):
    return [f"--local={side}" for side in sides]


def flowed(text):
    return " ".join(text.split())


def own_kernels():
    """Saved as a Windows editor would, in a folder of its own beside its header."""
    text = (SOURCE / "tests/sweep/kernels.cl").read_text(encoding="utf-8")
    Path("my own").mkdir(exist_ok=True)
    Path("my own/word.h").write_text("#define WORD uint\n", encoding="utf-8")
    Path("my own/k.cl").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    return "my own/k.cl"
