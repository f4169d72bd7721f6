"""A CUDA program with badly sized launches of each kind and sound ones beside them. It needs an
NVIDIA GPU, PyTorch and CuPy.

Usage: audit_launches.py FOLDER      writes the traces as-written.json, resized.json and
                                     every-shape.json, and the verdicts in expected.json
       audit_launches.py             launches each kernel once, for another profiler
"""
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import cupy

FLOATS = 1 << 26
QUEUES = 8

# Every body loops over its n elements, so that any launch does the same work.
EACH = ("for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x; "
        "i < n; i += step)")
BODIES = {
    "add": f'_Pragma("unroll 1") {EACH} c[i] = a[i] + b[i];',
    "fill": f"{EACH} ((float4 *)c)[i] = make_float4(i, n, i + 1, step);",
    "wide": EACH + """{
        float4 v[4];
        for (int k = 0; k < 4; k++) v[k] = ((const float4 *)a)[i + k * n];
        for (int k = 0; k < 4; k++) ((float4 *)c)[i + k * n] = v[k];
    }""",
    "fma": EACH + """{
        float v[8], sum = 0, x = a[i];
        for (int k = 0; k < 8; k++) v[k] = x + k;
        _Pragma("unroll 16") for (int round = 0; round < 512; round++)
            for (int k = 0; k < 8; k++) v[k] = v[k] * x + 0.5f;
        for (int k = 0; k < 8; k++) sum += v[k];
        c[i] = sum;
    }""",
    "unrolled": f"{EACH} c[i] = __ldg(a + i) + __ldg(b + i);",
    "gather": f'_Pragma("unroll 1") {EACH} c[i] = a[i * 2654435761u >> 6];',
    "serial": EACH + """{
        float x = a[i];
        for (int k = 0; k < 64; k++) x = tanhf(x + 0.25f);
        c[i] = x;
    }""",
}
BODIES["mixed"] = BODIES["fma"].replace("512", "16")

# The logarithms of the elements with which each body runs in every shape.
WORK = {"add": (16, 19, 21, 24), "unrolled": (24,), "fill": (22,), "wide": (16, 19, 22),
        "fma": (15, 19), "mixed": (22,), "gather": (21,), "serial": (20,)}


class Case(NamedTuple):
    name: str
    verdict: str  # "sound" stands for any that blames nothing
    body: str
    elements: int
    groups: int
    size: int
    repeats: int = 4
    local_bytes: int = 0
    queues: int = 1


def cases(units: int) -> list[Case]:
    """Sized for a card of about a hundred units."""
    many = 1 << 24
    return [
        Case("stream_in_20", "few_groups", "add", many, 20, 256, 8),
        Case("stream_in_40_small", "few_groups", "add", many, 40, 128, 1),
        Case("compute_in_16", "few_groups", "fma", 1 << 19, 16, 256),
        Case("compute_in_1", "few_groups", "fma", 1 << 15, 1, 1024, 2),
        Case("four_over", "tail", "fma", (units + 4) * 8192, units + 4, 1024, 5),
        Case("tiles", "tail", "fma", (units + 12) * 2048, units + 12, 256, 3, 200 << 10),
        Case("third_round", "tail", "fma", (2 * units + 6) * 4096, 2 * units + 6, 1024, 2),
        Case("stream_by_32", "dispatch", "add", many, many // 32, 32, 28),
        Case("stream_by_64", "dispatch", "add", many, many // 64, 64, 6),
        Case("compute_by_8", "small_groups", "fma", 1 << 20, 1 << 17, 8, 12),
        Case("compute_by_16", "small_groups", "fma", 1 << 20, 1 << 16, 16, 1),
        Case("stream_by_4", "small_groups", "add", many, many // 4, 4, 8),
        Case("crumbs", "too_short", "add", 4096, 16, 256, 40),
        Case("stream", "sound", "add", many, many // 256, 256),
        Case("stream_loop", "sound", "add", many, 8 * units, 256),
        Case("compute", "sound", "fma", 1 << 21, 1 << 13, 256),
        Case("persistent", "sound", "fma", units * 8192, units, 256),
        Case("persistent_small", "sound", "fma", units * 8192, units, 128),
        Case("persistent_tiles", "sound", "fma", units * 8192, units, 384, 4, 200 << 10),
        Case("persistent_stream", "sound", "wide", FLOATS // 16, units, 512),
        Case("half_the_units", "sound", "wide", FLOATS // 16, units // 2, 1024),
        Case("uneven_stream", "sound", "wide", FLOATS // 16, 8 * units // 5, 1024),
        Case("nearly_full", "sound", "fma", (units - 4) * 8192, units - 4, 256, 4, 200 << 10),
        Case("fill_at_the_peak", "sound", "fill", FLOATS // 4, FLOATS // 512, 128),
        Case("wide_by_64", "sound", "wide", FLOATS // 16, FLOATS // 1024, 64),
        Case("side_by_side", "sound", "fma", 1 << 19, units // QUEUES, 256, QUEUES, 0, QUEUES),
    ]


def in_every_shape(units: int) -> list[Case]:
    """Each kernel loops in a fixed number of groups, or has an item for each element."""
    counts = (4, 8, 16, 32, 48, 64, 80, 96, 112, 128, units, units + 4, 160, 200, 256, 2 * units,
              280, 400, 4 * units, 544, 8 * units, 1100, 4096)
    found = []
    for body, logs in WORK.items():
        for log in logs:
            elements = 1 << log
            shapes = {(groups, size) for groups in counts for size in (64, 128, 256, 1024)
                      if 1024 <= groups * size <= elements}
            shapes |= {(elements // size, size)
                       for size in (4, 16, 32, 64, 96, 128, 256, 512, 1024)}
            found += [Case(f"{body}_{log}", "any", body, elements, *shape, repeats=2)
                      for shape in sorted(shapes, reverse=True)]
    return found


def resized(case: Case) -> Case:
    """The same work in many groups of 256; short launches become one."""
    if case.verdict == "too_short":
        case = case._replace(elements=case.elements * case.repeats, repeats=1)
    size = 128 if case.body == "fma" else 256
    return case._replace(groups=-(-case.elements // size), size=size, local_bytes=0)


def launch(case: Case, module: Any, arrays: list[Any], queues: list[Any]) -> None:
    kernel = module.get_function(case.name)
    kernel.max_dynamic_shared_size_bytes = case.local_bytes
    for repeat in range(case.repeats):
        kernel((case.groups,), (case.size,), (*arrays, cupy.uint32(case.elements)),
               shared_mem=case.local_bytes, stream=queues[repeat % case.queues])
    cupy.cuda.runtime.deviceSynchronize()


def main() -> None:
    units = cupy.cuda.Device().attributes["MultiProcessorCount"]
    written, varied = cases(units), in_every_shape(units)
    bodies = {case.name: BODIES[case.body] for case in written + varied}
    module = cupy.RawModule(code="\n".join(
        f'extern "C" __global__ void {name}(const float *a, const float *b, float *c, '
        f"unsigned n) {{ {body} }}" for name, body in bodies.items()))
    arrays = [cupy.zeros(FLOATS, cupy.float32) for _ in range(3)]
    queues = [cupy.cuda.Stream(non_blocking=True) for _ in range(QUEUES)]
    cupy.cuda.runtime.deviceSynchronize()
    for case in written:
        launch(case._replace(repeats=1), module, arrays, queues)
    if not sys.argv[1:]:
        return

    import torch  # only here, since it takes long to load under another profiler
    torch.cuda.init()
    folder = Path(sys.argv[1])
    programs = {"as-written": written, "resized": list(map(resized, written)),
                "every-shape": varied}
    for name, program in programs.items():
        with torch.profiler.profile() as profile:
            for case in program:
                launch(case, module, arrays, queues)
        profile.export_chrome_trace(str(folder / f"{name}.json"))
    (folder / "expected.json").write_text(
        json.dumps({case.name: case.verdict for case in written}), encoding="utf-8")


if __name__ == "__main__":
    main()
