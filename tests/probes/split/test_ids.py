import csv
import itertools
import shutil
from pathlib import Path

import jsonschema
import pytest

from harness import SOURCE, findings, load, only_result, refusal, rows, save, wgprobe


def read_ids(*arguments):
    lines = wgprobe("ids", *arguments).stdout.splitlines()
    return [{key: int(value) for key, value in row.items()} for row in csv.DictReader(lines)]


def test_every_item_appears_once_with_ids_that_fit(pocl):
    items = read_ids("-d", pocl, "--global", "6,4,2", "--local", "3,2,1", "--offset", "10,0,5")
    seen = sorted((item["global_x"], item["global_y"], item["global_z"]) for item in items)
    assert seen == list(itertools.product(range(10, 16), range(4), range(5, 7)))
    for item in items:
        assert divmod(item["global_x"] - 10, 3) == (item["group_x"], item["local_x"])
        assert divmod(item["global_y"], 2) == (item["group_y"], item["local_y"])
        assert (item["group_z"], item["local_z"]) == (item["global_z"] - 5, 0)


def test_a_large_prime_gets_groups_of_one(pocl):
    items = read_ids("-d", pocl, "--global", "100003")
    assert [item["group_x"] for item in items] == list(range(100003))


def test_padding_is_launched_too(pocl):
    items = read_ids("-d", pocl, "--global", "10", "--local", "4", "--pad")
    assert [item["group_x"] for item in items] == [0] * 4 + [1] * 4 + [2] * 4


@pytest.fixture(scope="module")
def saved(pocl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("launch")
    wgprobe("ids", "-d", pocl, "--global", "20x12", "--local", "8x4", "--pad", "--offset", "100,0",
            "--label", "Узел 显卡", "-o", folder)
    return folder


def test_a_saved_launch_has_each_groups_place(saved):
    result = only_result(saved)
    jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))
    assert findings(result, "ids") == {"local_size": "8x4", "groups": 9, "padding": 48}
    assert [list(row.values()) for row in rows(result, "ids", "groups")] == [
        [x, y, 0, 8 * x, 4 * y, 0, 8 * x + 7, 4 * y + 3, 0, 32] for y in range(3) for x in range(3)]


def test_a_label_in_any_script_is_in_the_files_name(saved):
    assert next(saved.iterdir()).name.startswith("узел-显卡_")


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")
def test_a_saved_launch_is_drawn_with_its_group_ids_and_offset(saved):
    wgprobe("plot", saved, "-o", "figures")
    image = Path("figures/ids-tiling.svg").read_text(encoding="utf-8")
    for text in ["padded to 24×12, make 9 work-groups of 8×4", ">2,1<", ">116<", "Padding"]:
        assert text in image


def test_groups_that_do_not_fill_the_launch_give_no_finding(saved):
    result = only_result(saved)
    del result["probes"]["ids"]["series"]["groups"]["rows"][4]
    wgprobe("analyse", save(result, "holed.json"), "-o", "again.json")
    assert load("again.json")["probes"]["ids"]["status"] == "inconclusive"


def test_too_many_groups_to_draw_are_refused(pocl):
    assert "too many" in refusal("ids", "-d", pocl, "--global=40000", "--local=1", "-o", "out")


def test_commas_that_could_be_thousands_separators_get_a_note(pocl):
    done = wgprobe("ids", "-d", pocl, "--global", "1,280")
    assert len(done.stdout.splitlines()) == 1 + 280
    assert "commas separate dimensions; if you meant 1280" in " ".join(done.stderr.split())


@pytest.mark.parametrize("command", [
    "ids --global", "ids --global 8 --local", "ids --global 8 --offset", "run --sizes",
    "advise x.json --global", "advise x.json --global 8 --local", "plot x.json -o out --size",
    "sweep x.cl --kernel k --global", "sweep x.cl --kernel k --global 8 --local",
])
def test_a_leading_zero_is_refused_wherever_a_size_is_taken(command):
    assert "leading zero. Commas separate" in " ".join(
        refusal(*command.split(), "1,048,576").split())


def test_a_group_that_the_driver_refuses_is_bad_input(pocl):
    assert "refused" in refusal("ids", "-d", pocl, "--global", "65536", "--local", "65536")


@pytest.mark.parametrize("arguments, cause", [
    ([], "needs --global"),
    (["--global", "0"], "--global"),
    (["--global", "8,8,8,8"], "--global"),
    (["--global", "100000000"], "over the limit"),
    (["--global", "10", "--local", "4"], "pad that to 12"),
    (["--global", "10", "--pad"], "--pad needs --local"),
    (["--global", "8,8", "--local", "4"], "as many dimensions"),
    (["--global", "8", "--offset", "-1"], "--offset"),
])
def test_bad_sizes_are_refused(arguments, cause):
    assert cause in refusal("ids", *arguments)
