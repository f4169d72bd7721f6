import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from drawn import AWKWARD, count, estimate, probe, result, saturation, svg_part
from harness import load, refusal, released, save, wgprobe


class Page(HTMLParser):
    """The tags with their attributes, and the pieces of text in order."""

    def __init__(self, *arguments):
        super().__init__()
        self.tags = []
        self.texts = []
        wgprobe("report", *arguments, "-o", "report.html")
        self.feed(Path("report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if data.strip() and self.lasttag != "style":
            self.texts.append(data.strip())

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.tags if attribute in attrs]


def test_a_real_device_makes_one_small_file_that_needs_no_network():
    path = released("h200-opencl")
    page = Page(path)
    assert "The device has 132 compute units." in page.texts
    assert not [text for text in page.texts if "{" in text or "gnuplot" in text]
    assert sum(tag == "h2" for tag, _ in page.tags) == len(load(path)["probes"]) + 1
    assert Path("report.html").stat().st_size < 3e6

    images = page.values("src")
    assert len(images) >= 20 and all(page.values("alt"))
    for image in images:
        svg = unquote(image.removeprefix("data:image/svg+xml,"))
        assert ElementTree.fromstring(svg).tag.endswith("svg")
        assert "prefers-color-scheme:dark" in svg
    assert {link[1:] for link in page.values("href") if link != "data:,"} == set(page.values("id"))


def test_the_key_findings_and_the_staircase_come_before_any_section():
    page = Page(result(saturation=saturation(2, reported=8),
                       residency=probe({"occupancy_misses": count(3),
                                        "subgroup_size": count(32, 32)}),
                       future=probe({"widgets": count(5, 6, unit="widgets")})))
    tags = [tag for tag, _ in page.tags]
    assert tags.index("dl") < tags.index("figure") < tags.index("h3") < tags.index("h2")
    section = tags[tags.index("h2"):]
    assert section.index("figure") < section.index("li") < section.index("details")

    texts = page.texts
    assert texts[texts.index("Compute units"):][:3] == ["Compute units", "2", "driver reports 8"]
    notes = texts[texts.index("Worth knowing") + 1:][:3]
    assert notes[0] == "Compute units: 2 measured, but the driver reports 8."
    assert "occupancy API" in notes[1] and " 3 " in notes[1]
    assert notes[2] == "widgets: 5 widgets measured, but the driver reports 6 widgets."


def test_unknown_unsettled_and_failed_things_are_reported_as_that():
    unsure = {**count(None, 8), "reason": "noise"}
    texts = Page(result(
        future=probe({"delay": estimate(1500)}, warning="the card was hot"),
        saturation=probe({"compute_units": unsure}, status="inconclusive", reason="noise"),
        chain=probe({}, status="failed", reason="the driver crashed"))).texts
    assert {"The finding delay is 1.50 ms.", "(!) Warning: the card was hot.",
            "The number of compute units is inconclusive: noise.",
            "The chain probe failed: the driver crashed."} <= set(texts)
    assert [text for text in texts if "not drawn for Card, OpenCL: no staircase" in text]


def test_a_finding_for_each_size_is_worded_with_its_size():
    gain = estimate(2.5, kind="ratio", unit="x", better="none")
    assert ("The gain from the best local size for a global size of 64x8 is 2.50×."
            in Page(result(sweep=probe({"gain_64x8": gain}))).texts)


def test_a_comparison_gives_values_verdicts_and_what_is_missing():
    texts = Page(result("a.json", saturation=saturation(), chain=probe({"graph": estimate(1)})),
                 result("b.json", label="far", saturation=saturation(7, step_us=100))).texts
    assert {"Card, OpenCL, host against Card, OpenCL, far",
            "B: Compute units: 7 measured, but the driver reports 8.",
            "B: The chain probe was not run.", "100 µs (slower, +100.0%)"} <= set(texts)


def test_a_comparison_marks_only_what_differs():
    wgprobe("report", result("a.json"), result("b.json", saturation=saturation(7)),
            result("c.json"), result("d.json", saturation=saturation(9)), "-o", "all.html")
    assert ('<td>Compute units</td>\n<td>8</td>\n<td class="warning">7</td>\n<td>8</td>\n'
            '<td class="strong">9</td>') in Path("all.html").read_text(encoding="utf-8")


def test_a_part_of_a_card_says_so():
    document = load(result(future=probe({})))
    document["device"]["part"] = {"units": 8, "of_units": 132}
    part = save(document, "part.json")
    sentence = "Measured on a part of the card: 8 of its 132 compute units."
    assert sentence in Page(part).texts and f"B: {sentence}" in Page("card.json", part).texts


def awkward_result():
    text = {"value": AWKWARD, "kind": "text", "unit": "", "better": "none"}
    return result(name=AWKWARD, label=AWKWARD, saturation=saturation(),
                  **{AWKWARD: probe({AWKWARD: text, "n": count(1, unit=AWKWARD)})})


def test_names_stay_text_in_html():
    page = Page(awkward_result(), "--vocabulary", "cuda")
    assert f"{AWKWARD}, OpenCL" in page.texts and AWKWARD in page.values("alt")[0]
    assert "The device has 8 SMs." in page.texts
    assert "script" not in {tag for tag, _ in page.tags}


def test_markdown_is_a_page_and_its_images_and_names_stay_text():
    wgprobe("report", awkward_result(), "-o", "site/my (card).md")
    page = Path("site/my (card).md").read_text(encoding="utf-8")
    assert "- **The device has 8 compute units.**" in page
    assert "<script" not in page and "[l](u)" not in page and not re.search(r"(?<!\\)`", page)

    links = [Path("site", unquote(link)) for link in re.findall(r"^!\[.*\]\((.*)\)$", page, re.M)]
    assert set(links) == set(Path("site/my (card)-figures").iterdir())
    assert svg_part(links[0], "title").startswith("8 compute units")


def test_the_order_of_keys_does_not_change_the_page():
    document = load(result()) | {"probes": {}}
    pages = []
    for reported in ({"clock_mhz": 1, "graphs": True}, {"graphs": True, "clock_mhz": 1}):
        document["device"]["reported"] = reported
        pages.append(Page(save(document, "card.json")).texts)
    assert pages[0] == pages[1] and {"graphs", "yes"} <= set(pages[0])


def test_a_missing_gnuplot_is_one_message_and_keeps_the_old_report():
    Path("old.html").write_text("old")
    assert "gnuplot" in refusal("report", result(), "-o", "old.html", env={"PATH": "/nowhere"})
    assert Path("old.html").read_text() == "old"


@pytest.mark.parametrize("arguments, cause", [
    ([], "needs --output"),
    (["-o", "card.json"], "such as report.html"),
    (["-o", "card.pdf"], "print it from a browser"),
    (["-o", "folder/"], "such as report.html"),
    (["-o", "card.json/report.html"], "cannot write"),
    (["-o", "card.json/report.md"], "cannot write"),
    (["-o", "report.html", "--theme", "dark"], "follows its reader's theme"),
    (["-o", "report.html", "--format", "pdf"], "markdown"),
])
def test_bad_input_is_refused(arguments, cause):
    assert cause in refusal("report", result(), *arguments)
    assert load("card.json")["format"] == "wgprobe-result"
