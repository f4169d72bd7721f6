"""The split probe on a real driver. The machine may be busy, so no time is asserted."""
import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from harness import SOURCE, findings, load, only_result, released, rows, save, wgprobe


@pytest.fixture(scope="module")
def result(pocl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("result")
    wgprobe("run", "-d", pocl, "-p", "split", "--quick", "-o", folder,
            "--sizes", "70001,5000-5020:10,33x35")
    return only_result(folder)


def test_a_fresh_result_is_valid(result):
    jsonschema.validate(result, load(SOURCE / "results" / "schema.json"))


def test_pocls_rule_has_no_miss(result):
    found = findings(result, "split")
    assert "largest divisor" in found["rule"]
    assert (found["rule_misses"], found["id_errors"]) == (0, 0)
    assert result["probes"]["split"]["model"]["checked"]["held_out"] > 100
    assert result["probes"]["split"]["model"]["same_rule"]["barrier"] is True


def test_the_users_sizes_are_swept_and_agree_with_ids(result, pocl):
    chosen = {row["global"]: row["local"] for row in rows(result, "split", "sizes_1d")}
    assert {70001, 5000, 5010, 5020} <= set(chosen)
    assert (33, 35) in {(row["global_x"], row["global_y"])
                        for row in rows(result, "split", "shapes")}

    header, *items = wgprobe("ids", "-d", pocl, "--global", "5010").stdout.splitlines()
    column = header.split(",").index("local_x")
    assert max(int(item.split(",")[column]) for item in items) + 1 == chosen[5010]


@pytest.mark.parametrize("text, same", [("The same rule.", True), ("Always 64.", False)])
def test_a_file_that_says_only_in_words_that_rules_agree_gains_the_key(text, same):
    old = load(released("h200-opencl"))
    split = old["probes"]["split"]
    split["model"].pop("same_rule", None)
    split["findings"]["rule_barrier"]["value"] = text
    advice = wgprobe("advise", save(old, "old.json"), "--global", "1000").stdout
    assert ("barrier is split otherwise" not in " ".join(advice.split())) == same


def driver_local(path, size):
    advice = json.loads(wgprobe("advise", path, "--global", size, "--json").stdout)
    return advice[0]["driver_local"]


def test_advice_makes_no_guess_past_a_size_where_the_driver_changes():
    document = load(released("h100-opencl"))
    for row in document["probes"]["split"]["series"]["sizes_1d"]["rows"]:
        if row[0] > 1_000_000:
            row[1] = max(local for local in range(1, 65) if row[0] % local == 0)
    wgprobe("analyse", save(document, "changing.json"), "-o", "again.json")
    assert driver_local("again.json", 200_000) == [250]
    assert driver_local("again.json", 2_000_000) is None


def test_a_stored_rule_that_missed_sizes_predicts_none():
    document = load(released("h100-opencl"))
    assert driver_local(save(document, "exact.json"), 2_000_000) == [250]
    document["probes"]["split"]["model"]["missed"] = ["1048576"]
    assert driver_local(save(document, "missing.json"), 2_000_000) is None


@pytest.mark.skipif(not shutil.which("gnuplot"), reason="gnuplot is not installed")
@pytest.mark.parametrize("name, expected", [
    ("h100-cuda", set()),
    ("h100-opencl", {"split-sizes", "split-price", "split-map", "split-example"}),
])
def test_only_figures_with_something_to_say_are_drawn(name, expected):
    document = load(released(name))
    document["probes"] = {"split": document["probes"]["split"],
                          "chain": document["probes"]["chain"]}
    wgprobe("plot", save(document, "card.json"), "-o", "figures")
    assert {path.stem for path in Path("figures").glob("split-*.svg")} == expected
