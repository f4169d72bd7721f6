"""Sets the times and launches that `advise --bytes` gives beside those of copies and adds."""
import json
import random
import statistics
from pathlib import Path
from typing import NamedTuple

from launches import SOURCE, Json, Wgprobe, read_sweep, repeated

GROUP_SIZES = (8, 16, 32, 64, 96, 128, 192, 256, 384, 512, 768, 1024)
ITEMS_LOG2 = ((20, 22), (22, 24), (24, 25))  # a size is drawn from each range
TIME_TOLERANCE = 0.20
SHARE_WITHIN = 0.90
BEHIND_THE_BEST = 1.05


class Kernel(NamedTuple):
    operation: str
    element: str
    item_bytes: int


KERNELS = (Kernel("copy", "short", 4), Kernel("add", "short", 6), Kernel("copy", "float", 8),
           Kernel("add", "float", 12), Kernel("copy", "float2", 16), Kernel("add", "float2", 24),
           Kernel("copy", "float4", 32))


def time_launches(wgprobe: Wgprobe, device: Json, kernel: Kernel, sizes: list[int],
                  group_sizes: set[int]) -> dict[int, dict[int, float]]:
    """For each size, the time in groups of each size."""
    source = Path(wgprobe.scratch.name) / f"streams.{'cu' if device['backend'] == 'cuda' else 'cl'}"
    source.write_bytes(b"".join((SOURCE / part).read_bytes()
                                for part in ("backends/prelude.cl", "scripts/bench.d/streams.cl")))

    buffers = [f"buffer:{kernel.element}:n:100"] * (3 if kernel.operation == "add" else 2)
    swept = read_sweep(wgprobe.result(
        "sweep", source, "--kernel", f"{kernel.operation}_{kernel.element}", "-d", device["id"],
        "--pad", "--skip-driver", *repeated("--arg", [*buffers, "uint:n"]),
        *repeated("--local", list(map(str, sorted(group_sizes)))),
        *repeated("--global", list(map(str, sizes)))))
    return {size: {shape[0]: time.value for shape, time in swept[size,].shapes.items()}
            for size in sizes}


def ask(wgprobe: Wgprobe, result: Path, kernel: Kernel, size: int, group_size: int) -> Json:
    answer: Json = json.loads(wgprobe.output("advise", result, "--json", "--global", size,
                                             "--local", group_size,
                                             "--bytes", kernel.item_bytes))[0]
    if answer["given"]["time_us"] is None:
        raise SystemExit(f"advise gives no time. {answer['unknown']}")
    return answer


def check(wgprobe: Wgprobe, device: Json, result: Path, seed: int) -> bool:
    generator = random.Random(seed)
    legal = [size for size in GROUP_SIZES if size <= device["reported"]["max_group_size"]]
    errors, behind = [], []

    print("kernel           size  error in groups of " + ", ".join(map(str, legal))
          + "; the slowest suggestion against the best")
    for kernel in KERNELS:
        sizes = [int(2 ** generator.uniform(*bounds)) | 1 for bounds in ITEMS_LOG2]
        answers = {size: [ask(wgprobe, result, kernel, size, group) for group in legal]
                   for size in sizes}

        # Where the advice is to keep a launch, that launch is the suggestion.
        suggested = {size: {answer["suggested_local"][0] for answer in answers[size]}
                     for size in sizes}
        timed = time_launches(wgprobe, device, kernel, sizes, set(legal).union(*suggested.values()))

        for size, times in timed.items():
            row = [answer["given"]["time_us"] / times[group] - 1
                   for group, answer in zip(legal, answers[size])]
            slowest = max(suggested[size], key=times.__getitem__)
            errors += row
            behind.append(times[slowest] / min(times.values()))
            print(f"{kernel.operation:4} {kernel.element:6} {size:9} "
                  + "".join(f"{error:+5.0%}" for error in row)
                  + f" {slowest:5} {behind[-1] - 1:+6.1%}", flush=True)

    near = sum(abs(error) <= TIME_TOLERANCE for error in errors)
    good = sum(factor <= BEHIND_THE_BEST for factor in behind)
    print(f"time within {TIME_TOLERANCE:.0%} at {near} of {len(errors)}; median error "
          f"{statistics.median(map(abs, errors)):.1%}, worst {max(errors, key=abs):+.1%}\n"
          f"suggestions within {BEHIND_THE_BEST - 1:.0%} of the best at {good} of {len(behind)}; "
          f"worst {max(behind) - 1:+.1%}\n")
    return near >= SHARE_WITHIN * len(errors) and good == len(behind)
