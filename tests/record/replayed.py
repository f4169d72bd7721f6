"""Launches the kernels of kernels.cl, for one recording that the tests of replay share."""
from pathlib import Path

import numpy
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
source = Path(__file__).with_name("kernels.cl").read_text(encoding="utf-8")
program = cl.Program(context, source).build(cache_dir=False)
random = numpy.random.default_rng(1)
COPY = cl.mem_flags.COPY_HOST_PTR


def launch(name, items, local, count, last=None, dtype=numpy.uint32, outputs=None, filled=None,
           **more):
    values = (random.random(count) * 1000).astype(dtype)
    values[filled or count:] = 0
    given = cl.Buffer(context, COPY, hostbuf=values)
    out = cl.Buffer(context, COPY, hostbuf=numpy.zeros(outputs or count, dtype))
    out = given if name == "pooled" else out
    getattr(program, name)(queue, (items,), local and (local,), given, out,
                           last or numpy.uint32(count), **more)


launch("guarded", 100003, None, 100003)
launch("guarded", 1024, 64, 2048, global_offset=(1024,))
launch("frontier", 65536, 64, 65536, numpy.uint32(3))
launch("prints", 256, 64, 256)
launch("unguarded", 1009, 1, 1009)
launch("strides", 64, 32, 10000)
launch("strides", 1 << 18, 64, 1 << 18)
launch("assumes", 4096, 64, 4096)
launch("first_step", 4096, 64, 4096, dtype=numpy.float32, filled=8)
launch("first_level", 4096, 64, 4096, filled=8)
launch("pooled", 1009, 1, 8192, numpy.uint32(4096), filled=1009)
launch("stages", 4096, 64, 4096, cl.LocalMemory(256))
launch("row_sums", 16 * 64, 64, 16000, cl.LocalMemory(256), numpy.float32, 16)

pixel = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
volume = cl.Image(context, COPY, pixel, (32, 16, 3),
                  hostbuf=random.random((3, 16, 32, 4), dtype=numpy.float32))
plane = cl.Image(context, COPY, pixel, (32, 16), hostbuf=numpy.zeros((16, 32, 4), numpy.float32))
sampler = cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
program.mixes(queue, (32, 16), (4, 4), volume, plane, sampler)
queue.finish()
