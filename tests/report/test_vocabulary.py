"""--vocabulary changes all of our terms, and nobody else's words."""
import re
from pathlib import Path

import pytest

from harness import SOURCE, load, released, save, wgprobe

THEIRS = "a queue work-group {queue} %s"
OPENCL_TERM = re.compile(r"(?i)\b(work-group|work-item|compute unit|sub-group|local memory|"
                         r"local size|global size|(?<!out-of-order )queue)s?\b")


def prose(text):
    return " ".join(text.split())


def named_result():
    document = load(SOURCE / "results/h200-cuda.json")
    document["host"]["label"] = THEIRS
    document["device"] |= {"name": THEIRS, "driver": THEIRS}
    document["probes"]["chain"] |= {"status": "failed", "reason": f"the compiler says: {THEIRS}"}
    document["probes"]["memory"]["parameters"]["warning"] = f"it ran beside {THEIRS}"
    return save(document, "named.json")


def report(path, *options):
    wgprobe("report", path, "-o", "page.md", "--vocabulary", "cuda", *options)
    return Path("page.md").read_text(encoding="utf-8").replace("\\", "")


def test_a_summary_and_advice_quote_names_reasons_and_warnings():
    summary = prose(wgprobe("show", "--summary", named_result(), "--vocabulary", "cuda").stdout)
    assert summary.startswith(f"{THEIRS} (cuda:0, sm_90) on {THEIRS}, driver {THEIRS}")
    assert f"the compiler says: {THEIRS}" in summary and f"it ran beside {THEIRS}" in summary
    assert " SMs " in summary

    for form in [], ["--json"]:
        advice = prose(wgprobe("advise", "named.json", "--global", 999, *form).stdout)
        assert f"it ran beside {THEIRS}" in advice and "132 SMs" in advice


def test_a_plot_keeps_the_title_and_the_device():
    wgprobe("plot", named_result(), "-o", ".", "-f", "dispatch-rate", "--vocabulary", "cuda",
            "--title", "My queue")
    svg = Path("dispatch-rate.svg").read_text(encoding="utf-8")
    assert "<title>My queue</title>" in svg and f"{THEIRS}, CUDA" in svg
    assert "Threads in a block" in svg


def test_a_report_keeps_the_names_in_a_released_sweep():
    document = load(released("sweep-pocl"))
    document["probes"]["sweep"]["findings"]["kernel"]["value"] = "queue"
    page = report(save(document, "sweep.json"), "--title", "The work-group")
    assert page.startswith("# The work-group\n")
    assert ": queue." in page and ": stream." not in page


@pytest.mark.parametrize("name", ["h200-cuda", "h200-opencl"])
def test_every_term_of_ours_is_marked(name):
    path = SOURCE / f"results/{name}.json"
    texts = [report(path), wgprobe("show", "--summary", path, "--vocabulary", "cuda").stdout,
             wgprobe("advise", path, "--global", 8191, "--vocabulary", "cuda").stdout]
    texts += [svg.read_text(encoding="utf-8") for svg in Path("page-figures").glob("*.svg")]

    quoted = ("unsupported: ", "clEnqueueNDRangeKernel", "concurrency-queues.svg")
    lines = [line for text in texts for line in text.splitlines()]
    assert len(texts) > 20
    assert not [line for line in lines
                if OPENCL_TERM.search(line) and not any(part in line for part in quoted)]
