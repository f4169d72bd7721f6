"""Several results in one figure, and in figures side by side."""
import re
from pathlib import Path

import pytest

from drawn import (AWKWARD, probe, result, saturation, svg_part, svg_text_heights, svg_texts,
                   two_gpus)
from harness import SOURCE, load, refusal, released, save, wgprobe

STAIRS = Path("saturation-staircase.svg")


def plot(figure, *arguments):
    return wgprobe("plot", *arguments, "-o", ".", "-f", figure).stdout.split()


def cards(*units):
    return [result(f"{place}.json", name=f"Card {place}", saturation=saturation(count, count))
            for place, count in enumerate(units)]


def numbers(path):
    return [float(text) for text in svg_texts(path) if re.fullmatch(r"[\d.]+", text)]


def test_only_maps_timelines_and_scatters_get_a_file_for_each_result():
    drawn = wgprobe("plot", *two_gpus(), "-o", ".").stdout.split()
    assert {name[2:].split("_")[0] for name in drawn if "_" in name} == {
        "placement-timeline", "placement-map", "placement-order", "topology-map",
        "topology-latency", "concurrency-timeline"}
    for path in (path for path in drawn if "_" not in path):
        assert any(text.startswith(("New GPU, CUDA", "B: ")) for text in svg_texts(path)), path


def test_each_curve_gets_a_panel_between_the_key_and_the_axis(each_gnuplot):
    assert plot("memory-groups", *two_gpus()) == ["./memory-groups.svg"]
    assert (svg_part("memory-groups.svg", "title")
            == "Peak read bandwidth: 3,000 GB/s on Old GPU; 4,350 GB/s on New GPU")

    down = svg_text_heights("memory-groups.svg")
    order = [svg_part("memory-groups.svg", "title"), "New GPU, CUDA: 4,350 GB/s",
             "Read", "Write", "Copy", "Work-groups, one on each compute unit"]
    assert all(down[upper] + 14 < down[lower] for upper, lower in zip(order, order[1:]))
    texts = svg_texts("memory-groups.svg")
    assert [texts.count(text) for text in (*order, "4000")] == [1] * len(order) + [3]


def test_a_curve_that_only_one_result_has_keeps_its_panel():
    plot("barrier-cost", released("h100-opencl"), released("h100-cuda"))
    assert {"Relaunch", "Atomics", "Cooperative"} <= set(svg_texts("barrier-cost.svg"))
    plot("barrier-cost", released("h100-opencl"), released("h200-opencl"))
    assert "Cooperative" not in svg_texts("barrier-cost.svg")


def test_an_author_s_range_holds_in_every_panel():
    plot("memory-groups", *two_gpus(), "--y-range", "0:10000")
    assert svg_texts("memory-groups.svg").count("10000") == 3


def test_the_title_or_else_the_subtitle_names_the_cards():
    plot(STAIRS.stem, *cards(8, 6, 8))
    assert svg_part(STAIRS, "title").endswith(": 8 on Card 0 and Card 2; 6 on Card 1")

    plot(STAIRS.stem, *cards(8, 8))
    assert any(text.startswith("Card 0 and Card 1 · ") for text in svg_texts(STAIRS))

    plot(STAIRS.stem, *cards(*range(100, 108)))
    assert svg_part(STAIRS, "title") == "Compute units, from the width of the steps"
    assert "Card 0, Card 1, Card 2 and others (8 results)" in " ".join(svg_texts(STAIRS))


def test_names_that_hold_commas_are_not_parted_by_commas():
    plot(STAIRS.stem, *cards(8, 8, 8, 6), *(f"--legend={name}, X" for name in "ABCD"))
    assert svg_part(STAIRS, "title").endswith(": 8 on A, X and B, X and C, X; 6 on D, X")


def test_names_that_differ_only_in_the_middle_stay_apart_in_a_title():
    names = [f"A long start, model {model}, and an ending that is long too" for model in "XY"]
    plot(STAIRS.stem, result("a.json", name=names[0]),
         result("b.json", name=names[1], saturation=saturation(6, 6)), "--size", "2000")
    words = " ".join(svg_texts(STAIRS)[:] + [svg_part(STAIRS, "title")])
    assert "model X" in words and "model Y" in words and "…" not in svg_part(STAIRS, "title")


def test_legends_replace_the_names_everywhere(each_gnuplot):
    plot(STAIRS.stem, *cards(8, 6), "--legend", "Before", "--legend", AWKWARD, "--size", "2400")
    assert ": 8 on Before; 6 on a`touch" in svg_part(STAIRS, "title")
    assert {"Before: 8", f"{AWKWARD}: 6"} <= set(svg_texts(STAIRS))
    assert "Card" not in STAIRS.read_text() and not Path("ran").exists()


def test_legends_name_files_and_a_report_s_columns():
    legends = ["--legend", "Old", "--legend", "New"]
    assert plot("placement-order", *two_gpus(), *legends) == ["./placement-order_old.svg",
                                                              "./placement-order_new.svg"]
    wgprobe("report", *cards(8, 6), *legends, "-o", "page.md")
    page = Path("page.md").read_text(encoding="utf-8")
    assert page.startswith("# Old against New") and "B: New" in page


@pytest.mark.parametrize("legends, cause", [
    (["a"], "2 results and 1 --legend"),
    (["a", "b", "c"], "2 results and 3 --legend"),
    (["a", " "], "not empty"),
    (["a", "a "], "given twice"),
])
def test_legends_must_match_the_results(legends, cause):
    options = [f"--legend={text}" for text in legends]
    assert cause in refusal("plot", *cards(8, 6), "-o", "out", *options)
    assert cause in refusal("report", *cards(8, 6), "-o", "page.html", *options)


def timeline(path, last_us):
    rows = [[group, 10 + group, last_us * group / 3, last_us + 1] for group in range(4)]
    series = {"timeline": ("start_ticket end_ticket start_us end_us", rows)}
    return result(path, name=path, placement=probe({}, series))


def test_files_of_one_figure_share_their_axes_unless_one_would_be_unreadable():
    near = plot("placement-order", timeline("a", 100), timeline("b", 500))
    assert numbers(near[0]) == numbers(near[1]) and max(numbers(near[0])) == 500
    assert "same scale" not in Path(near[0]).read_text(encoding="utf-8")

    far = plot("placement-order", timeline("a", 20), timeline("b", 500), timeline("c", 100))
    assert [max(numbers(path)) for path in far] == [20, 500, 500]
    assert all("not on the same scale" in " ".join(svg_texts(path)) for path in far)


def test_heat_maps_share_their_colours():
    usual, other = two_gpus()
    slower = load(other)
    for series in slower["probes"]["topology"]["series"].values():
        scaled = [name.startswith("line") and name != "line" or "cycles" in name
                  for name in series["columns"]]
        series["rows"] = [[2 * cell if scale else cell for cell, scale in zip(row, scaled)]
                          for row in series["rows"]]
    first, second = plot("topology-latency", usual, save(slower, "slower.json"))
    assert numbers(first) == numbers(second) and max(numbers(first)) >= 1000


def test_overlaid_registers_have_the_axis_that_the_title_speaks_of():
    path = "residency-registers.svg"
    plot("residency-registers", released("h100-cuda"), released("h200-cuda"))
    assert "144 registers" in svg_part(path, "title") and max(numbers(path)) >= 144
    assert "Registers per work-item" in svg_texts(path)

    plot("residency-registers", released("h100-cuda"), released("pocl-2-cores"))
    assert "registers" not in svg_part(path, "title")
    assert "Live 32-bit values per work-item" in svg_texts(path)


def test_what_is_left_out_takes_one_line_unless_reasons_are_asked_for():
    other = result("b.json", name="Other", saturation={**saturation(), "method_version": 2})
    (line,) = wgprobe("plot", result(), other, "-o", ".").stderr.splitlines()
    assert line == ("wgprobe: left out saturation-throughput, saturation-items, "
                    "saturation-kernels, saturation-peak, saturation-types, and some results from "
                    "saturation-staircase, saturation-efficiency; --verbose says why")
    assert "results of another method are left out" in " ".join(svg_texts(STAIRS))

    reasons = wgprobe("plot", result(), "-o", ".", "--verbose").stderr
    assert "skipped saturation-peak for Card, OpenCL: the peak rate was not measured" in reasons


def swept(path, launches):
    """A stored sweep, with these launches in place of its own: local size, macros and time."""
    document = load(SOURCE / "results/launches/h200-transpose.json")
    sweep = document["probes"]["sweep"]
    table = sweep["series"]["shapes"]
    macros = sorted({texts for _, texts, _ in launches})
    model = dict(zip(table["columns"], table["rows"][0]))
    table["rows"] = [list({**model, "local_x": x, "local_y": y, "macros": macros.index(texts),
                           "time_us": time, "low_us": time - 0.1, "high_us": time + 0.1,
                           "finalist": 1}.values()) for (x, y), texts, time in launches]
    sweep["parameters"]["macros"] = macros
    document["host"]["label"] = path
    return save(document, path)


def test_the_map_of_a_sweep_marks_its_winner_and_shares_its_axes():
    small = swept("a", [((8, 2), "", 90), ((8, 4), "", 80), ((16, 2), "", 70)])
    large = swept("b", [((8, 2), "", 90), ((8, 64), "", 60), ((128, 2), "", 70)])
    first, second = plot("sweep-map", small, large)
    assert {"The fastest: 16x2", "128", "64"} <= set(svg_texts(first))
    assert {"The fastest: 8x64", "16", "4"} <= set(svg_texts(second))

    plot("sweep-shapes", small, large, "--legend", "a", "--legend", "b")
    assert "16x2 for 4096x4096 on a; 8x64" in svg_part("sweep-shapes.svg", "title")


def test_a_sweep_s_curves_tell_the_macros_that_the_axis_does_not(each_gnuplot):
    launches = [((tile, tile), f"TILE={tile} ROWS={rows}", 1000 / tile + 10 * rows)
                for tile in (8, 16) for rows in range(1, 10)]
    plot("sweep-shapes", swept("a", launches))
    texts = svg_texts("sweep-shapes.svg")
    assert [text for text in texts if text.startswith("ROWS")] == [
        f"ROWS={rows}" for rows in range(1, 8)]
    assert {"Other macros", "16x16 with TILE=16 ROWS=1"} <= set(texts)
