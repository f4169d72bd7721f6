"""PoCL 7 and Intel's CPU runtime, which scripts/test fetches from conda-forge."""
import csv
import itertools
import os
import subprocess

import jsonschema
import pytest

from harness import BUILD, SOURCE, findings, load, only_result, rows, wgprobe


@pytest.fixture(params=["pocl7", "intel-cpu"])
def env(request):
    """The environment of a machine with that driver alone."""
    folder = SOURCE / f"build-{request.param}"
    if not (folder / "fetched").exists():
        pytest.skip(f"scripts/test has not fetched {request.param}")

    settings = {"OCL_ICD_VENDORS": str(folder / "etc/OpenCL/vendors"), "OCL_ICD_FILENAMES": "",
                "PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": ""}
    if "built without OpenCL" in wgprobe("list", env=settings).stdout:
        pytest.skip("OpenCL is not built")
    return settings


def test_every_probe_runs(env):
    two_parts = ["--sub-devices", "2x1"] if len(os.sched_getaffinity(0)) >= 2 else []
    wgprobe("run", "--quick", *two_parts, env=env)
    result = only_result()
    jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))

    # A CPU tells no kernel its unit, which is all that topology measures.
    idle = {name for name, probe in result["probes"].items() if not probe["series"]}
    assert idle <= {"topology"} | (set() if two_parts else {"multi"})

    split = result["probes"]["split"]
    assert split["series"]["example"]["rows"] and split["series"]["price"]["rows"]
    assert findings(result, "split")["id_errors"] == 0
    assert findings(result, "split")["largest_local_size"] == (
        result["device"]["reported"]["max_group_size"])


def test_ids_are_those_of_the_launch(env):
    printed = wgprobe("ids", "--global", "6x4x2", "--local", "3x2x1", env=env).stdout
    assert [list(map(int, row)) for row in csv.reader(printed.splitlines()[1:])] == [
        [x, y, z, x % 3, y % 2, 0, x // 3, y // 2, z]
        for z, y, x in itertools.product(range(2), range(4), range(6))]


def test_the_readmes_sweep_finds_a_launch(env):
    wgprobe("sweep", SOURCE / "examples/vector_add.cl", "--kernel", "vector_add", "--quick",
            "--global", "1000003", "--pad", *["--arg", "buffer:float:n"] * 3, "--arg", "uint:n",
            "-o", "out", env=env)
    assert findings(only_result("out"), "sweep")["best_local_1000003"]


@pytest.mark.parametrize("env", ["intel-cpu"], indirect=True)
def test_a_sweep_tries_non_uniform_groups_without_padding(env):
    wgprobe("sweep", SOURCE / "examples/vector_add.cl", "--kernel", "vector_add", "--quick",
            "--global", "1009", "--local", "64", "--local", "100", "--options", "-cl-std=CL2.0",
            "--skip-driver", *["--arg", "buffer:float:n"] * 3, "--arg", "uint:n", env=env)
    launches = rows(only_result(), "sweep", "shapes")
    assert {(row["padded_x"], row["local_x"]) for row in launches} == {(1009, 64), (1009, 100)}


def test_the_backend_keeps_its_promises(env):
    done = subprocess.run([BUILD / "tests/test_conformance"], env={**os.environ, **env},
                          capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "opencl:0" in done.stdout + done.stderr
