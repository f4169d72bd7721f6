"""Over seeded kernels, faults and data: no faulty launch passes, and no sound one is called wrong.

WGPROBE_SWEEP_SEEDS=FIRST:END runs other seeds, and more of them."""
import array
import json
import os
import random
from pathlib import Path

import pytest

from harness import SOURCE, only_result, rows
from sweeps import shapes, sweep

FAMILIES = ["map", "stencil", "reduction", "scan", "rows", "tiles"]
SIZES = [4, 8, 16, 32, 64]
SEEDS = range(*map(int, os.environ.get("WGPROBE_SWEEP_SEEDS", "0:18").split(":")))


def values_of(chance, count):
    """Of one scale, with a huge first part, or over twelve orders of magnitude; some are signed."""
    scale = chance.choice([lambda _: 1, lambda i: 1e6 if i < count // 8 else 1e-2,
                           lambda _: 10 ** chance.uniform(-6, 6)])
    lowest = chance.choice([0, -1])
    return array.array("f", [chance.uniform(lowest, 1) * scale(i) for i in range(count)])


def problem_of(chance, family):
    """The number of items, and of columns in a row."""
    if family in ("scan", "rows"):
        width = chance.choice([192, 4096, 50240])
        return width * chance.choice([2, 3]), width
    if family == "tiles":
        return 128 * 128, 128
    return 64 * chance.choice([7, 300, 4000 if family == "reduction" else 1000]), 1


@pytest.mark.parametrize("seed", SEEDS)
def test_no_faulty_launch_passes_and_no_sound_one_is_called_wrong(seed):
    chance = random.Random(seed)
    family = FAMILIES[seed % len(FAMILIES)]
    trust = ["kernel", "launch", "nothing"][seed // len(FAMILIES) % 3]
    count, width = problem_of(chance, family)
    Path("in.raw").write_bytes(values_of(chance, count).tobytes())

    # Up to all but one of the launches may share the fault.
    trusted = chance.choice(SIZES)
    faulty = set(chance.sample([size for size in SIZES if size != trusted], chance.randrange(5)))
    struck = chance.choice([-1, count - 1, chance.randrange(count)])

    options = {"kernel": [f"--reference-kernel=plain_{family}"],
               "launch": [f"--reference={trusted}"],
               "nothing": []}[trust]
    if family in ("scan", "rows"):
        options.append(f"--grid=n/{width}*lx")
    output = "buffer:float:1:0" if family == "reduction" else "buffer:float:n"
    done = sweep(SOURCE / "tests/sweep/families.cl", family,
                 ["file:float:in.raw", output, "uint:n", f"uint:{width}", f"uint:{sum(faulty)}",
                  f"int:{struck}", "local:float:lx"],
                 f"--global={count}", *shapes(*SIZES), "--skip-driver", "--json", *options)

    (size,) = json.loads(done.stdout)["sizes"]
    wrong = {launch["local"][0] for launch in size["rejected"] if launch["verdict"] != "unproven"}
    timed = {row["local_x"] for row in rows(only_result(), "sweep", "shapes")}
    assert wrong <= faulty
    if trust == "nothing" and faulty:
        assert size["best"] is None
    else:
        assert size["best"] and timed == set(SIZES) - faulty
