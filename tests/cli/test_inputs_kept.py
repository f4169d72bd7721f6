"""No command writes over one of its inputs, whatever the output is called."""
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import BINARY, load, refusal, released, save, wgprobe
from made_up import card, save_all

needs_gnuplot = pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")


@pytest.mark.parametrize("command", ["export", "report"])
@pytest.mark.parametrize("output", ["card", "./card", "folder/../card", "symbolic", "hard"])
def test_an_output_that_is_an_input_is_refused(command, output):
    save(card(), "card")
    os.mkdir("folder")
    os.symlink("card", "symbolic")
    os.link("card", "hard")
    assert f"{output}: it is one of the inputs" in refusal(command, "card", "-o", output)
    assert load("card") == load(output) == card()


def test_a_file_in_a_folder_is_an_input_too_even_if_it_is_damaged():
    save_all([card(0), card(1)], "round")
    Path("round/cut.json").write_text("{", encoding="utf-8")
    for name in ("001.json", "cut.json"):
        before = Path("round", name).read_bytes()
        os.symlink(f"round/{name}", f"{name}.csv")
        done = wgprobe("export", "round", "-o", f"{name}.csv", status=2)
        assert "one of the inputs" in done.stderr
        assert Path("round", name).read_bytes() == before


@needs_gnuplot
@pytest.mark.parametrize("ending", ["svg", "gp", "dat"])
def test_a_plot_does_not_replace_the_result_that_it_draws(ending):
    options = ["-f", "saturation-staircase", "-o", "."]
    name = Path(wgprobe("plot", released("h100-cuda"), *options).stdout.strip())
    result = shutil.copy(released("h100-cuda"), name.with_suffix(f".{ending}"))
    assert "one of the inputs" in refusal("plot", result, *options)
    assert load(result) == load(released("h100-cuda"))


def test_an_earlier_output_is_replaced_and_analyse_may_replace_its_input():
    save(card(), "card")
    Path("out.csv").write_text("old", encoding="utf-8")
    wgprobe("export", "card", "-o", "out.csv")
    assert Path("out.csv").read_text(encoding="utf-8").startswith("file,")

    wgprobe("analyse", "card", "-o", "card")
    assert load("card")["probes"] != card()["probes"]


@needs_gnuplot
def test_a_report_that_cannot_write_does_not_blame_gnuplot():
    done = subprocess.run([BINARY, "report", released("h100-cuda"), "-o", "page.html"],
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
                          capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 2
    assert "File too large" in done.stderr and "install" not in done.stderr
