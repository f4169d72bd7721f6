"""Runs one probe on a real driver. The machine may be busy, so tests of it assert no time."""
import tempfile
from pathlib import Path

import jsonschema

from harness import SOURCE, findings, load, only_result, save, wgprobe

# Other load can leave a count unsettled, but not in this many runs in a row.
ATTEMPTS = 8


def run_probe(device, probe, *arguments, settle=(), env=None):
    """A quick run's result, checked against the schema and against `analyse`. The run is repeated
    until each finding in `settle` has a value."""
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder:
            wgprobe("run", "-d", device, "-p", probe, "--quick", "-o", folder, *arguments, env=env)
            result = only_result(folder)
            jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))

            copy = save(result, Path(folder) / "copy.json")
            wgprobe("analyse", copy, "-o", copy)
            assert load(copy)["probes"] == result["probes"]

        if all(findings(result, probe)[name] is not None for name in settle):
            return result
    raise AssertionError(f"never settled: {result['probes'][probe]['findings']}")


def reason(result, probe, finding):
    return result["probes"][probe]["findings"][finding]["reason"]


def figures(result):
    """The names of the figures that `plot` draws without a complaint."""
    done = wgprobe("plot", save(result, "plotted.json"), "-o", "plots")
    assert "gnuplot" not in done.stderr
    return {Path(path).stem for path in done.stdout.split()}
