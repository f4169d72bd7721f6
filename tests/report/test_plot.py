import random
import struct
import subprocess
from pathlib import Path

import pytest

from drawn import AWKWARD, count, probe, result, saturation, svg_part, svg_text_heights, svg_texts
from harness import RESULTS, SOURCE, load, refusal, released, save, wgprobe

STAIRS = Path("out/saturation-staircase.svg")
GPU = SOURCE / "results" / "h200-opencl.json"


def plot_stairs(*arguments):
    return wgprobe("plot", *arguments, "-o", "out", "--figure", "saturation-staircase")


def test_the_staircase_states_its_finding_and_marks_both_counts():
    assert plot_stairs(result(saturation=saturation(6, reported=24))).stdout == f"{STAIRS}\n"
    title = "The steps show 6 compute units, where the driver reports 24"
    assert svg_part(STAIRS, "title") == title
    assert f"Card, OpenCL: {title}" in svg_part(STAIRS, "desc")
    assert {title, "6", "The driver reports: 24", "Kernel time (µs)"} <= set(svg_texts(STAIRS))


def test_an_inconclusive_staircase_is_drawn_with_no_count():
    unsure = {**saturation(), "status": "inconclusive", "reason": "noise"}
    unsure["findings"] = {"compute_units": {**count(None, 8), "reason": "noise"}}
    plot_stairs(result(saturation=unsure))
    assert svg_part(STAIRS, "title") == "The steps give no sure count of compute units"
    assert "The driver reports: 8" in svg_texts(STAIRS)


def test_a_disturbed_run_says_so():
    disturbed = saturation()
    disturbed["parameters"]["warning"] = "the clock changed"
    plot_stairs(result(saturation=disturbed))
    assert "do not quote" in " ".join(svg_texts(STAIRS))


@pytest.mark.parametrize("change, why", [
    ({"status": "failed", "reason": "it crashed"}, "failed: it crashed"),
    ({"series": {}}, "no staircase was measured"),
    ({"method_version": 2}, "another version of the method"),
])
def test_a_result_that_cannot_be_drawn_is_named_and_the_rest_are_drawn(change, why):
    other = result("b.json", name="Other", saturation={**saturation(), **change})
    message = plot_stairs(result(), other).stderr
    assert "skipped saturation-staircase for Other, OpenCL" in message and why in message
    assert "Other" not in STAIRS.read_text()


def test_only_local_sizes_that_were_timed_as_slow_are_counted():
    sizes = [[size, size if size <= 4 or size % 2 == 0 else 1] for size in range(1, 21)]
    price = [[1001, 1, 300, 299, 301, 64, 100, 99, 101], [1002, 2, 101, 100, 102, 64, 100, 99, 101]]
    split = probe({}, {
        "sizes_1d": ("global local", sizes),
        "price": ("global local time_us low_us high_us padded_local padded_us padded_low_us "
                  "padded_high_us", price)})
    wgprobe("plot", result(split=split), "-o", ".")
    assert "a slow local size for 8 of the first 20" in svg_part("split-sizes.svg", "title")
    assert "in work-groups of 1 take 3 times" in svg_part("split-price.svg", "title")


def test_efficiency_comes_from_the_measured_times():
    wgprobe("plot", result(saturation=saturation(4)), "-o", ".", "-f", "saturation-efficiency")
    assert svg_part("saturation-efficiency.svg", "title").endswith("of 4, efficiency falls to 62%")


def test_two_cards_of_one_model_are_told_apart():
    plot_stairs(result("a.json", uuid="aaaaaaaa-0000-0000-0000-000000000000"),
                result("b.json", uuid="bbbbbbbb-0000-0000-0000-000000000000",
                       saturation=saturation(7)),
                result("c.json", label="far"))
    assert svg_part(STAIRS, "title").endswith(
        ": 8 on Card, host, card aaaaaaaa and Card, far; 7 on Card, host, card bbbbbbbb")
    assert {"Card, OpenCL, host, card aaaaaaaa: 8", "Card, OpenCL, host, card bbbbbbbb: 7",
            "Card, OpenCL, far: 8"} <= set(svg_texts(STAIRS))


def test_a_label_too_long_for_the_key_loses_its_middle():
    name = "Café " * 30
    plot_stairs(result("a.json", name=name), result("b.json", name=name, label="far"),
                "--size", "400")
    (label,) = [text for text in svg_texts(STAIRS) if text.endswith("OpenCL, far: 8")]
    assert label.startswith("Café Café") and "…" in label and len(label) < 50


def test_a_map_gets_a_file_for_each_result_under_a_tame_name():
    paths = [save({**load(GPU), "host": {"label": label}}, f"{number}.json")
             for number, label in enumerate(["../../a", "A"])]
    drawn = wgprobe("plot", *paths, "-o", "out", "-f", "split-example").stdout.split()
    assert drawn == ["out/split-example_nvidia-h200-opencl-a.svg",
                     "out/split-example_nvidia-h200-opencl-a_2.svg"]


def test_names_and_titles_stay_text(each_gnuplot):
    plot_stairs(result("a.json", name=AWKWARD), result("b.json"), "--size", "2400",
                "--title", AWKWARD + "\nsystem('touch ran')", "--vocabulary", "cuda")
    assert svg_part(STAIRS, "title") == AWKWARD + " system('touch ran')"
    assert {AWKWARD + " system('touch ran')", AWKWARD + ", OpenCL: 8"} <= set(svg_texts(STAIRS))

    subprocess.run(["gnuplot", "saturation-staircase.gp"], cwd="out", check=True)
    assert not list(Path().rglob("ran"))


def test_quotes_and_at_signs_before_digits_stay_text(each_gnuplot):
    title = "it's '1 \"2 \"@data @3 `4 \\5 \\001 \\n # \\"
    plot_stairs(result(), "--title", title)
    assert title in svg_texts(STAIRS)


def test_the_legend_lies_between_the_subtitle_and_the_graph(each_gnuplot):
    plot_stairs(result(saturation=saturation(reported=9)), "--size", "600")
    down = svg_text_heights(STAIRS)
    (subtitle,) = (text for text in down if text.startswith("Card, OpenCL"))
    assert down[subtitle] + 14 < down["The driver reports: 9"] < down["250"] - 14


def test_bars_keep_their_names_where_rows_are_left_out(each_gnuplot):
    wgprobe("plot", released("h100-cuda"), released("h100-opencl"), "-f", "chain-steps", "-o", ".")
    down = svg_text_heights("chain-steps.svg")
    assert "Dependent launch" not in down
    assert abs(down["Host waits for each"] - down["11.6 µs"]) < 14
    assert abs(down["In a graph"] - down["1.24 µs"]) < 14


def test_a_short_logarithmic_axis_has_logarithmic_ticks(each_gnuplot):
    wgprobe("plot", released("h100-cuda"), "-f", "chain-lengths", "-o", ".")
    ticks = set(svg_texts("chain-lengths.svg"))
    assert {"10", "30", "100", "300", "1000"} <= ticks and "500" not in ticks


def test_the_kept_script_draws_the_same_plot_on_its_own():
    plot_stairs(result(), "--format", "png")
    image = STAIRS.with_suffix(".png")
    drawn = image.read_bytes()
    image.unlink()
    subprocess.run(["gnuplot", "-d", "saturation-staircase.gp"], cwd="out", check=True)
    assert image.read_bytes() == drawn


def test_the_same_input_gives_the_same_bytes_wherever_it_lies():
    plot_stairs(result())
    Path(".gnuplot").write_text("set title 'mine'\n")
    wgprobe("plot", result("moved.json"), "-o", "<again", "-f", "saturation-staircase",
            env={"HOME": str(Path.cwd()), "LC_ALL": "de_DE.UTF-8", "GNUTERM": "dumb"})
    assert Path("<again", STAIRS.name).read_bytes() == STAIRS.read_bytes()


def test_an_author_sets_range_size_font_theme_and_words():
    plot_stairs(result(), "--x-range", "10:20", "--y-range", ":1000", "--size", "600x300",
                "--font-size", "11", "--theme", "dark", "--vocabulary", "cuda")
    svg = STAIRS.read_text()
    assert 'width="600" height="300"' in svg and 'font-size="11"' in svg
    assert 'fill="#15181d"' in svg and "work-group" not in svg.lower()
    texts = svg_texts(STAIRS)
    assert {"8 SMs: time steps up every 8 blocks", "Blocks launched", "12", "1000"} <= set(texts)
    assert "24" not in texts


def test_an_empty_title_leaves_the_heading_to_a_caption():
    plot_stairs(result(), "--title", "")
    assert "compute units" in svg_part(STAIRS, "title")
    assert "compute units" not in " ".join(svg_texts(STAIRS))


def test_a_range_from_zero_works_on_a_logarithmic_axis():
    wgprobe("plot", GPU, "-o", ".", "-f", "split-price", "--x-range", "0:40")
    assert {"0", "40"} <= set(svg_texts("split-price.svg"))


def test_png_and_pdf():
    plot_stairs(result(), "--format", "png", "--size", "500x300")
    assert struct.unpack(">II", STAIRS.with_suffix(".png").read_bytes()[16:24]) == (1000, 600)
    plot_stairs(result(), "--format", "pdf")
    pdf = STAIRS.with_suffix(".pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"%%EOF" in pdf


def test_the_list_names_all_figures_or_those_of_a_result():
    def names(*files):
        lines = wgprobe("plot", "--list", *files).stdout.splitlines()
        return [line.split()[0] for line in lines if not line.startswith(" ")]

    assert {"split-sizes", "split-map", "split-example", "saturation-throughput"} < set(names())
    assert names(result()) == ["saturation-staircase", "saturation-efficiency"]


def test_every_figure_of_the_stored_results_is_drawn_cleanly(each_gnuplot):
    done = wgprobe("plot", *RESULTS[::3 if each_gnuplot == "6" else 1], "-o", "out")
    assert "gnuplot" not in done.stderr
    assert str(STAIRS) in done.stdout.split()
    for path in done.stdout.split():
        words = " ".join([svg_part(path, "desc"), *svg_texts(path)]).lower().split()
        assert not {"nan", "-nan", "inf", "?"} & set(words), path


@pytest.mark.parametrize("seed", range(2))
def test_wild_numbers_are_drawn_or_skipped(seed):
    choose = random.Random(seed)
    document = load(SOURCE / "results" / ("h200-cuda.json", "h200-opencl.json")[seed])
    for measured in document["probes"].values():
        for series in measured["series"].values():
            for row in choose.sample(series["rows"], min(len(series["rows"]), 3)):
                row[choose.randrange(len(row))] = choose.choice([None, 0, -1, 1e17, -1e300, 1e-300])
    beside = [GPU] if seed == 1 else []
    done = wgprobe("plot", save(document, "wild.json"), *beside, "-o", "out")
    assert "was stopped" not in done.stderr
    assert all(svg_part(path, "title") for path in done.stdout.split())


def test_what_gnuplot_refuses_is_skipped_with_its_reason():
    done = wgprobe("plot", result(), "-o", "out", "-f", "saturation-staircase", "--x-range", ":0",
                   status=2)
    assert "skipped saturation-staircase: gnuplot failed: " in done.stderr
    assert "does the range hold" in done.stderr
    assert "/dev/stdin" not in done.stderr and "nothing was drawn" in done.stderr


def test_a_missing_gnuplot_is_one_message_and_leaves_nothing():
    assert "install gnuplot" in refusal("plot", result(), "-o", "out", env={"PATH": "/nowhere"})
    assert not Path("out").exists()


@pytest.mark.parametrize("arguments, cause", [
    (["card.json"], "with -o"),
    (["-o", "out"], "name the result files"),
    (["card.json", "-o", "card.json/out"], "cannot write in the folder"),
    (["card.json", "-o", "out", "-f", "stairs"], "--list"),
    (["card.json", "-o", "out", "-f", "split"], "nothing was drawn"),
    (["card.json", "-o", "out", "--format", "gif"], "svg"),
    (["card.json", "-o", "out", "--x-range", "5:1"], "LOW below HIGH"),
    (["card.json", "-o", "out", "--y-range", "0:1e999"], "--y-range"),
    (["card.json", "-o", "out", "--x-range", "7"], "--x-range"),
    (["card.json", "-o", "out", "--size", "10x10"], "--size"),
    (["card.json", "-o", "out", "--font-size", "0"], "--font-size"),
    (["card.json", "-o", "out", "--theme", "auto", "--format", "png"], "only an SVG"),
    (["card.json"] * 33 + ["-o", "out"], "more than the 32"),
])
def test_bad_input_is_refused(arguments, cause):
    result()
    assert cause in refusal("plot", *arguments)
