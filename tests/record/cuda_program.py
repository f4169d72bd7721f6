"""A program on the stand-in for CUDA: cuda_program.py BUILD_FOLDER MODE. It prints its output's
first byte."""
import ctypes
import os
import struct
import sys
from ctypes import c_bool, c_char_p, c_size_t, c_uint64, c_void_p
from pathlib import Path

FOLDER = Path(sys.argv[1])
SCALE = b"_ZN3app5scaleILi2EEEvPKfPf"
cuda = ctypes.CDLL(str(FOLDER / "libcupti_stand_in.so"))
kept = []


class Kernel(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("cubin", c_char_p), ("sizes", c_size_t * 8)]


class Allocation(ctypes.Structure):
    _fields_ = [("start", c_uint64), ("bytes", c_size_t), ("variable", c_char_p),
                ("is_on_host", c_bool)]


def allocate(contents, variable=None, is_on_host=False):
    # A program that is no PIE has its heap below 4 GiB, where no GPU's memory is.
    kept.append(ctypes.create_string_buffer(contents, 1 << 18))
    address = ctypes.addressof(kept[-1])
    table = (Allocation * 64).in_dll(cuda, "stand_in_allocations")
    table[next(i for i, one in enumerate(table) if not one.bytes)] = Allocation(
        address, len(contents), variable, is_on_host)
    return address


def load(factor=1, by_call=False):
    cubin = (FOLDER / f"stand_in_{factor}.cubin").read_bytes()
    cuda.stand_in_load(cubin, c_size_t(len(cubin)), by_call)
    return cubin


def launch(cubin, *values, name=SCALE, blocks=64, cluster=0):
    values = [struct.pack("Q", value) if isinstance(value, int) else value for value in values]
    kernel = Kernel(name, cubin, (*map(len, values),))
    kept.append(kernel)
    cuda.stand_in_launch(ctypes.byref(kernel), blocks, 32, cluster,
                         (c_char_p * len(values))(*values))
    return kernel


def plain():
    allocate(b"TAPS" * 4, b"taps")
    cubin = load()
    for _ in range(3):
        launch(cubin, source + 8, output)
    launch(cubin, output, name=b"named_barrier", cluster=2)
    launch(cubin, output, name=b"plain_barrier")
    cuda.cuMemcpyDtoHAsync_v2(ctypes.create_string_buffer(4), c_uint64(output), c_size_t(4), None)


def pointers():
    table = allocate(struct.pack("QQ", 1 << 40, output + 4))
    launch(load(), struct.pack("QQQ", 7, source + 16, table), 1 << 40)


def host():
    launch(load(), source, allocate(b"pinned", is_on_host=True))


def graphs():
    cubin = load()
    launch(cubin, source, output)
    cuda.stand_in_capture(True)
    nodes = [(launch(cubin, source, output, blocks=blocks), blocks) for blocks in (64, 8)]
    cuda.stand_in_capture(False)
    for kernel, blocks in nodes * 2:
        cuda.stand_in_run(ctypes.byref(kernel), blocks, 32, 0, c_uint64(1))


def twins(by_call=True):
    for cubin in [load(factor, by_call) for factor in (1, 2)]:
        launch(cubin, source, output)


def prints():
    c_bool.in_dll(cuda, "stand_in_prints").value = True
    cubin = load()
    for blocks in (1, 2):
        launch(cubin, source, output, blocks=blocks)
    print("host", flush=True)
    cuda.stand_in_wait()


def crowded():
    """Only one of the two shapes fits in 1 MiB. The first is the costlier, but only after the wait.
    """
    cubin = load()
    large = [allocate(bytes(240_000)) for _ in range(2)]
    for blocks in [1, 2, 2, 2, None] + [1] * 10 + [2]:
        if blocks:
            launch(cubin, *large, blocks=blocks)
        else:
            cuda.stand_in_wait()


def crash():
    plain()
    launch(load(), source, output)
    cuda.stand_in_wait()
    os.abort()


cuda.cuInit(0)
source, output = allocate(b"input..." * 8), allocate(bytes(32))
c_void_p.in_dll(cuda, "stand_in_output").value = output
{"plain": plain, "pointers": pointers, "host": host, "graphs": graphs, "twins": twins,
 "unnamed-twins": lambda: twins(False), "prints": prints, "crowded": crowded,
 "crash": crash}[sys.argv[2]]()
print(ctypes.string_at(output, 1)[0])
