"""Builds OpenCL C for the first device, and saves the program's binary: save_binary.py FROM TO"""
import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_ulong, c_void_p, cast, create_string_buffer
from pathlib import Path

ALL_DEVICES, BINARY_SIZES, BINARIES = 0xFFFFFFFF, 0x1165, 0x1166

cl = CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateProgramWithSource.restype = c_void_p
platform, device, size = c_void_p(), c_void_p(), c_size_t()
assert cl.clGetPlatformIDs(1, byref(platform), None) == 0
assert cl.clGetDeviceIDs(platform, c_ulong(ALL_DEVICES), 1, byref(device), None) == 0

context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
text = c_char_p(Path(sys.argv[1]).read_bytes())
program = c_void_p(cl.clCreateProgramWithSource(context, 1, byref(text), None, None))
assert cl.clBuildProgram(program, 0, None, None, None, None) == 0

assert cl.clGetProgramInfo(program, BINARY_SIZES, c_size_t(8), byref(size), None) == 0
binary = create_string_buffer(size.value)
assert cl.clGetProgramInfo(program, BINARIES, c_size_t(8), byref(cast(binary, c_void_p)), None) == 0
Path(sys.argv[2]).write_bytes(binary.raw)
