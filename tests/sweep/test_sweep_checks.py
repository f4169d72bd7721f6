"""Wrong answers, strays, crashes and drivers' errors. Nothing here depends on a time."""
import json
from pathlib import Path

import pytest

from bad_drivers import LAUNCH
from harness import findings, only_result, rows
from sweeps import FLOATS, flowed, only_size, own_kernels, rejected, shapes, sweep


@pytest.mark.parametrize("steps, options, wrong_argument", [
    ((1e-5, 1e-11, 2e-4), [], None),
    ((1e-4, 0, 0), [], 1),
    ((0, 1e-9, 0), [], 2),
    ((0, 0, 1e-2), [], 3),
    ((1e-2, 1e-2, 1e-2), ["--tolerance=0.1"], None),
])
def test_floats_may_differ_by_the_tolerance_of_their_type(steps, options, wrong_argument):
    specs = [FLOATS, "buffer:double:n", "buffer:half:n",
             *[f"{name}:{step}" for name, step in zip(("float", "double", "float"), steps)]]
    size = only_size(own_kernels(), "drift", specs, "--global=64", "--reference=4", *shapes(4, 8),
                     "--skip-driver", *options)
    assert size["checked"] == "reference"
    assert [(launch["local"], launch["argument"]) for launch in size["rejected"]] == (
        [([8], wrong_argument)] if wrong_argument else [])


def test_an_unknown_kernel_is_answered_with_those_there_are():
    assert "misbehave, fixed" in sweep(own_kernels(), "nudges", [], "--global=4", status=2).stderr


def test_a_difference_past_the_stored_digits_is_called_so():
    specs = [FLOATS, "buffer:double:n", "buffer:half:n", "float:0", "double:1e-9", "float:0"]
    done = sweep(own_kernels(), "drift", specs, "--global=64", "--reference=4", *shapes(4, 8),
                 "--skip-driver")
    assert "is 3 as expected, but for later digits" in flowed(done.stdout)


def test_a_change_below_the_tolerance_must_still_be_made():
    size = only_size(own_kernels(), "nudge", [FLOATS], "--global=64", "--reference=4",
                     *shapes(4, 8, 16), "--skip-driver")
    assert rejected(size) == {"wrong_output": [[8]]}


@pytest.mark.parametrize("grid, items", [("n/4", 5), ("x / (1+1) / 2", 5), ("n/4*2", 10)])
def test_a_grid_that_shares_out_the_size_covers_its_end(grid, items):
    size = only_size(own_kernels(), "several_each", ["buffer:uint:n", "uint:n"], "--global=17",
                     f"--grid={grid}", *shapes(1), "--skip-driver", "--reference=1")
    assert size["best"]["grid"] == [items]


def test_a_macro_that_the_source_overrides_is_named():
    done = sweep(own_kernels(), "several_each", ["buffer:uint:n", "uint:n"], "--global=16",
                 "--tune=PER_ITEM=4", "--tune=PER=1", *shapes(1), "--skip-driver")
    assert done.stderr.count("of the source defines") == 1
    assert "#ifndef PER_ITEM" in done.stderr


def test_a_reference_that_does_not_repeat_itself_makes_no_launch_right_or_wrong():
    size = only_size(own_kernels(), "never_the_same", ["buffer:uint:n"], "--global=4",
                     "--reference=2")
    assert (size["best"], size["rejected"]) == (None, [])
    assert "from one run to the next" in size["conclusion"]


def test_outputs_that_follow_the_shape_are_timed_as_unverified():
    done = sweep(own_kernels(), "count_by_group", ["buffer:uint:n/ln:0"], "--global=16")
    found = findings(only_result(), "sweep")
    assert (found["checked_16"], found["wrong_16"]) == ("unverified", 0)
    assert "other values in the buffers" in found["caution_16"]
    assert len(rows(only_result(), "sweep", "shapes")) == 5
    assert ": unverified" in flowed(done.stdout.split("limits")[0])
    assert "At 16 there is no winner" in done.stdout and "--compare 1=sum" in flowed(done.stdout)


def test_a_drivers_choice_that_disagrees_leaves_no_winner():
    size = only_size(own_kernels(), "count_by_group", ["buffer:uint:n:0"], "--global=4096",
                     *shapes(1))
    assert (size["checked"], size["best"], len(size["sets"])) == ("unverified", None, 2)


@pytest.mark.parametrize("limit, checked", [(-1, "unverified"), (2, "agreement")])
def test_launches_that_write_only_nan_prove_nothing(limit, checked):
    size = only_size(own_kernels(), "root_below", [FLOATS, f"float:{limit}"], "--global=4")
    assert (size["checked"], size["wrong"]) == (checked, 0)


def test_a_launch_that_does_not_repeat_itself_is_told_from_that():
    sweep(own_kernels(), "never_the_same", ["buffer:uint:n"], "--global=4")
    assert "from one run to the next" in findings(only_result(), "sweep")["caution_4"]


@pytest.mark.parametrize("stray, verdict", [("n+1", "writes_past_end"),
                                            ("-1", "writes_before_start")])
def test_one_stray_byte_is_caught(stray, verdict):
    size = only_size(own_kernels(), "stray_byte", ["buffer:uchar:n+1", f"int:{stray}"],
                     "--global=12", "--skip-driver")
    assert rejected(size) == {verdict: [[4]]}
    assert (size["timed"], size["checked"]) == (5, "agreement")


@pytest.mark.parametrize("options", [[], ["--cold"]])
def test_every_launch_starts_from_the_input(options):
    size = only_size(own_kernels(), "needs_fresh_input", ["buffer:uint:n", "buffer:uint:n"],
                     "--global=256", *shapes(64), "--skip-driver", *options,
                     faults={"max_buffer": 1 << 20})
    assert (size["timed"], size["rejected"]) == (1, [])
    assert rows(only_result(), "sweep", "sizes")[0]["restored"] & 1


@pytest.mark.parametrize("crash, verdict", [(1, "crashed"), (0, "hung")])
def test_a_crash_or_hang_costs_that_launch_alone(crash, verdict):
    size = only_size(own_kernels(), "misbehave", ["buffer:uint:n", "uint:n", "uint:8",
                                                  f"uint:{crash}"],
                     "--global=16", *shapes(4, 8, 16), "--skip-driver", "--timeout",
                     120 if crash else 4)
    assert (rejected(size), size["timed"]) == ({verdict: [[8]]}, 2)
    assert findings(only_result(), "sweep")["failed_16"] == 1


def test_a_size_with_no_right_launch_ends_the_sweep_and_keeps_those_before():
    done = sweep(own_kernels(), "misbehave", ["buffer:uint:n", "uint:n", "uint:0", "uint:1"],
                 "--global=32", "--global=16", "--global=8", *shapes(4, 8), "--skip-driver",
                 status=1)
    document = only_result()
    assert "the kernel misbehave crashed at 16" in done.stderr
    assert "buffers are large enough" in done.stderr and "plot" not in done.stderr
    assert "1 of 3 sizes finished" in document["probes"]["sweep"]["reason"]
    found = findings(document, "sweep")
    assert (found["checked_8"], found["best_local_16"]) == ("agreement", None)


def test_a_reference_that_strays_is_refused():
    done = sweep(own_kernels(), "stray_byte", ["buffer:uchar:n", "int:n"], "--global=12",
                 "--reference=4", status=2)
    assert "reference at 12, in groups of 4: it writes past the end of argument 1" in done.stderr


def test_a_failed_build_costs_its_launches_and_where_leaves_others_unbuilt():
    Path("k.cl").write_text("""#if BLOCK == 4 || BLOCK == 1
#error not this one
#endif
__kernel void k(__global uint *out) { out[get_group_id(0) * BLOCK + get_local_id(0)] = 99; }
""")
    done = sweep("k.cl", "k", ["buffer:uint:n"], "--global=8", "--define=BLOCK=lx",
                 "--where=BLOCK>1",
                 "--json", faults=False)
    (size,) = json.loads(done.stdout)["sizes"]
    assert (rejected(size), size["timed"]) == ({"build_failed": [[4]]}, 2)
    assert "BLOCK=4" in done.stderr and "not this one" in done.stderr


def test_a_group_that_fails_late_is_a_refusal():
    size = only_size(own_kernels(), "stray_byte", ["buffer:uchar:n", "int:0"], "--global=512",
                     *shapes(64, 128, 512), "--skip-driver",
                     faults={"max_group": 256, "fails_late": 1})
    assert (size["timed"], size["rejected"]) == (2, [])


@pytest.mark.parametrize("code, cause", [(-4, "memory ran out"), (-59, "an error from the driver")])
def test_a_drivers_error_is_not_blamed_on_the_kernel(code, cause):
    done = sweep(own_kernels(), "fixed", ["buffer:uint:n"], "--global=8", status=1,
                 faults={"call": LAUNCH, "action": "fail-once", "kernel": "fixed", "status": code})
    assert cause in done.stderr and "the kernel fixed" not in done.stderr
