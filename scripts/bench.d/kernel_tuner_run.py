"""Tunes one of the examples with Kernel Tuner, for the `sweep` part. Its Python must have
Kernel Tuner and CuPy, and prints the seconds that tuning took and every configuration's time."""
import json
import sys
import time
from pathlib import Path
from typing import Any

import kernel_tuner
import numpy

Problem = dict[str, Any]


def transpose(side: int) -> Problem:
    matrix = numpy.random.default_rng(1).random((side, side), dtype=numpy.float32)
    sides = [2**power for power in range(11)]
    return {
        "arguments": [matrix, numpy.zeros_like(matrix), numpy.uint32(side), numpy.uint32(side)],
        "answer": [None, matrix.T.copy(), None, None],
        "tune_params": {"block_size_x": sides, "block_size_y": sides},
        "restrictions": ["block_size_x * block_size_y <= 1024"],
    }


def tiled_product(side: int, macros: dict[str, list[int]]) -> Problem:
    a, b = numpy.random.default_rng(1).random((2, side, side), dtype=numpy.float32)
    return {
        "arguments": [a, b, numpy.zeros_like(a), numpy.uint32(side)],
        "answer": [None, None, a @ b, None],
        "atol": 0.1,  # 1e-4 of an element, as sweep allows
        "tune_params": {"block_size_x": macros["TILE"], "block_size_y": macros["TILE"], **macros},
        "restrictions": ["block_size_x == TILE", "block_size_y == TILE"],
        "grid_div_x": ["TILE", "COLUMNS"],
        "grid_div_y": ["TILE", "ROWS"],
    }


def main() -> None:
    source, kernel = sys.argv[1:3]
    side, macros = int(sys.argv[3]), json.loads(sys.argv[4])
    problem = tiled_product(side, macros) if macros else transpose(side)

    started = time.monotonic()
    results, _ = kernel_tuner.tune_kernel(kernel, Path(source).read_text(encoding="utf-8"),
                                          (side, side), lang="cupy", quiet=True, **problem)
    seconds = time.monotonic() - started

    timed = [{"local": [row["block_size_x"], row["block_size_y"]],
              "parameters": " ".join(f"{name}={row[name]}" for name in macros),
              "time_us": 1000 * float(row["time"])}
             for row in results if isinstance(row.get("time"), (float, numpy.floating))]
    spent = {part: sum(row.get(f"{part}_time", 0) for row in results) / 1000
             for part in ("compile", "verification", "benchmark")}
    print(json.dumps({"version": kernel_tuner.__version__, "seconds": seconds, "spent": spent,
                      "timed": timed}))


if __name__ == "__main__":
    main()
