"""The figure key-ratios, which shows only what is sure as a fact."""
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from drawn import (SVG, count, estimate, probe, result, svg_part, svg_text_heights, svg_texts,
                   two_gpus)
from harness import load, save, wgprobe

RATIOS = Path("key-ratios.svg")


def rate(gbps):
    return estimate(gbps, "rate", "GB/s", "higher")


def card(name, finding=rate(1000), version=1, **state):
    memory = {**probe({"read_bandwidth": finding}, **state), "method_version": version}
    return result(f"{name}.json", name=name, memory=memory)


def plot(*arguments, status=0):
    return wgprobe("plot", *arguments, "-o", ".", "-f", RATIOS.stem, status=status)


def ratios():
    return [text for text in svg_texts(RATIOS) if re.fullmatch(r"[\d.,]+×\??", text)]


def bold_ratios():
    return ["".join(group.itertext()).strip() for group in ElementTree.parse(RATIOS).iter(SVG + "g")
            if group.find(SVG + "text") is not None
            and "bold" in ElementTree.tostring(group, encoding="unicode").lower()
            and "".join(group.itertext()).strip().endswith("×")]


def test_one_difference_stands_out_among_all_key_findings(each_gnuplot):
    plot(*two_gpus())
    assert svg_part(RATIOS, "title") == "Memory read bandwidth: New GPU has 1.45× that of Old GPU"
    assert bold_ratios() == ["1.45×"] and len(ratios()) >= 15
    assert "Memory read bandwidth 4,350 GB/s (1.45×)" in svg_part(RATIOS, "desc")

    down = svg_text_heights(RATIOS)
    assert down["Memory read bandwidth"] < down["3,000 GB/s"] < down["4,350 GB/s"] == down["1.45×"]
    assert down["B: New GPU, CUDA"] + 14 < down["Peak rates (higher is better)"]


@pytest.mark.parametrize("other, why", [
    ({"finding": rate(1500), "version": 2}, "1,500 GB/s, other method"),
    ({"finding": rate(100), "version": 2}, "100 GB/s, other method"),
    ({"finding": {**rate(1500), "unit": "MB/s"}}, "1,500 MB/s, other method"),
    ({"finding": {**rate(1), "value": None, "low": None, "high": None, "reason": "noise"}},
     "inconclusive"),
    ({"finding": rate(1500), "status": "inconclusive", "reason": "noise"}, "probe inconclusive"),
    ({"finding": rate(1500), "status": "failed", "reason": "it crashed"}, "probe failed"),
])
def test_what_cannot_be_compared_gets_no_ratio(other, why):
    plot(card("Old"), card("New", **other))
    assert why in svg_texts(RATIOS) and not ratios()
    assert svg_part(RATIOS, "title") == "No key finding has a sure ratio between Old and New"

    plot(card("New", **other), card("Old"))
    assert not ratios() and "×" not in svg_part(RATIOS, "desc")


@pytest.mark.parametrize("doubtful", [
    {"finding": {**rate(1000), "low": 500, "high": 1500}},
    {"warning": "the clock changed"},
])
def test_a_noisy_or_disturbed_ratio_is_marked_and_makes_no_title(doubtful):
    for pair, ratio in ([(card("Old", **doubtful), card("New", rate(1080))), "1.08×?"],
                        [("New.json", "Old.json"), "0.93×?"]):
        plot(*pair)
        assert ratios() == [ratio] and not bold_ratios()
        assert "×" not in svg_part(RATIOS, "title")
        assert any(text.startswith("? Not sure") for text in svg_texts(RATIOS))


def test_a_card_under_mps_gives_no_sure_ratio():
    shared = load(card("New", rate(500)))
    shared["device"]["mps"] = True
    plot(card("Old"), save(shared, "New.json"))
    assert ratios() == ["0.50×?"]


def test_a_count_of_hardware_compares_across_methods():
    later = {**probe({"compute_units": count(6)}), "method_version": 2}
    plot(result("a.json", name="Old"), result("b.json", name="New", saturation=later))
    assert svg_part(RATIOS, "title") == "Compute units: New has 0.75× that of Old"


def test_what_the_host_paces_is_not_put_down_to_the_card():
    plot(*(result(name, name=name, chain=probe({"round_trip": estimate(time_us)}))
           for name, time_us in (("Old", 10), ("New", 30))))
    assert {"Launch and synchronise *", "3.00×"} <= set(svg_texts(RATIOS))
    assert svg_part(RATIOS, "title").startswith("Only what the host paces")


def test_equal_cards_say_so():
    plot(card("Old"), card("New", rate(1010)))
    assert ratios() == ["1.01×"] and not bold_ratios()
    assert svg_part(RATIOS, "title") == "No key finding is seen to differ between Old and New"


def test_a_difference_that_a_check_allows_is_still_shown():
    plot(*(result(name, name=name, transfer=probe({"upload_bandwidth": rate(gbps)}))
           for name, gbps in (("Old", 55), ("New", 46))))
    assert svg_part(RATIOS, "title") == "Upload from the host: New has 0.84× that of Old"


def test_cards_are_not_called_equal_while_a_ratio_is_unknown():
    old, new = two_gpus()
    later = load(new)
    later["probes"]["memory"]["method_version"] += 1
    plot(old, save(later, new))
    assert "1.00×" in ratios() and not bold_ratios()
    assert svg_part(RATIOS, "title").startswith("Some key findings have no sure ratio")


def test_eight_results_fit_and_nine_are_refused_with_the_reason(each_gnuplot):
    cards = [card(f"Card{place}", rate(1000 * 4 ** (place - 3) if place else 1000))
             for place in range(9)]
    plot(*cards[:8], "--size", "400")
    assert ratios() == ["0.062×", "0.25×", "1.00×", "4.00×", "16×", "64×", "256×"]
    assert svg_part(RATIOS, "title") == "Memory read bandwidth: Card7 has 256× that of Card0"
    assert "9 results: it takes from 2 to 8" in plot(*cards, status=2).stderr
    assert "1 result: it takes from 2 to 8" in plot(cards[0], status=2).stderr


def test_the_ratios_open_a_report_on_several_devices():
    cards = [card("Old"), card("New", rate(1500)), card("Other")]
    wgprobe("report", *cards, "-o", "page.md")
    title, figure = Path("page.md").read_text(encoding="utf-8").split("\n\n")[:2]
    assert title == "# Old, New and Other side by side"
    assert figure.endswith("New has 1.50× that of Old](page-figures/key-ratios.svg)")

    wgprobe("report", *cards, "-o", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.index("1,500 GB/s (1.50×)") < page.index("<table>")

    wgprobe("report", *cards * 3, "-o", "page.md")
    assert "not drawn for 9 results" in Path("page.md").read_text(encoding="utf-8")
