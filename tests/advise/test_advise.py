import json

import pytest

from advised import answer, card, prose
from harness import RESULTS, load, refusal, rows, save, wgprobe


def test_a_prime_gets_groups_of_one_and_is_padded():
    found = answer(card(), 8191, "--fmas", 1000)
    assert (found["global"], found["driver_local"]) == ([8191], [1])
    assert (found["suggested_local"], found["padded_global"]) == ([256], [8192])
    assert (found["driver"]["time_us"], found["suggested"]["time_us"]) == (256, 8)
    assert found["gain"] == 32
    assert found["padding_test"] == "get_global_id(0) >= 8191"


def test_waves_are_counted_in_both_senses_and_a_tail_is_cut():
    found = answer(card(), 256 * 9)
    assert found["driver"]["unit_waves"] == {
        "count": 2, "groups_per_wave": 8, "last_groups": 1, "last_fill": 0.125}
    assert found["driver"]["resident_waves"]["last_fill"] == 9 / 64
    assert (found["suggested_local"], found["padding_test"]) == ([128], None)
    assert found["gain"] == pytest.approx(4 / 3, rel=1e-4)


def test_a_good_pick_is_kept():
    found = answer(card(), 250 * 8)
    assert (found["keep"], found["gain"]) == (True, 1)
    assert (found["suggested_local"], found["padded_global"]) == ([250], [2000])


def test_a_measured_split_beats_the_rule_and_the_basis_is_told():
    told = json.loads(wgprobe("advise", card(), "--json", "--global", 777, "--global", 778,
                              "--global", 200000).stdout)
    assert [(each["driver_local"], each["driver_local_basis"]) for each in told] == [
        ([7], "measured"), ([2], "rule"), ([250], "extrapolated")]


def test_where_no_rule_covers_a_size_the_pick_is_unknown():
    path = card(reach="1d_only")
    found = answer(path, "1921,1080")
    assert (found["driver_local"], found["gain"]) == (None, None)
    assert found["suggested_local"] is not None
    assert "The driver's pick: no rule covers" in prose(path, "--global", "1921,1080")


@pytest.mark.parametrize("size", ["1", "1031,1031", "1,100000", "3,5,7", "1,1,100003", 2**31])
def test_a_suggestion_is_a_legal_launch_that_covers_the_size(size):
    found = answer(card(), size)
    x, y, z = (found["suggested_local"] + [1, 1])[:3]
    assert x * y * z <= 1024 and z <= 64 and found["gain"] >= 1
    for real, local, padded in zip(found["global"], found["suggested_local"],
                                   found["padded_global"], strict=True):
        assert padded % local == 0 and 0 <= padded - real < local


def test_your_own_local_size_and_local_memory_are_judged():
    found = answer(card(), 8192, "--local", 16, "--local-memory", 20000)
    assert (found["driver_local"], found["given"]["groups"]) == ([256], 512)
    assert found["given"]["resident_waves"]["groups_per_wave"] == 8 * 9
    assert found["gain"] == 2


def test_the_text_is_ready_to_paste_and_tells_its_limits():
    text = prose(card(), "--global", "1031,8", "--fmas", 1000)
    assert "size_t global[] = {1040, 8}, local[] = {16, 8};" in text
    assert "padding = get_global_id(0) >= 1031;" in text
    assert "barrier must not return early" in text
    assert "compute-bound" in text and "measured" in text and "extrapolated" in text


def test_cuda_gets_its_own_words():
    text = prose(card(backend="cuda"), "--global", 8191)
    assert "CUDA suggests" in text and "dim3 grid(32), block(256);" in text
    assert "blockIdx.x * blockDim.x + threadIdx.x >= 8191" in text


def test_a_hint_that_is_mostly_padding_is_not_kept():
    path = card(backend="cuda", family="fixed")
    found = answer(path, "64,8192")
    assert found["driver"]["global"] == [256, 8192]
    assert (found["keep"], found["padded_global"]) == (False, [64, 8192])


def test_no_cuda_grid_is_suggested_that_cuda_refuses():
    path = card(backend="cuda")
    found = answer(path, "1024,1000000", "--local", "256,1")
    assert found["given"]["too_many_groups"] and found["given"]["time_us"] is None
    assert (found["keep"], found["gain"]) == (False, None)
    assert found["padded_global"][1] // found["suggested_local"][1] <= 65535
    assert answer(path, "256,65535", "--local", "256,1")["keep"]

    text = prose(path, "--global", "1,100000000")
    assert "CUDA refuses" in text and "longest side in x" in text and "dim3" not in text


def test_a_little_less_padding_is_not_worth_short_rows():
    assert answer(card(), "1921,1081", "--local", "1,1")["suggested_local"][0] >= 16


def test_times_from_a_disturbed_run_carry_its_warning():
    document = load(card())
    assert answer("card.json", 8191)["warning"] is None
    document["probes"]["saturation"]["parameters"]["warning"] = "it was busy"
    assert "warning In the saturation probe, it was busy." in prose(
        save(document, "busy.json"), "--global", 8191)


def test_without_residency_the_subgroup_comes_from_the_slowdown_of_single_items():
    found = answer(card(without=["residency"]), 8191)
    assert (found["gain"], found["driver"]["resident_waves"]) == (32, None)
    assert "no residency probe" in found["unknown"]


def test_without_units_only_measured_slowdowns_are_given():
    path = card(without=["saturation", "residency"])
    found = answer(path, 8191)
    assert (found["suggested_local"], found["gain"]) == ([256], None)
    assert found["driver"]["unit_waves"] is None
    assert "32.0 times as long" in found["measured"]
    assert answer(path, 2000)["keep"]


def test_failed_and_inconclusive_probes_give_no_number():
    document = load(card())
    document["probes"]["split"] |= {"status": "failed", "reason": "wrong ids"}
    document["probes"]["residency"] |= {"status": "inconclusive", "reason": "busy"}
    document["probes"]["saturation"]["findings"]["compute_units"] |= {"value": None, "reason": "-"}
    found = answer(save(document, "poor.json"), 777)
    assert {found[key] for key in ("driver_local", "suggested_local", "padded_global")} == {None}
    assert "no advice" in prose("poor.json", "--global", 777)


@pytest.mark.parametrize("path", [path for path in RESULTS if "split" in load(path)["probes"]],
                         ids=lambda path: path.stem)
def test_the_rule_gives_real_splits_that_are_taken_out_of_a_result(path):
    document = load(path)
    held = [row for row in rows(document, "split", "sizes_1d") if row["local"]][-100:]
    del document["probes"]["split"]["series"]["sizes_1d"]

    told = wgprobe("advise", save(document, "less.json"), "--json",
                   *[f"--global={row['global']}" for row in held])
    assert [each["driver_local"] for each in json.loads(told.stdout)] == [
        [row["local"]] for row in held]


@pytest.mark.parametrize("arguments, cause", [
    ([], "needs --global"),
    (["--global", "8", "--groups", "8"], "exclude each other"),
    (["--groups", "8"], "needs --local"),
    (["--global", "8", "--cluster", "2"], "--cluster needs --groups"),
    (["--groups", "9", "--local", "64", "--cluster", "2"], "no whole number of clusters"),
    (["--global", "0"], "--global"),
    (["--global", "8,8", "--local", "4"], "as many dimensions"),
    (["--global", "8", "--local", "2048"], "at most 1024 items"),
    (["--global", "8,8,8", "--local", "1,1,128"], "at most 64 items in z"),
    (["--global", "8", "--local-memory", "49153"], "at most 49152 bytes"),
    (["--global", "8", "--fmas", "-1"], "--fmas"),
    (["--global", "8", "--bytes", "1.5"], "--bytes"),
    (["--global", "8", "--registers", "0"], "--registers"),
    (["--global", "8", "--vocabulary", "metal"], "--vocabulary"),
])
def test_bad_questions_are_refused(arguments, cause):
    assert cause in refusal("advise", card(), *arguments)


def test_a_folder_must_hold_one_result():
    card()
    assert answer(".", 777)["driver_local"] == [7]
    card("other.json")
    assert "holds 2 results" in refusal("advise", ".", "--global", 8)
