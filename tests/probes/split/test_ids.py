import csv
import itertools

import pytest

from harness import refusal, wgprobe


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


def test_a_group_that_the_driver_refuses_is_bad_input(pocl):
    assert "refused" in refusal("ids", "-d", pocl, "--global", "65536", "--local", "65536")


@pytest.mark.parametrize("arguments, cause", [
    ([], "needs --global"),
    (["--global", "0"], "--global"),
    (["--global", "8,8,8,8"], "--global"),
    (["--global", "100000000"], "over the limit"),
    (["--global", "10", "--local", "4"], "pad that to 12"),
    (["--global", "8,8", "--local", "4"], "as many dimensions"),
    (["--global", "8", "--offset", "-1"], "--offset"),
])
def test_bad_sizes_are_refused(arguments, cause):
    assert cause in refusal("ids", *arguments)
