"""Fixtures for the command-line tests, and their results as TAP for `meson test`."""
import json
import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))
from harness import SOURCE, wgprobe  # noqa: E402

GNUPLOT_6 = SOURCE / "build-gnuplot6" / "bin" / "gnuplot"
reported = []


def speak_tap(config):
    return not config.pluginmanager.has_plugin("terminalreporter")


def pytest_configure(config):
    """The terminal's plug-in would set this, and a failed comparison is explained by it."""
    if speak_tap(config):
        config.option.verbose = 0


def pytest_runtest_logreport(report):
    if report.when == "call" or not report.passed:
        reported.append(report)


def pytest_collectreport(report):
    if not report.passed:
        reported.append(report)


def pytest_unconfigure(config):
    if not speak_tap(config):
        return
    print(f"1..{len(reported)}")
    for number, report in enumerate(reported, 1):
        name = report.nodeid.split("::")[-1].replace("#", "")
        skip = f" # SKIP {report.longrepr[2]}" if report.skipped else ""
        print(f"{'not ok' if report.failed else 'ok'} {number} - {name}{skip}")
        if report.failed:
            print(report.longreprtext, file=sys.stderr)


@pytest.fixture(autouse=True)
def own_folder(tmp_path):
    """Each test runs in an empty folder."""
    before = os.getcwd()
    os.chdir(tmp_path)
    yield
    os.chdir(before)


@pytest.fixture(params=["installed", "6"])
def each_gnuplot(request, monkeypatch):
    """Runs a test with the gnuplot on PATH, and with the one that scripts/test fetches."""
    if request.param == "6":
        if not GNUPLOT_6.exists():
            pytest.skip("scripts/test has fetched no gnuplot 6")
        Path("bin").mkdir()
        Path("bin/gnuplot").symlink_to(GNUPLOT_6)
        monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    return request.param


@pytest.fixture(scope="session")
def pocl():
    """The id of PoCL's device. Skips the test where there is none."""
    for device in json.loads(wgprobe("list", "--json").stdout)["devices"]:
        if device["platform"] == "Portable Computing Language":
            return device["id"]
    pytest.skip("PoCL is not installed, or OpenCL is not built")


@pytest.fixture(scope="session")
def card():
    """The first CUDA device, as `list` gives it."""
    listed = json.loads(wgprobe("list", "--json").stdout)["devices"]
    cards = [device for device in listed if device["backend"] == "cuda"]
    if not cards:
        pytest.skip("there is no CUDA device")
    return cards[0]
