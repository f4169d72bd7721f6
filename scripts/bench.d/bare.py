"""Sets a finding beside a bare program that shares no code with wgprobe, run in turn with it."""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TOLERANCE = 0.10


class NoValue(Exception):
    """The device lacks what the finding needs, or is a CPU that did not settle it."""


@dataclass
class Yardstick:
    """`measure` gets the probe's result and a function that runs the bare program with arguments
    after the device's index, and gives the bare value of the finding."""
    probe: str
    finding: str
    measure: Callable[[Json, Callable[..., float]], float]
    program: str = "bare"
    backends: tuple[str, ...] = ("cuda", "opencl")


def output_of(command: list[Any], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False,
                          env={**os.environ, **(environment or {})})
    if done.returncode != 0:
        raise SystemExit(f"{command[0]} failed: {done.stderr.strip() or done.stdout.strip()}")
    return done.stdout


def bare_program(build: Path, name: str) -> Path:
    """A folder of binaries that were built elsewhere has no build.ninja, and is taken as it is."""
    target = f"scripts/bare/{name}"
    if (build / "build.ninja").exists():
        output_of(["ninja", "-C", build, target])
    if not (build / target).exists():
        raise SystemExit(f"there is no {build / target}; build that target with ninja")
    return build / target


def run_both(build: Path, bare: Path, device: Json, yardstick: Yardstick) -> tuple[float, float]:
    """wgprobe's value and the bare program's, which gets the settings that wgprobe ran with."""
    with tempfile.TemporaryDirectory() as folder:
        output_of([build / "wgprobe", "run", "-d", device["id"], "-p", yardstick.probe,
                   "-o", folder])
        (path,) = Path(folder).iterdir()
        result = json.loads(path.read_text(encoding="utf-8"))

    def run_bare(*arguments: int) -> float:
        command = [bare, device["id"].split(":")[1], *map(str, arguments)]
        value, name = output_of(command, result["host"]["environment"]).split(maxsplit=1)
        if name.strip() != device["name"]:
            raise SystemExit(f"{bare.name} ran on {name.strip()}, not on {device['name']}")
        return float(value)

    probe = result["probes"][yardstick.probe]
    finding = probe["findings"][yardstick.finding]
    if finding["value"] is None:
        if finding["reason"].startswith("unsupported") or device["type"] != "gpu":
            raise NoValue(finding["reason"])
        raise SystemExit(f"{yardstick.finding} is not settled: {finding['reason']}")
    return finding["value"], yardstick.measure(probe, run_bare)


def spread(values: tuple[float, ...]) -> str:
    return f"{statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def compare(build: Path, device: Json, runs: int, yardstick: Yardstick) -> bool:
    bare = bare_program(build, f"{yardstick.program}-{device['backend']}")
    try:
        pairs = [run_both(build, bare, device, yardstick) for _ in range(runs)]
    except NoValue as reason:
        print(f"{device['name']} ({device['id']}), {yardstick.finding}: {reason}")
        return True
    ours, theirs = zip(*pairs)
    difference = statistics.median(ours) / statistics.median(theirs) - 1
    close = sum(abs(one / other - 1) <= TOLERANCE for one, other in pairs)

    print(f"{device['name']} ({device['id']}), median and range of {runs} runs")
    print(f"  {yardstick.finding:13} {spread(ours)}")
    print(f"  bare program  {spread(theirs)}")
    print(f"  difference    {difference:+.1%}; within {TOLERANCE:.0%} in {close} of {runs} runs",
          flush=True)

    # A CPU driver's times follow the system's scheduler, which no run repeats.
    return abs(difference) <= TOLERANCE or device["type"] != "gpu"


def main(description: str | None, *yardsticks: Yardstick) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("-d", "--device", action="append",
                        help="an id from `wgprobe list` (every GPU; with none, every device)")
    parser.add_argument("--runs", type=int, default=10, help="of each program (10)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")

    build = arguments.build.resolve()
    devices = json.loads(output_of([build / "wgprobe", "list", "--json"]))["devices"]
    if arguments.device:
        devices = [device for device in devices if device["id"] in arguments.device]
    else:
        devices = [device for device in devices if device["type"] == "gpu"] or devices
    if not devices:
        parser.error("there is no such device; see `wgprobe list`")

    passed = [compare(build, device, arguments.runs, yardstick) for device in devices
              for yardstick in yardsticks if device["backend"] in yardstick.backends]
    if not passed:
        print("The bare program runs on none of these devices.")
    return 0 if all(passed) else 1
