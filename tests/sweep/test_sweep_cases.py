"""Kernels of kinds found in public suites. test_sweep_cuda.c has the CUDA one."""
from harness import findings, only_result, rows
from sweeps import CASES, FLOATS, flowed, only_size, rejected, shapes, sweep

PRODUCT = [CASES / "tiled_product.cl", "tiled_product", [FLOATS] * 3 + ["uint:x"], "--global=64,64"]
SETTINGS = "struct:float:2,uint:n,ulong:18446744073709551615"


def test_only_powers_of_two_can_win_a_tree_sum():
    specs = ["buffer:uint:n:100", "buffer:uint:1:0", "local:uint:ln", "uint:n"]
    size = only_size(CASES / "tree_sum.cl", "tree_sum", specs, "--global", 2**6 * 15,
                     "--reference=64")
    document = only_result()

    assert {row["local_x"] for row in rows(document, "sweep", "shapes")} == {2**i for i in range(7)}
    assert {side for (side,) in rejected(size)["wrong_output"]} == {
        odd * 2**i for odd in (3, 5, 15) for i in range(7)}
    found = findings(document, "sweep")
    assert (found["checked_960"], found["wrong_960"]) == ("reference", 21)
    assert size["driver"]["verdict"] == "wrong_output"


def test_only_its_own_shape_is_right_for_a_tiled_product():
    size = only_size(*PRODUCT, "--options=-DTILE=16", "--reference-kernel=plain_product")
    assert (size["best"]["local"], size["timed"], size["checked"]) == ([16, 16], 1, "reference")
    assert [8, 32] in rejected(size)["wrong_output"]
    assert [32, 8] in rejected(size)["writes_past_end"]


def test_macros_are_searched_with_the_shape_and_the_grid():
    size = only_size(*PRODUCT[:3], "--global=128,128", "--tune=TILE=8,16,32", "--tune=ROWS=1,2,4",
                     "--local=TILE,TILE", "--grid=x,y/ROWS", faults=False)
    assert (size["timed"], size["wrong"], size["checked"]) == (9, 0, "agreement")

    best = size["best"]
    tile, per_item = best["local"][0], 128 // best["grid"][1]
    found = findings(only_result(), "sweep")
    assert found["best_parameters_128x128"] == f"TILE={tile} ROWS={per_item}"
    assert best["build_options"] == f"-DTILE={tile} -DROWS={per_item}"
    assert f"{{128, {128 // per_item}}}, (size_t[]){{{tile}, {tile}}}" in best["launch"]


def test_no_padded_shape_wins_without_a_guard():
    done = sweep(CASES / "no_guard.cl", "twice", [FLOATS] * 2, "--global", 100003, "--pad")
    assert "writes past the end of argument 2 (out) when padded" in flowed(done.stdout)
    assert [row["local_x"] for row in rows(only_result(), "sweep", "shapes")] == [1]


def test_a_work_list_is_restored():
    sweep(CASES / "work_list.cl", "serve", ["buffer:uint:n:2", FLOATS], "--global", 1024,
          *shapes(64))
    assert rows(only_result(), "sweep", "sizes")[0]["restored"] & 1


def test_structs_and_vectors_are_passed_by_value():
    arguments = [CASES / "by_value.cl", "scale"]
    sweep(*arguments, [FLOATS, SETTINGS, "float4:0,0,0,1"], "--global", 256, *shapes(32, 64))
    assert rows(only_result(), "sweep", "sizes")[0]["changed_words"] == 256

    done = sweep(*arguments, [FLOATS, "float:2", "float4:1"], "--global", 256, status=2)
    assert "argument 2 is `Settings settings`" in done.stderr and "16 bytes, not 4" in done.stderr
