"""Sweeps of real kernels, on PoCL. Nothing here depends on how long they take."""
import gzip
import json
import struct
import subprocess
from pathlib import Path

import jsonschema
import pytest

import bad_drivers
import sweeps
from harness import BINARY, SOURCE, findings, load, only_result, refusal, rows, wgprobe

ADD = [SOURCE / "examples/vector_add.cl", "--kernel", "vector_add", *["--arg=buffer:float:n"] * 3]


def sweep(pocl, *arguments, status=0):
    return wgprobe("sweep", *arguments, "-d", pocl, "--quick", status=status)


def npy(path, values, descr="<i4", shape=None, fortran_order=False):
    header = str({"descr": descr, "fortran_order": fortran_order,
                  "shape": shape or (len(values),)}) + "\n"
    Path(path).write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() +
                           struct.pack(f"<{len(values)}i", *values))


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
    assert findings(document, "sweep")["checked_12"] == "agreement"
    assert all(word in done.stdout for word in ("ns/item", "limits", "resident", "why slow"))

    (path,) = Path("wgprobe-results").iterdir()
    wgprobe("analyse", path, "-o", "again.json")
    assert load("again.json") == document


def test_padding_and_local_memory_that_follows_the_shape():
    specs = [sweeps.FLOATS] * 2 + ["uint:x", "uint:y", "local:float:(lx+1)*ly"]
    sweeps.sweep(SOURCE / "examples/transpose.cl", "transpose_tiled", specs, "--pad",
                 "--global=7,3")
    document = only_result()
    assert locals_tried(document, 0) == {1, 2, 4, 7, 8}
    assert findings(document, "sweep")["wrong_7x3"] == 0


def test_a_required_size_is_the_only_one_and_anonymous_results_name_no_path():
    done = sweeps.sweep(sweeps.own_kernels(), "fixed", ["buffer:uint:n"], "--global", 64,
                        "--anonymize", "--label", "rig", "--reference=4", "--vocabulary=cuda")
    assert "blocks of 4 are the only right launch" in sweeps.flowed(done.stdout)
    assert done.stdout.endswith("1, NULL, (size_t[]){64}, (size_t[]){4}, 0, NULL, NULL);\n")
    document = only_result()
    assert locals_tried(document, 0) == {4}
    assert "requires one shape" in " ".join(done.stdout.split())
    assert document["host"]["label"] == "rig" and "own/" not in str(document)


@pytest.mark.parametrize("name", ["a:b.npy", "raw"])
def test_a_files_values_and_every_digit_of_an_integer_reach_the_kernel(name):
    values = [7 * i - 3 for i in range(8)]
    path = Path(name).resolve()
    path.write_bytes(struct.pack("<8i", *values))
    if name != "raw":
        npy(path, values, shape=(2, 4))

    sweeps.sweep(sweeps.own_kernels(), "expects",
                 [f"file:int:{path}", "buffer:uint:n", "ulong:18446744073709551557"], "--global=8")
    document = only_result()
    assert rows(document, "sweep", "sizes")[0]["changed_words"] == 8
    assert document["probes"]["sweep"]["parameters"]["arguments"][0] == f"file:int:{name}"


@pytest.mark.parametrize("spec, header, cause", [
    ("float", {}, "holds the type int, not float"),
    ("int", {"descr": ">i4"}, "big-endian"),
    ("int", {"descr": "|O"}, "no plain numbers"),
    ("int", {"shape": (2, 2)}, "needs 16 bytes of values, and it has 12"),
    ("int4", {}, "no whole number of values"),
])
def test_a_bad_file_is_named_with_its_cause(spec, header, cause):
    npy("a.npy", [1, 2, 3], **header)
    said = refusal("sweep", *ADD[:3], "--global=8", f"--arg=file:{spec}:a.npy")
    assert f"--arg 'file:{spec}:a.npy'" in said and cause in said


@pytest.mark.parametrize("name, content, cause", [
    ("a.csv", b"1,2\n3,4\n", "a table in text"),
    ("a.dat", b"1.5 2.5\n3.5 4.5\n", "it is text"),
    ("a.txt", "1,2\r\n3,4\r\n.".encode("utf-16"), "it is text"),
    ("a.npy.gz", gzip.compress(bytes(64)), "compressed with gzip"),
    ("a.bin", gzip.compress(bytes(64)), "compressed with gzip"),
    ("a.raw", b"PK\x03\x04" + bytes(60), "a zip archive"),
])
def test_a_file_that_is_not_bare_values_is_refused(name, content, cause):
    Path(name).write_bytes(content)
    assert cause in refusal("sweep", *ADD[:3], "--global=8", f"--arg=file:float:{name}")


def test_an_array_in_fortran_order_is_said_to_be():
    npy("a.npy", list(range(8)), shape=(2, 4), fortran_order=True)
    done = sweeps.sweep(sweeps.own_kernels(), "fixed", ["file:int:a.npy"], "--global=8")
    assert "is in Fortran order" in done.stderr


def test_too_many_launches_are_refused_before_they_are_built():
    Path("k.cl").write_text("#if A != 0\n#error built\n#endif\nkernel void k(global int *a) {}")
    done = sweeps.sweep("k.cl", "k", ["buffer:int:n"], "--global=64,64",
                        "--tune=A=" + ",".join(map(str, range(1000))), status=2)
    assert "over 20000 launches" in done.stderr and "built" not in done.stderr


def test_the_source_and_the_data_may_come_through_pipes(pocl):
    command = ('"$0" sweep <(cat "$1") --kernel vector_add --global 8 -d "$2" --quick --json '
               '--arg file:float:<(head -c 32 /dev/zero) --arg buffer:float:n --arg buffer:float:n '
               '--arg uint:n')
    done = subprocess.run(["bash", "-c", command, BINARY, ADD[0], pocl], capture_output=True,
                          check=True)
    assert json.loads(done.stdout)["sizes"][0]["checked"] == "agreement"


def test_a_kernel_may_come_as_a_binary():
    subprocess.run(["/usr/bin/python3", SOURCE / "tests/sweep/save_binary.py", ADD[0], "add.bin"],
                   env=bad_drivers.machine([bad_drivers.pocl_library()], {}), check=True)
    size = sweeps.only_size("add.bin", "vector_add", [sweeps.FLOATS] * 3 + ["uint:n"], "--global=8",
                            faults=False)
    assert (size["checked"], size["timed"]) == ("agreement", 4)


def test_a_build_error_shows_the_compilers_log_and_writes_nothing(pocl):
    Path("bad.cl").write_text("\n__kernel void k(__global int *a) { a[0] = missing; }\n")
    done = sweep(pocl, "bad.cl", "--kernel", "k", "--global", 8, status=2)
    assert "bad.cl:2" in done.stderr and "'missing'" in done.stderr
    assert not list(Path("wgprobe-results").iterdir())


@pytest.mark.parametrize("arguments, cause", [
    (ADD, "takes 4 arguments (float* a, float* b, float* c, uint n), but --arg gives 3"),
    ([*ADD, "--arg=float:n"], "argument 4 is `uint n`"),
    ([*ADD, "--arg=uint:n", "--where=lx>8"], "--where rules out every one"),
    ([*ADD, "--arg=uint:n", "--compare=n=sum"], "has no buffer 'n'"),
    ([ADD[0], "--kernel", "add"], "the file has vector_add"),
    ([*ADD[:-1], "--arg=buffer:float:1e12", "--arg=uint:n"], "the buffers take"),
])
def test_what_does_not_fit_the_kernel_is_refused(pocl, arguments, cause):
    assert cause in refusal("sweep", *arguments, "-d", pocl, "--quick", "--global", 8)


def test_a_kernel_that_cannot_be_launched_is_refused(pocl):
    assert "groups of 4 do not divide 6" in refusal(
        "sweep", sweeps.own_kernels(), "--kernel=fixed", "--arg=buffer:uint:n", "-d", pocl,
        "--quick", "--global", 6)


def test_cuda_source_needs_the_cuda_backend(pocl):
    assert "needs the cuda backend" in refusal(
        "sweep", SOURCE / "examples/vector_add.cu", "--kernel", "k", "-d", pocl, "--global", 8)


@pytest.mark.parametrize("content, arguments, cause", [
    (b"x", ["--global", "8,8"], "differ in their dimensions"),
    (b"x", ["--local", "4,4"], "as many dimensions"),
    (b"x", ["--local", "3"], "add --pad"),
    (b"x", ["--arg", "uchar:n*40"], "does not fit"),
    (b"x", ["--global=9"] * 100, "at most 100 times"),
    (b"x", ["--tune=TILE"], "--tune 'TILE': start with a macro's name"),
    (b"x", ["--tune=A=1,$(x)"], "a number or one word"),
    (b"x", ["--tune=lx=1"], "stands for a size"),
    (b"x", ["--tune=A=1", "--define=A=2"], "given twice"),
    (b"x", [f"--tune=A{i}=1,2" for i in range(11)], "over 1024 combinations"),
    (b"x", ["--define=A=B"], "--define 'A=B': unknown name 'B'"),
    (b"x", ["--where=lx=4"], "--where 'lx=4': unexpected '=4'"),
    (b"x", ["--grid=x-8"], "--grid 'x-8': a side of 0"),
    (b"x", ["--reference=4,4"], "--reference needs as many dimensions"),
    (b"x", ["--reference=4", "--tune=A=1,2"], "add its value of A, as in --reference A=1"),
    (b"x", ["--reference=A=1"], "names no macro of --tune"),
    (b"x", ["--reference=4", "--reference=8"], "two local sizes"),
    (b"x", ["--compare=1=mean"], "=sorted or =ignore"),
    (b"x", ["--cluster=2"], "are for CUDA"),
    (b"x", ["--bytes=0"], "--bytes '0': it must be over 0"),
    (b"x", ["--constant=a=int:1"], "--constant is for CUDA"),
    (b"", [], "is empty"),
    ("kernel".encode("utf-16"), [], "saved as UTF-8"),
])
def test_bad_input_is_refused_before_any_device_is_used(content, arguments, cause):
    Path("k.cl").write_bytes(content)
    assert cause in refusal("sweep", "k.cl", "--kernel", "k", "--global", 8, *arguments)
