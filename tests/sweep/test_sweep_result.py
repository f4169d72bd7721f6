"""What is made of a sweep's series, given times that no run can be made to give."""
import shutil

import pytest

import drawn
from harness import findings, load, save, wgprobe

SIZES = ("dims global_x global_y driver_x driver_y driver_us driver_low_us driver_high_us "
         "overhead_us overhead_low_us overhead_high_us resident")
SHAPES = "size local_x local_y time_us low_us high_us finalist"


def timed(time_us, spread=0.005):
    return [time_us, time_us * (1 - spread), time_us * (1 + spread)]


def analysed(*sizes, path="sweep.json", units=8, resident=16, spread=0.005):
    """Each size is (rows of 64 items, the driver's time, the best time); a group is one row."""
    size_rows, shape_rows = [], []
    for index, (height, driver_us, best_us) in enumerate(sizes):
        size_rows.append([2, 64, height, 1, 1, *timed(driver_us, spread), 5, 5, 5, resident])
        shape_rows += [[index, 16, 1, *timed(best_us * 1.09, spread), 1],
                       [index, 64, 1, *timed(best_us, spread), 1],
                       [index, 32, 2, *timed(best_us * 1.015, spread), 1],
                       [index, 8, 1, *timed(best_us * 0.9), 0]]
    probe = drawn.probe({}, {"sizes": (SIZES, size_rows), "shapes": (SHAPES, shape_rows)},
                        kernel=drawn.AWKWARD, compute_units=units, sizes_asked=len(sizes))
    wgprobe("analyse", drawn.result(path, sweep=probe), "-o", path)
    return load(path)


def test_the_best_is_a_finalist_and_has_its_ties():
    document = analysed((160, 480, 160))
    found = findings(document, "sweep")
    assert (found["best_local_64x160"], found["gain_64x160"]) == ("64x1", 3)
    assert found["best_time_64x160"] == 1000 / 64
    assert document["probes"]["sweep"]["model"]["ties"] == {"64x160": ["32x2"]}


@pytest.mark.parametrize("size, cause", [
    ((32, 33, 32), "not the launch"),
    ((32, 96, 32), "the split"),
    ((17, 32, 32), "the tail"),
    ((17, 96, 32), "the split and the tail"),
    ((17, 96, 96), "the tail, in part"),
    ((32, 192, 192), "not the launch"),
    ((32, 400, 192), "the split"),
    ((32, 96, 0.1), "the split"),
    ((32, 0.2, 0.1), None),
])
def test_a_slow_size_is_explained(size, cause):
    found = findings(analysed(size, (160, 160, 160)), "sweep")
    assert (found[f"cause_64x{size[0]}"], found["cause_64x160"]) == (cause, "not the launch")


def test_no_cause_is_named_in_noise_or_without_waves():
    sizes = [(17, 32, 32), (160, 160, 160)]
    assert findings(analysed(*sizes, spread=0.4), "sweep")["cause_64x17"] is None
    assert findings(analysed(*sizes, units=None, resident=None), "sweep")["cause_64x17"] is None


def test_a_time_lost_in_the_overhead_is_no_finding():
    found = findings(analysed((32, 96, 0.1)), "sweep")
    assert (found["best_time_64x32"], found["gain_64x32"]) == (None, None)
    assert found["driver_time_64x32"] > 0


def explained(*sizes, **parameters):
    """Each size is (items, grid, time, time of empty groups); a wave is 16 groups of 64."""
    size_rows, shape_rows = [], []
    for index, (items, grid, time_us, dispatch_us) in enumerate(sizes):
        size_rows.append([1, items, 5, 5, 5, 16, 1000, dispatch_us, 8 * items])
        shape_rows.append([index, 64, grid, *timed(time_us), 1])
    probe = drawn.probe({}, {
        "sizes": ("dims global_x overhead_us overhead_low_us overhead_high_us resident "
                  "changed_words dispatch_us bytes", size_rows),
        "shapes": ("size local_x grid_x time_us low_us high_us finalist", shape_rows),
    }, compute_units=8, **parameters)
    wgprobe("analyse", drawn.result("sweep.json", sweep=probe), "-o", "sweep.json")
    return findings(load("sweep.json"), "sweep")


def test_grids_for_one_problem_are_judged_by_their_whole_time():
    found = explained((256, 256, 400, 1), (1024, 1024, 100, 1), (65536, 65536, 104, 1),
                      arguments_follow_size=False)
    assert [found[f"cause_{size}"] for size in (256, 1024, 65536)] == [
        "idle compute units", "not the launch", "not the launch"]


def test_waves_are_those_of_the_grid():
    found = explained((1 << 20, 256, 400, 1), (1 << 22, 1024, 400, 1), arguments_follow_size=True)
    assert (found["cause_1048576"], found["cause_4194304"]) == ("idle compute units",
                                                                "not the launch")


@pytest.mark.parametrize("dispatch_us, cause", [(95, "dispatch"), (60, "not the launch")])
def test_a_launch_as_slow_as_an_empty_one_is_bound_by_dispatch(dispatch_us, cause):
    found = explained((1000000, 1000000, 100, dispatch_us))
    assert (found["cause_1000000"], found["bandwidth_1000000"]) == (cause, 80)


@pytest.mark.parametrize("size, peak, cause", [
    ((1 << 20, 256, 100, 1), 2800, "idle compute units"),
    ((1 << 20, 1 << 20, 100, 1), 100, "memory bandwidth"),
    ((1 << 20, 1 << 20, 100, 1), 2800, "not the launch"),
    ((1 << 20, 9 * 64, 100, 1), 2800, "the tail"),
])
def test_one_size_is_judged_against_the_chip(size, peak, cause):
    assert explained(size, peak_gb_per_s=peak)["cause_1048576"] == cause


def test_a_launch_is_not_said_to_fill_a_device_whose_units_are_unknown():
    assert findings(analysed((8, 32, 32), units=None), "sweep")["cause_64x8"] == "few work-items"


def test_no_gain_is_claimed_over_cudas_hint():
    document = analysed((160, 480, 160))
    document["probes"]["sweep"]["parameters"]["chosen_by"] = "occupancy_api"
    wgprobe("analyse", save(document, "sweep.json"), "-o", "sweep.json")
    found = findings(load("sweep.json"), "sweep")
    assert (found["gain_64x160"], found["cause_64x160"]) == (None, "not the launch")


def test_compare_lines_up_the_same_sizes():
    analysed((32, 96, 32), (160, 160, 160), path="a.json")
    analysed((160, 160, 160), path="same.json")
    analysed((160, 320, 320), path="slower.json")
    wgprobe("compare", "same.json", "a.json", "--check")
    assert "best_time_64x160" in wgprobe("compare", "a.json", "slower.json", "--check",
                                         status=1).stdout


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")
@pytest.mark.parametrize("status", [{}, {"status": "failed", "reason": "it crashed later"}])
def test_plot_and_report_draw_it(status):
    document = analysed((32, 96, 32), (160, 160, 160))
    document["probes"]["sweep"] |= status
    save(document, "sweep.json")
    wgprobe("plot", "sweep.json", "-o", "plots")
    assert "work-groups within 10% of the best time have 8 to 64" in drawn.svg_part(
        "plots/sweep-shapes.svg", "title")
    for name in ("sizes", "map"):
        assert "At 64x32, local size 64x1 is 3× as fast" in drawn.svg_part(
            f"plots/sweep-{name}.svg", "title")

    wgprobe("report", "sweep.json", "-o", "page.html")
    with open("page.html", encoding="utf-8") as page:
        assert "local size 64x1 is 3× as fast" in page.read()
