"""Sweeps of real kernels, on PoCL. Nothing here depends on how long they take."""
from pathlib import Path

import jsonschema
import pytest

from harness import SOURCE, findings, load, only_result, refusal, rows, wgprobe

ADD = [SOURCE / "examples/vector_add.cl", "--kernel", "vector_add", *["--arg=buffer:float:n"] * 3]

# One source for all tests, so that PoCL compiles it once.
KERNELS = """#include "word.h"
__kernel void misbehave(volatile __global WORD *out, uint n, uint crash) {
    if (n > 8 && crash)
        out[(ulong)crash << 42] = 1;
    while (n > 8)
        out[0] = n;
}
__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(__global WORD *out) {
    out[get_global_id(0)] = ONE;
}
__kernel void assumes_its_shape(__global WORD *out) {
    out[get_global_id(0)] = get_local_size(0);
    for (volatile uint turn = 0; get_local_size(0) == 4 && turn < 300000; turn++)
        ;
}
"""


def sweep(pocl, *arguments, status=0):
    return wgprobe("sweep", *arguments, "-d", pocl, "--quick", status=status)


def kernel(name, *specs):
    """Saved as a Windows editor would, in a folder of its own beside its header."""
    Path("my own").mkdir()
    Path("my own/word.h").write_text("#define WORD uint\n")
    Path("my own/k.cl").write_bytes(b"\xef\xbb\xbf" + KERNELS.replace("\n", "\r\n").encode())
    return ["my own/k.cl", "--kernel", name, "--options=-DONE=1", *[f"--arg={s}" for s in specs]]


def locals_tried(document, size):
    return {row["local_x"] for row in rows(document, "sweep", "shapes") if row["size"] == size}


def test_a_sweep_tries_the_divisors_smallest_size_first_and_writes_an_ordinary_result(pocl):
    done = sweep(pocl, *ADD, "--arg=uint:n", "--global", 100003, "--global", 12, "--global", 12)
    document = only_result()
    jsonschema.validate(document, load(SOURCE / "results/schema.json"))

    sizes = rows(document, "sweep", "sizes")
    assert [size["global_x"] for size in sizes] == [12, 100003]
    assert (sizes[1]["driver_x"], sizes[1]["driver_us"] > 0) == (1, True)
    assert (locals_tried(document, 0), locals_tried(document, 1)) == ({1, 2, 3, 4, 6, 12}, {1})
    assert findings(document, "sweep")["best_local_100003"] == "1"
    assert all(word in done.stdout for word in ("ns/item", "limits", "resident", "why slow"))

    (path,) = Path("wgprobe-results").iterdir()
    wgprobe("analyse", path, "-o", "again.json")
    assert load("again.json") == document


def test_padding_and_local_memory_that_follows_the_shape(pocl):
    sweep(pocl, SOURCE / "examples/transpose.cl", "--kernel", "transpose_tiled", "--pad",
          *["--arg=buffer:float:n"] * 2, "--arg=uint:x", "--arg=uint:y",
          "--arg=local:float:(lx+1)*ly", "--global", "7,3")
    document = only_result()
    assert locals_tried(document, 0) == {1, 2, 4, 7, 8}
    assert rows(document, "sweep", "sizes")[0]["same_output"] != 0


def test_a_required_size_is_the_only_one_and_anonymous_results_name_no_path(pocl):
    done = sweep(pocl, *kernel("fixed", "buffer:uint:n"), "--global", 64, "--anonymize",
                 "--label", "rig")
    document = only_result()
    assert locals_tried(document, 0) == {4}
    assert "requires its local size" in " ".join(done.stdout.split())
    assert document["host"]["label"] == "rig" and "own/" not in str(document)


def test_a_best_shape_that_computes_something_else_is_flagged(pocl):
    done = sweep(pocl, *kernel("assumes_its_shape", "buffer:uint:n"), "--global", 8,
                 "--local", 4, "--local", 2, "--skip-driver")
    assert findings(only_result(), "sweep")["best_local_8"] == "2"
    assert "other values in the buffers" in " ".join(done.stdout.split())
    assert "other values in the buffers" in findings(only_result(), "sweep")["caution_8"]


@pytest.mark.parametrize("crash, verb", [(1, "crashed"), (0, "hung")])
def test_a_crash_or_hang_is_the_kernels_and_finished_sizes_are_kept(pocl, crash, verb):
    done = sweep(pocl, *kernel("misbehave", "buffer:uint:n", "uint:n", f"uint:{crash}"),
                 "--global", 32, "--global", 16, "--global", 1, "--timeout", 120 if crash else 4,
                 status=1)
    document = only_result()
    assert f"the kernel misbehave {verb} at 16" in done.stderr
    assert ("buffers are large enough" in done.stderr) == bool(crash)
    assert "1 of 3 sizes finished" in document["probes"]["sweep"]["reason"]
    assert findings(document, "sweep")["best_local_1"] == "1"


def test_a_build_error_shows_the_compilers_log_and_writes_nothing(pocl):
    Path("bad.cl").write_text("\n__kernel void k(__global int *a) { a[0] = missing; }\n")
    done = sweep(pocl, "bad.cl", "--kernel", "k", "--global", 8, status=2)
    assert "bad.cl:2" in done.stderr and "'missing'" in done.stderr
    assert not list(Path("wgprobe-results").iterdir())


@pytest.mark.parametrize("arguments, cause", [
    (ADD, "takes 4 arguments (float* a, float* b, float* c, uint n), but --arg gives 3"),
    ([*ADD, "--arg=float:n"], "argument 4 is `uint n`"),
    ([ADD[0], "--kernel", "add"], "the file has vector_add"),
    ([*ADD[:-1], "--arg=buffer:float:1e12", "--arg=uint:n"], "the buffers take"),
])
def test_what_does_not_fit_the_kernel_is_refused(pocl, arguments, cause):
    assert cause in refusal("sweep", *arguments, "-d", pocl, "--quick", "--global", 8)


def test_a_kernel_that_cannot_be_launched_is_refused(pocl):
    assert "requires groups of 4x1x1, which do not divide 6" in refusal(
        "sweep", *kernel("fixed", "buffer:uint:n"), "-d", pocl, "--quick", "--global", 6)


def test_cuda_source_needs_the_cuda_backend(pocl):
    assert "needs the cuda backend" in refusal(
        "sweep", SOURCE / "examples/vector_add.cu", "--kernel", "k", "-d", pocl, "--global", 8)


@pytest.mark.parametrize("content, arguments, cause", [
    (b"x", ["--global", "8,8"], "differ in their dimensions"),
    (b"x", ["--local", "4,4"], "as many dimensions"),
    (b"x", ["--local", "3"], "add --pad"),
    (b"x", ["--arg", "uchar:n*40"], "does not fit"),
    (b"x", ["--global=9"] * 100, "at most 100 times"),
    (b"", [], "is empty"),
    ("kernel".encode("utf-16"), [], "saved as UTF-8"),
])
def test_bad_input_is_refused_before_any_device_is_used(content, arguments, cause):
    Path("k.cl").write_bytes(content)
    assert cause in refusal("sweep", "k.cl", "--kernel", "k", "--global", 8, *arguments)
