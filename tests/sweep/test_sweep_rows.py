"""Reductions whose faults are smaller than their type's tolerance on ordinary values."""
import pytest

from harness import only_result, rows
from sweeps import CASES, FLOATS, only_size, own_kernels, rejected, shapes


def sweep_rows(kernel, types, count, width, whole, sides, *options):
    """The first of the sides is the reference. Gives the size, and the sides that passed."""
    size = only_size(CASES / "rows.cl", kernel,
                     [f"buffer:{types[0]}:n*{width}", f"buffer:{types[1]}", f"uint:{width}",
                      f"uint:{whole}", "local:float:lx"],
                     f"--global={count}", "--grid=n*lx", *shapes(*sides), f"--reference={sides[0]}",
                     *options)
    return size, sorted(row["local_x"] for row in rows(only_result(), "sweep", "shapes"))


@pytest.mark.parametrize("kernel, types, count, width, whole, sound, faulty", [
    ("log_softmax_bfloat16", ("bfloat16", "bfloat16:n*32000"), 4, 32000, 0, [64, 256], [160]),
    ("norm_bfloat16", ("bfloat16", "bfloat16:n*2880"), 8, 2880, 1, [64, 16], [256]),
    ("norm", ("float", "float:n*16448"), 4, 16448, 1, [64, 1], [128]),
    ("norm", ("float", "float:n*16385"), 4, 16385, 1, [1], [64]),
    ("log_sum_half", ("half", "half:n"), 8, 2100, 1, [4, 1], [64]),
    ("log_sum", ("float", "float:n"), 4, 50257, 1, [1], [4]),
    ("log_sum", ("float", "float:n"), 4, 50257, 0, [1, 4, 256], []),
    ("loss", ("float", "float:n"), 8, 4100, 1, [1, 4], [64]),
    ("loss", ("float", "float:n"), 8, 4100, 0, [1, 4, 64, 256], []),
    ("entropy", ("float", "float:n"), 8, 50244, 1, [1, 4], [64]),
    ("ratio", ("float", "float:n"), 4, 50244, 1, [1, 4], [64]),
    ("place_of_largest", ("float", "uint:n"), 2, 1028, 1, [1, 4], [64]),
    ("place_of_smallest", ("float", "uint:n"), 2, 1028, 1, [1, 4], [64]),
    ("largest_half", ("half", "half:n"), 64, 4096, 0, [64, 256], [96, 192]),
    ("largest", ("float", "float:n"), 1, 100003, 0, [64, 256], [96, 160, 255]),
    ("smallest", ("float", "float:n"), 1, 100003, 0, [64, 256], [96, 160, 255]),
])
def test_only_the_launches_that_read_every_item_pass(kernel, types, count, width, whole, sound,
                                                     faulty):
    _, passed = sweep_rows(kernel, types, count, width, whole, sound + faulty)
    assert passed == sorted(sound)


@pytest.mark.parametrize("options, verdicts",
                         [([], {"unproven": [[1]]}), (["--tolerance=1e-4"], {})])
def test_a_quantised_value_that_rounds_the_other_way_is_not_wrong(options, verdicts):
    size, _ = sweep_rows("norm_quantised", ("float", "char:n*4096"), 256, 4096, 0, [256, 1],
                         *options)
    assert rejected(size) == verdicts


@pytest.mark.parametrize("kernel, way", [("partial_sums", "sum"), ("partial_maxima", "max")])
def test_partial_results_of_a_fixed_number_of_groups_get_their_hint_and_verdict(kernel, way):
    arguments = [CASES / "rows.cl", kernel,
                 [FLOATS, "buffer:float:64", "uint:n", "uint:0", "local:float:lx"],
                 "--global=100000", "--grid=32*lx", "--reference=64", *shapes(32, 96, 128)]
    size = only_size(*arguments)
    assert size["hint"] == f"--compare 2={way}" and [32] in rejected(size)["unproven"]
    assert rejected(only_size(*arguments, f"--compare=2={way}")) == {"wrong_output": [[96]]}


def test_a_histogram_that_lacks_some_bins_is_wrong_and_gets_no_hint():
    size = only_size(own_kernels(), "histogram", ["buffer:uint:n:64", "buffer:uint:64:0"],
                     "--global=4096", "--reference=64", *shapes(64, 32), "--skip-driver")
    assert (rejected(size), size["hint"]) == ({"wrong_output": [[32]]}, None)


def test_a_sort_that_leaves_another_order_is_wrong_and_gets_no_hint():
    size = only_size(own_kernels(), "sort", [FLOATS], "--global=256", "--reference=4",
                     *shapes(4, 8), "--skip-driver")
    assert (rejected(size), size["hint"]) == ({"wrong_output": [[8]]}, None)


def test_a_read_past_a_short_buffer_is_not_put_down_to_rounding():
    size = only_size(CASES / "no_guard.cl", "twice", ["buffer:float:n/2", FLOATS], "--global=8192",
                     *shapes(32, 64))
    assert (size["best"], size["hint"]) == (None, None)
    assert "reads outside a buffer" in size["conclusion"]


@pytest.mark.parametrize("bound, checked", [(1, "unverified"), (-1, "agreement")])
def test_a_negative_bound_gives_values_of_both_signs(bound, checked):
    size = only_size(CASES / "values.cl", "relu", [f"buffer:float:n:{bound}"], "--global=64",
                     *shapes(4, 8))
    assert size["checked"] == checked
