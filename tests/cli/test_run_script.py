"""scripts/run, with the program that is built already."""
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, SOURCE


@pytest.fixture
def run_script():
    for folder in ("scripts", "build"):
        Path(folder).mkdir()
    shutil.copy(SOURCE / "scripts/run", "scripts")
    Path("build/wgprobe").symlink_to(BINARY)
    Path("scripts/setup.sh").write_text((SOURCE / "scripts/setup.sh").read_text()
                                        + "need() { :; }; need_to_build() { :; }\n"
                                        + "configure() { :; }; compile() { :; }\n")
    return lambda *options: subprocess.run(["scripts/run", *options], encoding="utf-8", check=False,
                                           stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_it_ends_with_the_summary_and_the_path_of_one_report(run_script, pocl):
    done = run_script("-d", pocl, "-p", "chain", "--quick", "--vocabulary=cuda", "-o", "my results")
    assert done.returncode == 0, done.stdout
    before, rest = done.stdout.split("\n\n", 1)
    assert len(before.splitlines()) <= 6 and ".svg" not in done.stdout
    assert "Kernel to kernel, in a stream" in rest
    assert rest.endswith("\n\nThe full report is ./wgprobe-plots/report.html\n")
    assert "Kernel to kernel" in Path("wgprobe-plots/report.html").read_text(encoding="utf-8")


def test_help_and_refusals_come_through(run_script):
    helped = run_script("--help")
    assert helped.returncode == 0 and "--probes" in helped.stdout
    refused = run_script("-p", "nothing")
    assert refused.returncode == 2 and "unknown probe" in refused.stdout
    assert not Path("wgprobe-plots").exists()
