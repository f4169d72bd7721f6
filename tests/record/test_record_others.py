"""Programs that others wrote, recorded and audited with their output unchanged."""
import shutil
import subprocess

import pytest

from recordings import audited, lines, record, replayed, result_for_recording, swept

PYOPENCL = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
a = pyopencl.array.to_device(queue, numpy.arange(1, 20001, dtype=numpy.float32))
print((a * a).get()[::5000], pyopencl.array.max(a).get())
"""


def test_pyopencl():
    """Its module is a plug-in, whose loader the rest of the process does not see."""
    if subprocess.run(["/usr/bin/python3", "-c", "import pyopencl"], check=False).returncode:
        pytest.skip("PyOpenCL is not installed")
    record("/usr/bin/python3", "-W", "ignore", "-c", PYOPENCL)

    names = {kernel["name"] for kernel in audited("--result", result_for_recording())["kernels"]}
    assert {"multiply", "reduce_kernel_stage1"} <= names
    assert len(lines("kept")) == len(lines("shape"))
    assert swept("multiply")["checked"] == "reference"


def test_ffmpeg_with_images():
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not installed")
    record("ffmpeg", "-nostdin", "-v", "error", "-init_hw_device", "opencl=cl:0.0",
           "-filter_hw_device", "cl", "-f", "lavfi", "-i", "testsrc=size=128x96", "-frames", "3",
           "-vf", "format=rgba,hwupload,avgblur_opencl=2,hwdownload,format=rgba", "-f", "md5", "-")

    kernels = replayed()["kernels"]
    assert {kernel["name"] for kernel in kernels} == {"avgblur_horiz", "avgblur_vert"}
    assert [kernel["replay"]["checked"] for kernel in kernels] == ["reference"] * 2
