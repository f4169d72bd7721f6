"""Kernels of the kinds that a check by rules of thumb gets wrong."""
import json
from pathlib import Path

import pytest

from harness import findings, only_result, rows
from sweeps import CASES, FLOATS, flowed, only_size, own_kernels, rejected, shapes, sweep

UNIT_ROWS = [CASES / "wrong_majority.cl", "unit_rows",
             ["buffer:float:n*256"] * 2 + ["uint:256", "local:float:lx"], "--global=64",
             "--grid=x*lx", *shapes(16, 32, 64, 128, 256)]
PARTIAL = [CASES / "partial_sums.cl", "partial", [FLOATS, FLOATS, "uint:n", "local:float:lx"],
           "--global=100000", "--pad", *shapes(32, 96, 128, 160, 256), "--skip-driver"]
SQUARES = [CASES / "float_sum.cl", "squares", [FLOATS, "buffer:float:1:0", "local:float:ln"],
           "--global=1048576", "--skip-driver"]


def timed_sizes():
    return sorted({row["local_x"] for row in rows(only_result(), "sweep", "shapes")})


def rejected_macros(size):
    return {launch["parameters"]: launch["verdict"] for launch in size["rejected"]}


def test_a_majority_is_no_evidence():
    done = sweep(*UNIT_ROWS)
    assert "there is no winner" in done.stdout and "--reference" in done.stdout
    assert "output 2" in done.stdout and "clEnqueue" not in done.stdout
    found = findings(only_result(), "sweep")
    assert (found["best_local_64"], found["checked_64"], found["wrong_64"]) == (None, "unverified",
                                                                                0)


def test_without_a_winner_each_set_has_its_launches_and_times():
    size = only_size(*UNIT_ROWS)
    assert size["best"] is None
    assert [16, 32] in [sorted(launch["local"][0] for launch in one) for one in size["sets"]]
    assert all(one[0]["time_us"]["value"] > 0 for one in size["sets"] if one[0]["time_us"])


@pytest.mark.parametrize("reference", ["--reference=32", "--reference-kernel=plain"])
def test_a_reference_settles_it(reference):
    size = only_size(*UNIT_ROWS, reference)
    assert (timed_sizes(), sorted(rejected(size)["wrong_output"])) == ([16, 32],
                                                                       [[64], [128], [256]])


def test_partial_sums_are_compared_by_their_total():
    size = only_size(*PARTIAL, "--reference=256", "--compare=2=sum")
    assert (timed_sizes(), sorted(rejected(size)["wrong_output"])) == ([32, 128, 256],
                                                                       [[96], [160]])


@pytest.mark.parametrize("way, words", [("sum", "the sum of argument 2"),
                                        ("sorted", ", once sorted, is")])
def test_a_difference_is_named_as_it_was_compared(way, words):
    assert words in flowed(sweep(*PARTIAL, "--reference=256", f"--compare=2={way}").stdout)


def test_partial_sums_have_no_winner_but_a_hint():
    size = only_size(*PARTIAL)
    assert (size["best"], size["hint"]) == (None, "--compare 2=sum")


def test_a_launch_that_would_agree_by_its_sum_is_not_called_wrong():
    size = only_size(*PARTIAL, "--reference=256")
    assert (sorted(rejected(size)["unproven"]), size["hint"]) == ([[32], [128]], "--compare 2=sum")


@pytest.mark.parametrize("options, hint, timed", [
    ([], "--compare 2=sorted", [8]),
    (["--compare=kept=sorted"], "--compare 3=ignore", [8]),
    (["--compare=kept=sorted", "--compare=3=ignore"], None, [8, 32]),
])
def test_a_compaction_is_compared_sorted_and_its_scratch_space_not_at_all(options, hint, timed):
    size = only_size(own_kernels(), "compact", [FLOATS, FLOATS, "buffer:uint:n"], "--global=64",
                     *shapes(8, 16, 32), "--skip-driver", "--reference=8", *options)
    assert (timed_sizes(), size["hint"]) == (timed, hint)


@pytest.mark.parametrize("reference", ["--reference-kernel=plain", "--reference=64"])
def test_no_launch_passes_on_what_another_left_in_local_memory(reference):
    size = only_size(CASES / "stale_local.cl", "grade",
                     ["buffer:float:64", "buffer:uint:n:64", FLOATS],
                     reference, "--global=65536", *shapes(64, 32, 16), "--skip-driver")
    assert (timed_sizes(), sorted(rejected(size)["wrong_output"])) == ([64], [[16], [32]])


@pytest.mark.parametrize("source, kernel", [(CASES / "values.cl", "relu"), (None, "lower_large"),
                                            (None, "raise_small")])
def test_an_overrun_that_leaves_ordinary_values_alone_is_caught(source, kernel):
    size = only_size(source or own_kernels(), kernel, ["buffer:float:n:8" if source else FLOATS],
                     "--global=10007", "--pad", *shapes(1, 64, 256), "--skip-driver")
    assert (size["best"], sorted(rejected(size)["writes_past_end"])) == (None, [[64], [256]])


@pytest.mark.parametrize("kernel, output", [("spectrum", FLOATS), ("particles", "buffer:float:4*n"),
                                            ("particles", "buffer:float[3],int:n")])
def test_large_values_and_floats_excuse_no_error_in_small_ones_and_integers(kernel, output):
    size = only_size(CASES / "values.cl", kernel, [FLOATS, output], "--global=65536",
                     f"--reference-kernel=plain_{kernel}", "--tune=FAST=0,1", "--local=256")
    assert (size["best"]["parameters"], rejected_macros(size)) == ("FAST=0",
                                                                   {"FAST=1": "wrong_output"})


def test_a_grid_in_brackets_rounds_up():
    size = only_size(CASES / "values.cl", "rows", [FLOATS, FLOATS, "uint:n"], "--global=10009",
                     "--tune=ROWS=1,8", "--grid=(n/ROWS)", "--local=1")
    assert (size["checked"], size["timed"], size["rejected"]) == ("agreement", 2, [])


def test_infinite_outputs_prove_nothing():
    size = only_size(CASES / "all_infinite.cl", "row_energy",
                     ["buffer:float:n*1024", "buffer:half:n", "uint:1024", "local:float:lx"],
                     "--global=64", "--grid=x*lx", *shapes(24, 48, 64), "--reference=64")
    assert (size["best"], size["checked"]) == (None, "unverified")
    assert "infinite or NaN" in size["conclusion"]


def test_outputs_that_are_all_zero_prove_nothing():
    size = only_size(CASES / "no_guard.cl", "twice", ["buffer:float:n:0", FLOATS], "--global=64")
    assert size["best"] is None and "one value all over argument 2" in size["conclusion"]


def test_a_reference_that_rounds_more_than_the_kernel_makes_no_launch_wrong():
    size = only_size(*SQUARES, "--reference-kernel=plain_squares", *shapes(1, 16, 256, 4096))
    assert (size["timed"], size["rejected"]) == (4, [])


@pytest.mark.parametrize("drop", [1, 64])
def test_a_dropped_item_is_no_rounding(drop):
    options = [f"--tune=DROP=0,{drop}", "--local=256"]
    size = only_size(*SQUARES, *options, "--reference-kernel=plain_squares")
    assert (size["best"]["parameters"], rejected_macros(size)) == (
        "DROP=0", {f"DROP={drop}": "wrong_output"})


def test_with_no_reference_one_dropped_item_leaves_no_winner():
    assert only_size(*SQUARES, "--tune=DROP=0,1", "--local=256")["best"] is None


def test_floats_may_lie_behind_a_pointer_to_bytes():
    size = only_size(CASES / "byte_pointer.cl", "row_sum",
                     ["buffer:float:n*512", FLOATS, "uint:512", "ulong:2048", "local:float:lx"],
                     "--global=64", "--grid=x*lx", *shapes(1, 48, 64, 512))
    assert (size["checked"], size["timed"]) == ("agreement", 4)
    assert size["best"]["launch"].startswith(
        f"clSetKernelArg(kernel, 4, {4 * size['best']['local'][0]}, NULL); clEnqueue")


def test_ties_on_a_simple_input_make_no_launch_wrong():
    size = only_size(own_kernels(), "place_of_largest", [FLOATS, "buffer:float:1", "uint:n"],
                     "--global=64", *shapes(4, 8, 16), "--skip-driver", "--reference=4")
    assert (size["timed"], size["rejected"]) == (3, [])


def test_a_kernel_that_cannot_bear_a_simple_input_is_checked_on_the_given_one():
    size = only_size(own_kernels(), "needs_no_zero", [FLOATS, FLOATS], "--global=64", *shapes(4, 8),
                     "--skip-driver")
    assert (size["checked"], size["timed"], size["rejected"]) == ("agreement", 2, [])


def test_the_reference_is_timed_with_its_own_macros_and_the_gain_is_against_it():
    size = only_size(CASES / "values.cl", "rows", [FLOATS, FLOATS, "uint:n"], "--global=393216",
                     "--tune=ROWS=1,8", "--grid=n/ROWS", "--local=64", "--reference=2",
                     "--reference=ROWS=3")
    reference = size["reference"]
    assert (reference["local"], reference["parameters"], size["timed"]) == ([2], "ROWS=3", 3)
    assert size["gain"]["value"] == pytest.approx(
        reference["time_us"]["value"] / size["best"]["time_us"]["value"], rel=1e-3)
    assert "your launch" in size["conclusion"]


def test_a_reference_launch_is_itself_checked_by_a_reference_kernel():
    size = only_size(*UNIT_ROWS, "--reference=64", "--reference-kernel=plain")
    assert "your launch left other values" in size["conclusion"] and size["gain"] is None


def test_a_kernel_may_have_many_arguments():
    count = 70
    parameters = ", ".join(f"global uint *a{i}" for i in range(count))
    total = " + ".join(f"a{i}[i]" for i in range(count - 1))
    Path("k.cl").write_text(f"kernel void k({parameters}) {{ uint i = get_global_id(0);\n"
                            f"a{count - 1}[i] = get_local_size(0) == 4 ? 0 : {total}; }}")
    size = only_size("k.cl", "k", ["buffer:uint:n"] * count, "--global=64", *shapes(4, 8, 16),
                     "--reference=8", "--skip-driver", faults=False)
    assert [(launch["local"], launch["argument"]) for launch in size["rejected"]] == [([4], count)]


def test_the_users_names_are_not_translated():
    Path("k.cl").write_text("kernel void queue(global uint *a) { a[get_global_id(0)] += 1; }")
    done = sweep("k.cl", "queue", ["buffer:uint:n"], "--global=64", "--tune=MODE=queue",
                 "--local=8",
                 "--reference=8", "--skip-driver", "--vocabulary=cuda")
    assert "blocks of 8 with MODE=queue" in flowed(done.stdout) and "stream" not in done.stdout


def test_a_header_beside_the_source_is_not_shadowed_by_one_in_the_working_folder():
    source = own_kernels()
    Path("word.h").write_text("#error the wrong header\n")
    done = sweep(source, "fixed", ["buffer:uint:n"], "--global=8", "--reference=4", "--json")
    assert json.loads(done.stdout)["sizes"][0]["checked"] == "reference"
