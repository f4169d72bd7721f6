"""Sets the times and launches that `advise --bytes` gives beside those of copies and adds."""
import json
import random
import statistics
from pathlib import Path
from typing import NamedTuple

from launches import SOURCE, Json, Wgprobe, read_sweep, repeated

GROUP_SIZES = (8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
ITEMS_LOG2 = ((21, 22), (22, 23.5), (23.5, 24.5))  # a size is drawn from each range
TIME_TOLERANCE = 0.20
SHARE_WITHIN = 0.90
BEHIND_THE_BEST = 0.05


class Kernel(NamedTuple):
    operation: str
    element: str
    item_bytes: int


KERNELS = (Kernel("copy", "short", 4), Kernel("add", "short", 6), Kernel("copy", "float", 8),
           Kernel("add", "float", 12), Kernel("copy", "float2", 16), Kernel("add", "float2", 24),
           Kernel("copy", "float4", 32))


def write_source(wgprobe: Wgprobe, device: Json) -> Path:
    source = Path(wgprobe.scratch.name) / f"streams.{'cu' if device['backend'] == 'cuda' else 'cl'}"
    source.write_bytes(b"".join((SOURCE / part).read_bytes()
                                for part in ("backends/prelude.cl", "scripts/bench.d/streams.cl")))
    return source


def time_launches(wgprobe: Wgprobe, device: Json, kernel: Kernel, sizes: list[int],
                  group_sizes: set[int]) -> dict[int, dict[int, float]]:
    """For each size, the time in groups of each size."""
    source = write_source(wgprobe, device)
    buffers = [f"buffer:{kernel.element}:n:100"] * (3 if kernel.operation == "add" else 2)
    swept = read_sweep(wgprobe.result(
        "sweep", source, "--kernel", f"{kernel.operation}_{kernel.element}", "-d", device["id"],
        "--pad", "--skip-driver", "--quick", *repeated("--arg", [*buffers, "uint:n"]),
        *repeated("--local", list(map(str, sorted(group_sizes)))),
        *repeated("--global", list(map(str, sizes)))))
    return {size: {shape[0]: time.value for shape, time in swept[size,].shapes.items()}
            for size in sizes}


def ask(wgprobe: Wgprobe, result: Path, kernel: Kernel, sizes: list[int],
        *more: object) -> dict[int, Json]:
    answers = json.loads(wgprobe.output("advise", result, "--json", "--bytes", kernel.item_bytes,
                                        *repeated("--global", list(map(str, sizes))), *more))
    for answer in answers:
        if not answer["suggested"] or answer["suggested"]["time_us"] is None:
            raise SystemExit(f"advise gives no time. {answer['unknown']}")
    return dict(zip(sizes, answers))


def count_near_the_best(what: str, behind: list[float]) -> int:
    near = sum(share <= BEHIND_THE_BEST for share in behind)
    print(f"{what} within {BEHIND_THE_BEST:.0%} of the best at {near} of {len(behind)}; "
          f"worst {max(behind, default=0):+.1%}")
    return near


def check(wgprobe: Wgprobe, device: Json, result: Path, seed: int) -> bool:
    generator = random.Random(seed)
    legal = [size for size in GROUP_SIZES if size <= device["reported"]["max_group_size"]]
    errors: list[float] = []
    suggested_behind: list[float] = []
    kept_behind: list[float] = []

    print(f"{'error by group size:':22}" + "".join(f"{group:5}" for group in legal)
          + " advised  behind")
    for kernel in KERNELS:
        sizes = [int(2 ** generator.uniform(*bounds)) | 1 for bounds in ITEMS_LOG2]
        suggested = {size: answer["suggested_local"][0]
                     for size, answer in ask(wgprobe, result, kernel, sizes).items()}
        told = {group: ask(wgprobe, result, kernel, sizes, "--local", group) for group in legal}
        timed = time_launches(wgprobe, device, kernel, sizes, {*legal, *suggested.values()})

        for size, times in timed.items():
            row = [told[group][size]["given"]["time_us"] / times[group] - 1 for group in legal]
            behind = {group: time / min(times.values()) - 1 for group, time in times.items()}
            errors += row
            suggested_behind.append(behind[suggested[size]])
            kept_behind += [behind[group] for group in legal if told[group][size]["keep"]]
            print(f"{kernel.operation:4} {kernel.element:6} {size:9} "
                  + "".join(f"{error:+5.0%}" for error in row)
                  + f" {suggested[size]:7} {suggested_behind[-1]:+7.1%}", flush=True)

    near = sum(abs(error) <= TIME_TOLERANCE for error in errors)
    print(f"time within {TIME_TOLERANCE:.0%} at {near} of {len(errors)}; median error "
          f"{statistics.median(map(abs, errors)):.1%}, worst {max(errors, key=abs):+.1%}")
    good = count_near_the_best("the suggested launch", suggested_behind)
    count_near_the_best("a launch that it says to keep", kept_behind)
    print()
    return near >= SHARE_WITHIN * len(errors) and good == len(suggested_behind)
