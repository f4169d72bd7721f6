"""A result that a later version wrote, with a probe and keys that this one does not know."""
from pathlib import Path

from harness import save, wgprobe
from made_up import card, count, probe, text, timing


def later_result(path, delay_us):
    document = card()
    document["tool"]["version"] = "99.0"
    document["probes"] = {"tensor": probe(engines=count(528), delay=timing(delay_us),
                                          layout=text("rows first"))}
    document["probes"]["tensor"]["series"] = {"delays": {"columns": ["n", "us"], "rows": [[1, 2]]}}
    document["probes"]["tensor"]["findings"]["delay"]["new_key"] = True
    return save(document, path)


def test_it_shows():
    shown = wgprobe("show", later_result("a.json", 40)).stdout
    assert all(words in shown for words in ("tensor", "528 groups", "40 us", "rows first"))


def test_it_compares():
    before = later_result("a.json", 40)
    wgprobe("compare", "--check", before, before)
    compared = wgprobe("compare", "--check", before, later_result("b.json", 80), status=1)
    assert "tensor.delay" in compared.stdout


def test_it_reports():
    wgprobe("report", later_result("a.json", 40), "-o", "report.md")
    page = Path("report.md").read_text(encoding="utf-8")
    assert all(words in page for words in ("tensor", "528 groups", "40 µs", "rows first"))
