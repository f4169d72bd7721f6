"""CUDA kernels. Those tests that need a card paste the launch into a program, and run that. The
others use the stand-in for the driver, which runs nothing."""
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import bad_drivers
from harness import only_result, rows, wgprobe
from sweeps import CASES, FLOATS, rejected, shapes

pytestmark = pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")

PROGRAM = """#include "{source}"
int main() {{
    float *a, *b, *c;
    for (float **buffer : {{&a, &b, &c}})
        cudaMalloc(buffer, 1 << 27), cudaMemset(*buffer, 0, 1 << 27);
    unsigned n = {count};
    {launch}
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}}
"""


def needs_clusters(card):
    if not card["reported"]["clusters"]:
        pytest.skip("the card has no clusters")


def sweep(card, source, kernel, specs, *options):
    done = wgprobe("sweep", CASES / source, "--kernel", kernel, "-d", card["id"], "--json",
                   *[f"--arg={spec}" for spec in specs], *options)
    (size,) = json.loads(done.stdout)["sizes"]
    return size


def paste(source, size, arguments, count=0):
    launch = size["best"]["launch"].replace("...", arguments)
    Path("pasted.cu").write_text(PROGRAM.format(source=CASES / source, launch=launch, count=count))
    subprocess.run(["nvcc", "-arch=native", "pasted.cu", "-o", "pasted"], check=True)
    subprocess.run(["./pasted"], check=True)


def test_a_kernel_is_built_for_the_card(card):
    size = sweep(card, "architecture.cu", "polynomial", ["buffer:bfloat16:2*n"] * 2 + ["int:n"],
                 "--global=16777216")
    architecture = only_result()["probes"]["sweep"]["parameters"]["architecture"]
    assert architecture == f"sm_{card['reported']['cuda_architecture']}"
    assert (size["checked"], size["gain"]) == ("agreement", None)
    paste("architecture.cu", size, "(__nv_bfloat162 *)a, (__nv_bfloat162 *)b, n", 16777216)


def test_much_shared_memory_comes_with_its_attribute(card):
    size = sweep(card, "large_shared.cu", "lookup",
                 ["buffer:float:16384", "buffer:uint:n:16384", FLOATS, "uint:n",
                  "local:float:16384"],
                 "--global=1048576")
    assert size["best"]["launch"].startswith("cudaFuncSetAttribute(lookup, ")
    paste("large_shared.cu", size, "a, (unsigned *)b, c, n", 1048576)


def test_a_grid_is_padded_to_whole_clusters(card):
    needs_clusters(card)
    size = sweep(card, "cluster.cu", "twice", [FLOATS, FLOATS, "int:n"], "--global=10000019",
                 "--pad")
    timed = rows(only_result(), "sweep", "shapes")
    assert len(timed) > 30 and all(row["padded_x"] % (4 * row["local_x"]) == 0 for row in timed)
    assert (size["checked"], size["best"]["resident_groups"] % 4) == ("agreement", 0)
    paste("cluster.cu", size, "a, b, n", 10000019)


def test_clusters_may_be_asked_for(card):
    needs_clusters(card)
    size = sweep(card, "rmsnorm.cu", "rmsnorm<256>", ["buffer:float:n*512"] * 2 + ["uint:512"],
                 "--global=1024", "--grid=x*256", "--local=256", "--reference=256", "--cluster=16")
    assert "cudaLaunchKernelEx" in size["best"]["launch"]
    paste("rmsnorm.cu", size, "a, b, 512")


def test_a_kernel_that_synchronises_its_grid_is_launched_cooperatively(card):
    size = sweep(card, "grid_sync.cu", "two_steps", [FLOATS] * 3 + ["uint:n"], "--global=1048576",
                 f"--grid={card['reported']['compute_units']}*ln", *shapes(128, 256))
    assert (size["checked"], size["timed"]) == ("agreement", 2)
    paste("grid_sync.cu", size, "&a, &b, &c, &n", 1048576)


def test_a_templates_launch_names_its_instance(card):
    size = sweep(card, "rmsnorm.cu", "rmsnorm<THREADS>",
                 ["buffer:float:n*4096"] * 2 + ["uint:4096"],
                 "--global=8", "--grid=x*THREADS", "--tune=THREADS=128,256,1024", "--local=THREADS")
    assert size["best"]["launch"].startswith(f"rmsnorm<{size['best']['local'][0]}><<<8, ")
    assert size["cause"] == "idle SMs"
    paste("rmsnorm.cu", size, "a, b, 4096")


def test_no_launch_passes_on_what_another_left_in_shared_memory(card):
    size = sweep(card, "stale_shared.cu", "grade", ["buffer:float:64", "buffer:uint:n:64", FLOATS],
                 "--global=65536", "--reference=64", *shapes(64, 32, 16), "--skip-driver")
    assert sorted(rejected(size)["wrong_output"]) == [[16], [32]]


def on_stand_in(source, kernel, *options, **settings):
    """The stand-in's sweep fails, but only after nvcc has been started."""
    return subprocess.run([bad_drivers.BINARY, "sweep", source, "--kernel", kernel, "--global=64",
                           "--quick", *options],
                          env=bad_drivers.cuda(**settings), capture_output=True, encoding="utf-8",
                          check=False)


def test_nvcc_gets_the_cards_architecture_unless_the_options_name_one():
    Path("k.cu").write_text("__global__ void k() {}")
    Path("nvcc").write_text('#!/bin/sh\necho "$@" > words\nexit 1\n')
    Path("nvcc").chmod(0o755)
    on_stand_in("k.cu", "k", "--nvcc=./nvcc", architecture=90)
    assert "-arch=sm_90" in Path("words").read_text().split()
    on_stand_in("k.cu", "k", "--nvcc=./nvcc", "--options=-arch=compute_80", architecture=90)
    words = Path("words").read_text().split()
    assert [word for word in words if "-arch" in word] == ["-arch=compute_80"]

    listed = " ".join(f"-gencode arch=compute_{n},code=sm_{n}" for n in (100, 80, "90a", 75))
    on_stand_in("k.cu", "k", "--nvcc=./nvcc", f"--options={listed}", architecture=90)
    words = Path("words").read_text().split()
    assert [word for word in words if "arch" in word or "code" in word] == ["-arch=compute_90a"]
