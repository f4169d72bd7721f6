import csv
import json

import pytest

from harness import RESULTS, refusal, save, wgprobe
from made_up import card, count, finding, probe, save_all, scale, text, timing, unsettle

FORMATS = ["table", "markdown", "csv", "json"]


def compare(before, after, *options, status=0):
    return wgprobe("compare", save(before, "a.json"), save(after, "b.json"), "--check", *options,
                   status=status).stdout


def judged(before, after, *options, status=0):
    """The second result's entry for each probe and finding, by name."""
    out = compare(before, after, "--format", "json", *options, status=status)
    probes = json.loads(out)["probes"]
    rows = probes + [row for each in probes for row in each["findings"]]
    return {row["name"]: row["results"][1] for row in rows}


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.name)
def test_a_real_result_passes_against_itself(path):
    found = json.loads(wgprobe("compare", path, path, "--check", "--format", "json").stdout)
    assert found["setup"] == []
    assert found["results"][1]["notes"] == 0
    assert found["splits"] and not any(sweep["changes"] for sweep in found["splits"])


def test_real_results_fit_80_columns_side_by_side():
    lines = wgprobe("compare", *RESULTS, *RESULTS).stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert sum(line.startswith("what differs") for line in lines) == 1


def test_the_verdict_and_what_changed_come_first():
    other = scale(scale(card(), "peak_gflops", 0.8), "round_trip", 0.5)
    assert compare(card(), other, status=1).split("\n\nResults")[0].splitlines() == [
        "B is worse than A: 1 alarm, 1 note; 5 findings compared.",
        "",
        "  ALARM saturation.peak_gflops: slower, -20.0%: 52800 GFLOP/s (A: 66000 GFLOP/s)",
        "  note: chain.round_trip: faster, -50.0%: 4.500 us (A: 9 us)"]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_set_up_table_stays_in_one_piece_with_whole_uuids(count):
    documents = [card(number) for number in range(count)]
    documents[1]["host"]["environment"] = {"POCL_WORK_GROUP_SPECIALIZATION": "0"}
    out = wgprobe("compare", save_all(documents, "in")).stdout
    assert out.count("what differs") == 1
    assert all(document["device"]["uuid"] in out for document in documents)


def test_a_time_that_the_host_paces_is_only_a_note_across_hosts():
    entry = judged(card(0), scale(card(1), "round_trip", 2))["round_trip"]
    assert (entry["verdict"], entry["concern"], entry["host_paced"]) == ("slower", "note", True)
    compare(card(0), scale(card(1), "wave_time", 2), status=1)

    relabelled = scale(card(0), "round_trip", 2)
    relabelled["host"]["label"] = "after the upgrade"
    compare(card(0), relabelled, status=1)


def test_a_time_that_the_host_paces_may_be_lost_in_noise():
    noisy = card()
    finding(noisy, "round_trip").update(value=None, reason="it is lost in noise")
    assert "note: chain.round_trip: inconclusive" in compare(card(), noisy)


def test_a_part_of_a_card_is_noted():
    part = card()
    part["device"]["part"] = {"units": 16, "of_units": 132}
    assert "A ran on a whole card, and B on 16 of its 132 compute units." in compare(card(), part)
    assert [row["name"] for row in json.loads(compare(card(), part, "--format", "json"))["setup"]
            ] == ["part"]


@pytest.mark.parametrize("factor, margin, verdict", [
    (0.905, 0.005, "faster"), (1.01, 0.005, "same"), (0.905, 0.2, "ambiguous")])
def test_two_sweeps_are_judged_by_their_intervals(factor, margin, verdict):
    before, after = card(), card()
    for document, time in ((before, 2), (after, 2 * factor)):
        document["probes"] = {"sweep": probe(best_time_1024=timing(time, margin=margin))}
    assert judged(before, after)["best_time_1024"]["verdict"] == verdict


@pytest.mark.parametrize("name, factor, verdict, status", [
    ("peak_gflops", 0.97, "same", 0),
    ("peak_gflops", 0.9, "slower", 1),
    ("peak_gflops", 1.2, "faster", 0),
    ("wave_time", 1.1, "slower", 1),
    ("round_trip", 1.2, "same", 0),
    ("round_trip", 1.5, "slower", 1),
    ("round_trip", 0.5, "faster", 0),
])
def test_timings_have_a_threshold_by_kind(name, factor, verdict, status):
    entry = judged(card(), scale(card(), name, factor), status=status)[name]
    assert entry["verdict"] == verdict
    assert entry["change_percent"] == pytest.approx(100 * (factor - 1))


def test_an_ambiguous_timing_shows_its_intervals_and_is_not_judged():
    noisy = card()
    finding(noisy, "wave_time").update(value=80, low=60, high=100)
    out = compare(card(), noisy, status=1)
    assert out.startswith("B cannot be judged against A: 0 alarms, 1 not judged")
    assert "ambiguous, +19.4%" in out and "B: 80 us (60 to 100)" in out


def test_one_unit_fewer_is_an_alarm_in_every_format_but_fails_only_a_check():
    fewer = card()
    finding(fewer, "compute_units")["value"] = 131
    for form in FORMATS:
        assert "alarm" in compare(card(), fewer, "--format", form, status=1)
    assert "131 groups (A: 132 groups)" in wgprobe("compare", "a.json", "b.json").stdout
    assert judged(fewer, card())["compute_units"]["concern"] == "note"


def test_thresholds_can_be_set_and_the_most_specific_wins():
    slower = scale(card(), "peak_gflops", 0.9)
    compare(card(), slower, "--threshold", "15%")
    compare(card(), slower, "--threshold", "rate=5", "--threshold", "15", status=1)
    compare(card(), slower, "--threshold", "saturation.peak_gflops=15", "--threshold", "rate=5")
    compare(card(), scale(card(), "peak_gflops", 0.97), "--threshold", "2", status=1)
    assert judged(card(), slower, "--ignore", "saturation")["peak_gflops"]["concern"] == "note"


def test_set_up_differences_and_changed_texts_are_no_alarm():
    other = card()
    other["device"]["driver"] = "2.0"
    other["tool"]["arguments"] = ["run", "-o", "elsewhere", "--quick", "--label=x"]
    other["host"]["environment"] = {"CUDA_VISIBLE_DEVICES": "1"}
    finding(other, "fused_off")["value"] = "4, 9"

    setup = json.loads(compare(card(), other, "--format", "json"))["setup"]
    assert {row["name"]: row["values"] for row in setup} == {
        "driver": ["1.0", "2.0"], "options": ["run", "run --quick"],
        "CUDA_VISIBLE_DEVICES": [None, "1"]}
    assert judged(card(), other)["fused_off"]["verdict"] == "different"


def test_a_finding_that_the_device_now_lacks_says_so_once():
    other = card()
    finding(other, "round_trip").update(value=None, reason="unsupported: no graphs")
    assert "chain.round_trip: unsupported: no graphs (A: 9 us); run" in compare(
        card(), other, status=1)


@pytest.mark.parametrize("state", ["missing", "failed", "inconclusive", "unsupported"])
def test_a_probe_that_is_no_longer_ok_is_shown_as_that_and_fails_the_check(state):
    broken = card()
    broken["probes"]["chain"].update(status=state, reason="the cause")
    if state == "missing":
        del broken["probes"]["chain"]

    found = judged(card(), broken, status=1)
    concern = "alarm" if state == "failed" else "not judged"
    assert (found["chain"]["status"], found["chain"]["concern"]) == (state, concern)
    assert found["round_trip"]["status"] == state
    assert found["round_trip"]["verdict"] == "not compared"
    assert f"chain: {state} (A: ok)" in compare(card(), broken, status=1)
    assert judged(broken, card(), status=1)["round_trip"]["concern"] == "not judged"
    compare(card(), broken, "--ignore", "chain")


def test_a_finding_that_lost_its_value_is_not_judged_and_no_zero():
    entry = judged(card(), unsettle(card(), "compute_units"), status=1)["compute_units"]
    assert (entry["status"], entry["value"], entry["reason"]) == ("inconclusive", None, "too noisy")
    assert entry["concern"] == "not judged"


def test_under_another_method_counts_are_compared_and_timings_are_not():
    other = scale(card(), "wave_time", 3)
    other["probes"]["saturation"]["method_version"] = 2
    found = judged(card(), other, status=1)
    assert found["wave_time"]["verdict"] == "not compared"
    assert found["saturation"]["concern"] == "not judged"
    assert "method_version differs: saturation." in compare(card(), other, "--ignore=saturation")

    finding(other, "compute_units")["value"] = 131
    assert judged(card(), other, status=1)["compute_units"]["concern"] == "alarm"


def test_with_nothing_compared_it_cannot_pass():
    before, after = card(), card()
    before["probes"] = {"chain": probe(round_trip=timing(9))}
    after["probes"]["chain"]["method_version"] = 2
    assert compare(before, after, status=1).startswith("B cannot be judged against A")


def test_unknown_probes_are_compared_and_warnings_shown():
    before, after = card(), card()
    before["probes"]["novel"] = probe(hops=count(3), gain=timing(2, "ratio", "x", "higher"))
    after["probes"]["novel"] = probe({"warning": "device busy"}, hops=count(3),
                                     gain=timing(1, "ratio", "x", "higher"), extra=text("new"))
    found = judged(before, after, status=1)
    assert [found[name]["verdict"] for name in ("hops", "gain", "extra")] == [
        "equal", "worse", "not compared"]
    for form in FORMATS:
        assert "device busy" in compare(before, after, "--format", form, status=1)


def test_the_sizes_that_split_differently_are_named():
    def with_splits(rows):
        document = card()
        document["probes"]["split"] = probe()
        document["probes"]["split"]["series"]["sizes_1d"] = {"columns": ["global", "local"],
                                                             "rows": rows}
        return document

    before = with_splits([[7, 7], [8, 8], [9, 9], [10, 10], [64, 64], [99, 99]])
    after = with_splits([[64, 32], [7, 7], [8, 4], [9, 3], [10, 5], [100, 1]])
    assert "sizes_1d, 4 of 5: 8-10, 64\n" in compare(before, after)
    (sweep,) = json.loads(compare(before, after, "--format", "json"))["splits"]
    assert sweep["changes"][-1] == {"global": [64], "reference": [64], "local": [32]}


def test_csv_has_a_line_for_each_finding_of_each_result():
    folder = save_all([card(), scale(card(), "wave_time", 2), unsettle(card(), "wave_time")], "in")
    lines = csv.DictReader(wgprobe("compare", folder, "--format", "csv").stdout.splitlines())
    assert [(line["result"], line["value"], line["verdict"], line["change_percent"])
            for line in lines if line["name"] == "wave_time"] == [
        ("A", "67", "", ""), ("B", "134", "slower", "100"), ("C", "", "not compared", "")]


@pytest.mark.parametrize("command", ["compare", "fleet"])
def test_names_and_labels_stay_text(command):
    odd = card(1)
    odd["host"]["label"] = '=1+1,"<b>|\x1b[2J'
    finding(odd, "compute_units")["value"] = 1
    folder = save_all([card(), odd], "in")

    out = {form: wgprobe(command, folder, "--format", form).stdout for form in FORMATS}
    assert not any("\x1b" in each for each in out.values())
    assert "&lt;b&gt;\\|" in out["markdown"] and "<b>" not in out["markdown"]
    labels = {line["label"] for line in csv.DictReader(out["csv"].splitlines())}
    assert "'=1+1,\"<b>|\ufffd[2J" in labels


@pytest.mark.parametrize("options, cause", [
    (["--format", "xml"], "choose from table, markdown, csv, json"),
    (["--threshold", "ten"], "--threshold: 'ten' is not a percentage"),
    (["--threshold", "-1"], "not a percentage"),
    (["--threshold", "nan"], "not a percentage"),
    (["--threshold", "peak=3"], "no result has a probe or finding 'peak'"),
    (["--ignore", "chian"], "--ignore: no result has"),
    (["absent.json"], "absent.json"),
])
def test_bad_options_are_refused(options, cause):
    assert cause in refusal("compare", save_all([card(), card()], "in"), *options)


def test_too_few_and_too_many_results_are_refused():
    path = save(card(), "a.json")
    assert "two results or more" in refusal("compare", path)
    assert "wgprobe fleet" in refusal("compare", *[path] * 65)


@pytest.mark.parametrize("factor, status", [(1.42, 0), (1.5, 1)])
def test_a_step_that_the_host_paces_may_spread_further(factor, status):
    before, after = card(), card()
    before["probes"]["chain"] = probe(in_order=timing(4, margin=0.1))
    after["probes"]["chain"] = probe(in_order=timing(4 * factor, margin=0.1))
    assert judged(before, after, status=status)["in_order"]["verdict"] == ["same", "slower"][status]
