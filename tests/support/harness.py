"""Runs the built wgprobe as a user would."""
import json
import lzma
import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WGPROBE_BUILD", SOURCE / "build")).resolve()
BINARY = BUILD / "wgprobe"
RESULTS = sorted(p for p in (SOURCE / "results").glob("*.json") if p.name != "schema.json")


def wgprobe(*arguments, status=0, env=None):
    """Checks the exit status. `env` adds to the environment."""
    done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, encoding="utf-8",
                          env={**os.environ, **(env or {})}, timeout=400, check=False)
    assert done.returncode == status, done.stderr
    return done


def refusal(*arguments, env=None):
    """The one line with which wgprobe refuses these arguments."""
    done = wgprobe(*arguments, status=2, env=env)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def load(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def save(document, path):
    Path(path).write_text(json.dumps(document), encoding="utf-8")
    return path


def unpacked(name):
    """Unpacks a result from tests/data into the test's folder, and gives its path."""
    packed = SOURCE / "tests/data" / f"{name}.json.xz"
    path = Path(packed.stem)
    if not path.exists():
        path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path


def released(name):
    """The same for a result that version 0.1 wrote."""
    return unpacked(f"released/{name}")


def only_result(folder="wgprobe-results"):
    (path,) = Path(folder).iterdir()
    return load(path)


def findings(document, probe):
    """A probe's findings, as name: value."""
    return {name: found["value"] for name, found in document["probes"][probe]["findings"].items()}


def rows(document, probe, series):
    """A series, as a list of column: value."""
    table = document["probes"][probe]["series"][series]
    return [dict(zip(table["columns"], row)) for row in table["rows"]]


def commands():
    """The names that the help lists."""
    listed = wgprobe("--help").stdout.split("Commands:")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+)", listed, re.MULTILINE)
