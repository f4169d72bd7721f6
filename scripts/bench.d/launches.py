"""What the `advice` and `sweep` parts share: running wgprobe, and reading a sweep's series."""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

Json = dict[str, Any]
Shape = tuple[int, ...]
SOURCE = Path(__file__).resolve().parents[2]


class Time(NamedTuple):
    value: float
    low: float
    high: float


class Swept(NamedTuple):
    """One global size of a sweep."""
    driver: Time | None
    shapes: dict[Shape, Time]
    best: Shape


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("build", type=Path, help="the build folder")
    made.add_argument("-d", "--device", action="append",
                      help="an id from `wgprobe list` (every GPU; with none, the CPU)")
    made.add_argument("--keep", type=Path, help="a folder in which to keep the results")
    return made


class Wgprobe:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.scratch = tempfile.TemporaryDirectory()

    def output(self, *arguments: object) -> str:
        command = [str(word) for word in (self.options.build / "wgprobe", *arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise SystemExit(f"`{' '.join(command[:3])}` failed:\n{done.stderr}")
        return done.stdout

    def result(self, *arguments: object) -> Path:
        """Runs a command that writes one result."""
        folder = self.options.keep or Path(self.scratch.name)
        before = set(folder.glob("*.json"))
        self.output(*arguments, "-o", folder)
        (path,) = set(folder.glob("*.json")) - before
        return path

    def devices(self) -> list[Json]:
        listed = json.loads(self.output("list", "--json"))["devices"]
        if self.options.device:
            chosen = [device for device in listed if device["id"] in self.options.device]
        else:
            chosen = [device for device in listed if device["type"] == "gpu"] or listed
        if not chosen:
            raise SystemExit("there is no such device; see `wgprobe list`")
        return chosen


def read_probe(path: Path, name: str) -> Json:
    probe: Json = json.loads(path.read_text(encoding="utf-8"))["probes"][name]
    return probe


def rows(probe: Json, name: str) -> list[Json]:
    series = probe["series"][name]
    return [dict(zip(series["columns"], row)) for row in series["rows"]]


def words(shape: Shape) -> str:
    return "x".join(map(str, shape))


def repeated(option: str, values: list[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def read_sweep(path: Path) -> dict[Shape, Swept]:
    probe = read_probe(path, "sweep")
    shapes = rows(probe, "shapes")
    swept = {}
    for index, size in enumerate(rows(probe, "sizes")):
        axes = "xyz"[:size["dims"]]
        whole = tuple(size[f"global_{axis}"] for axis in axes)
        driver = Time(size["driver_us"], size["driver_low_us"], size["driver_high_us"])
        times = {tuple(row[f"local_{axis}"] for axis in axes):
                 Time(row["time_us"], row["low_us"], row["high_us"])
                 for row in shapes if row["size"] == index and row["time_us"]}
        swept[whole] = Swept(driver if driver.value else None, times,
                             min(times, key=times.__getitem__))
    return swept
