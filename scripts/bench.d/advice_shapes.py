"""Sets the launches that `advise --bytes` gives in 2D and 3D beside the best of many."""
import json
from pathlib import Path

from advice_streams import write_source
from launches import Json, Shape, Wgprobe, read_sweep, repeated, words

BEHIND_THE_BEST = 0.08
KERNELS = {"copy_array": 2, "add_arrays": 3}  # with their number of arrays of floats
SIZES: tuple[tuple[Shape, ...], ...] = (
    ((1001, 20000), (1000, 20000), (4096, 4096), (20001, 1001), (130, 130000), (300, 60000)),
    ((256, 256, 256), (257, 257, 257), (200, 300, 300), (65, 500, 500)))


def rivals(dims: int, largest: int) -> list[Shape]:
    flat = [(row, size // row) for size in (128, 256, 512) if size <= largest
            for row in (8, 16, 32, 64, 128, 256, 512) if row <= size]
    if dims == 2:
        return list(flat)
    return [(x, y // z, z) for x, y in flat for z in (1, 4) if z <= y]


def ask(wgprobe: Wgprobe, result: Path, arrays: int, sizes: tuple[Shape, ...],
        *more: object) -> list[Json]:
    answers: list[Json] = json.loads(wgprobe.output(
        "advise", result, "--json", "--bytes", 4 * arrays,
        *repeated("--global", list(map(words, sizes))), *more))
    return answers


def check(wgprobe: Wgprobe, device: Json, result: Path, _seed: int) -> bool:
    suggested_behind: list[float] = []
    kept_behind: list[float] = []
    print("kernel     size         advised   timed us  best      timed us  behind")
    for kernel, arrays in KERNELS.items():
        for sizes in SIZES:
            dims = len(sizes[0])
            shapes = rivals(dims, device["reported"]["max_group_size"])
            advised = [tuple(each["suggested_local"])
                       for each in ask(wgprobe, result, arrays, sizes)]
            told = {shape: ask(wgprobe, result, arrays, sizes, "--local", words(shape))
                    for shape in shapes}

            arguments = ["buffer:float:n:100"] * arrays + ["uint:x", "uint:y", "uint:z"]
            swept = read_sweep(wgprobe.result(
                "sweep", write_source(wgprobe, device), "--kernel", kernel, "-d", device["id"],
                "--pad", "--skip-driver", "--quick", *repeated("--arg", arguments),
                *repeated("--local", sorted(map(words, {*shapes, *advised}))),
                *repeated("--global", list(map(words, sizes)))))

            for index, size in enumerate(sizes):
                times = {shape: time.value for shape, time in swept[size].shapes.items()}
                best = min(times, key=times.__getitem__)
                behind = {shape: time / times[best] - 1 for shape, time in times.items()}
                suggested_behind.append(behind[advised[index]])
                kept_behind += [behind[shape] for shape in shapes if told[shape][index]["keep"]]
                print(f"{kernel:10} {words(size):12} {words(advised[index]):9} "
                      f"{times[advised[index]]:8.1f}  {words(best):9} {times[best]:8.1f} "
                      f"{suggested_behind[-1]:+7.1%}", flush=True)

    for what, shares in ("the suggested launch", suggested_behind), ("one to keep", kept_behind):
        print(f"{what} within {BEHIND_THE_BEST:.0%} of the best at "
              f"{sum(share <= BEHIND_THE_BEST for share in shares)} of {len(shares)}; "
              f"worst {max(shares, default=0):+.1%}")
    print()
    return max(suggested_behind) <= BEHIND_THE_BEST
