"""Sets the resident groups that `advise --registers` gives beside CUDA's occupancy API."""
import json
from pathlib import Path

from bare import bare_program, output_of
from launches import Json, Wgprobe


def resident(wgprobe: Wgprobe, result: Path, registers: int, size: int, shared: int) -> int | None:
    (answer,) = json.loads(wgprobe.output(
        "advise", result, "--json", "--global", 1 << 20, "--local", size,
        "--registers", registers, "--local-memory", shared))
    groups: int | None = answer["given"]["resident_groups"]
    return groups


def check(wgprobe: Wgprobe, device: Json, result: Path, _seed: int) -> bool:
    if device["backend"] != "cuda":
        return True

    bare = bare_program(wgprobe.options.build, "bare-occupancy")
    name, *lines = output_of([bare, device["id"].split(":")[1]]).splitlines()
    if name != device["name"]:
        raise SystemExit(f"{bare.name} ran on {name}, not on {device['name']}")

    equal = 0
    for line in lines:
        registers, size, shared, groups = map(int, line.split())
        told = resident(wgprobe, result, registers, size, shared)
        equal += told == groups
        if told != groups:
            print(f"{registers} registers, groups of {size}, {shared} bytes: "
                  f"told {told}, but the API gives {groups}")

    print(f"resident groups equal to the occupancy API's at {equal} of {len(lines)}\n")
    return equal == len(lines)
