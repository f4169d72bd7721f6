"""`fleet --check` passes only what it has seen to be healthy, and raises no alarm without cause."""
import json
import random

import pytest

from fleets import by_method_2, cards, departures, failing, fleet, nodes, unjudged, usual
from harness import released, save, wgprobe
from made_up import EARLIER, card, finding, probe, scale, timing, unsettle

LATEST = "2026-02-01T11:00:00Z"


def only(document, name):
    document["probes"] = {name: document["probes"][name]}
    return document


def sweep(number):
    document = card(number, started=LATEST)
    document["probes"] = {"sweep": probe(best_time_1024=timing(1 + number))}
    return document


def lose_units(document):
    finding(document, "compute_units")["value"] = 120
    return document


def lose_peak(document):
    return scale(document, "peak_gflops", 0.7)


def on_host(label, documents):
    for slot, document in enumerate(documents):
        document["host"]["label"] = label
        document["device"]["pci"] = f"0000:{slot:02x}:00.0"
    return documents


@pytest.mark.parametrize("bad", [4, 6, 8])
@pytest.mark.parametrize("damage", [lose_units, lose_peak])
def test_the_worse_of_two_sets_of_cards_fails_whichever_is_larger(damage, bad):
    documents = cards(10)
    for number, document in enumerate(documents):
        scale(document, "peak_gflops", 1 + number / 500)
    report = fleet([*map(damage, documents[:bad]), *documents[bad:]], status=1)
    assert failing(report) == nodes(range(bad))
    assert report["summary"]["pass"] == 10 - bad


def test_a_lucky_outlier_does_not_hide_the_better_minority():
    documents = cards(10)
    finding(documents[0], "compute_units")["value"] = 144
    report = fleet([*documents[:3], *map(lose_units, documents[3:])], status=1)
    assert failing(report) == nodes(range(3, 10))
    assert "120 groups (2 of 10 cards have 132 groups)" in report["table"]


def test_the_good_end_of_a_wide_spread_sets_no_standard():
    generator = random.Random(1)
    documents = [scale(each, "peak_gflops", generator.triangular(0.98, 1.09, 0.98))
                 for each in cards(100)]
    assert usual(fleet(documents), "peak_gflops")["agreeing"] < 98


@pytest.mark.parametrize("short", [6, 8])
def test_a_card_that_was_measured_on_less_than_others_is_not_judged(short):
    documents = [only(each, "placement") for each in cards(short)] + cards(10)[short:]
    assert unjudged(fleet(documents, status=1)) == nodes(range(short))
    wgprobe("fleet", "now", "--check", "--ignore", "saturation", "--ignore", "chain")


def test_cards_on_which_a_probe_is_inconclusive_are_not_judged_even_as_the_majority():
    documents = cards(10)
    for document in documents[:6]:
        document["probes"]["saturation"].update(status="inconclusive", reason="busy", findings={})
    assert unjudged(fleet(documents, status=1)) == nodes(range(6))


def test_a_card_that_lacks_a_finding_is_not_judged():
    documents = cards(3)
    del documents[0]["probes"]["saturation"]["findings"]["peak_gflops"]
    assert departures(fleet(documents, status=1)) == {
        ("node0", "not judged", "usual", "saturation.peak_gflops")}


@pytest.mark.parametrize("with_opencl, failed", [(9, [9]), (4, range(4, 10)), (1, [])])
def test_a_card_that_lacks_a_backend_which_others_have_is_not_judged(with_opencl, failed):
    documents = cards(10) + cards(with_opencl, backend="opencl")
    assert departures(fleet(documents, status=int(bool(failed)))) == {
        (label, "not judged", "usual", "backend") for label in nodes(failed)}


@pytest.mark.parametrize("later", [lambda n: only(card(n, started=LATEST), "placement"), sweep])
def test_a_later_short_run_neither_fails_a_healthy_card_nor_hides_a_bad_one(later):
    documents = cards(10)
    lose_units(documents[1])
    assert departures(fleet(documents + [later(0), later(1)], status=1)) == {
        ("node1", "alarm", "usual", "saturation.compute_units")}


def test_each_probe_is_judged_by_its_newest_result():
    documents = cards(4)
    lose_units(documents[0])
    documents += [only(card(0, started=LATEST), "saturation"),
                  only(lose_units(card(1, started=LATEST)), "saturation")]
    report = fleet(documents, status=1)
    assert failing(report) == ["node1"]
    assert report["cards"][0]["results"][0]["files"] == ["now/000.json", "now/004.json"]


def test_a_card_with_only_a_sweep_is_not_judged_but_sweeps_alone_are():
    assert unjudged(fleet(cards(2) + [sweep(2)], status=1)) == ["node2"]
    out = wgprobe("fleet", "now/002.json", "--format", "json").stdout
    assert usual(json.loads(out), "best_time_1024")["value"] == 3


def test_a_short_run_in_the_baseline_hides_no_slowdown():
    before = cards(2, started=EARLIER) + [only(card(0, started="2026-01-02T00:00:00Z"), "chain")]
    report = fleet([lose_peak(each) for each in cards(2)], baseline=before, status=1)
    assert failing(report) == nodes(range(2))


def test_a_short_run_does_not_renew_the_rest_of_the_baseline():
    before = cards(1, started=EARLIER)
    report = fleet(before + [only(card(), "chain")], baseline=before, status=1)
    assert ("node0", "not judged", "baseline", "saturation") in departures(report)


@pytest.mark.parametrize("baseline", [
    [lose_peak(each) for each in cards(10)],
    cards(10) + cards(10, started="2025-01-01T00:00:00Z"),
    cards(10, started=EARLIER),
], ids=["swapped", "swapped with a history", "the same"])
def test_with_nothing_newer_than_the_baseline_nothing_passes(baseline):
    report = fleet(cards(10, started=EARLIER), baseline=baseline, status=1)
    assert report["summary"]["text"] == "0 pass, 0 fail, 10 missing"
    assert "nothing was checked" in report["notes"][0]


def test_another_method_hides_no_lost_unit_in_a_fleet():
    documents = cards(10)
    by_method_2(lose_units(documents[0]))
    by_method_2(scale(documents[1], "wave_time", 1.01))
    report = fleet(documents, status=1)
    assert failing(report) == ["node0"]
    assert report["summary"]["text"] == "9 pass, 1 fail, 0 missing; timings not compared on 2"


def test_another_method_hides_no_lost_unit_against_a_baseline():
    documents = [by_method_2(lose_units(each)) for each in cards(3)]
    report = fleet(documents, baseline=cards(3, started=EARLIER), status=1)
    assert {each for each in departures(report) if each[1] == "alarm"} == {
        (label, "alarm", "baseline", "saturation.compute_units") for label in nodes(range(3))}


def test_timings_by_a_rarer_method_are_judged_among_themselves():
    documents = cards(10)
    for document in documents[:3]:
        by_method_2(scale(document, "wave_time", 3))
    lose_peak(documents[2])
    assert failing(fleet(documents, status=1)) == ["node2"]


def test_across_hosts_a_time_that_the_host_paces_is_a_note():
    assert departures(fleet([card(0), scale(card(1), "round_trip", 2)])) == {
        ("node1", "note", "usual", "chain.round_trip")}


@pytest.mark.parametrize("hosts", [1, 3])
def test_on_one_host_a_time_that_the_host_paces_still_counts(hosts):
    documents = cards(4 * hosts)
    for host in range(hosts):
        for document in on_host(f"host{host}", documents[4 * host:4 * host + 4]):
            scale(document, "round_trip", 1 + host)
    scale(documents[0], "round_trip", 2)
    report = fleet(documents, status=1)
    assert [each["outcome"] for each in report["cards"]] == ["fail"] + ["pass"] * (4 * hosts - 1)


@pytest.mark.parametrize("cards_each", [1, 4])
def test_hosts_of_one_name_are_told_apart_by_their_cards_at_one_address(cards_each):
    documents = cards(3 * cards_each)
    for host in range(3):
        on_host("vm", documents[host * cards_each:(host + 1) * cards_each])
    for document in documents[-cards_each:]:
        scale(document, "round_trip", 2)
    assert departures(fleet(documents)) == {("vm", "note", "usual", "chain.round_trip")}

    save(documents[0], "a.json")
    save(documents[-cards_each], "b.json")
    assert "paced by the host" in wgprobe("compare", "--check", "a.json", "b.json").stdout


def test_under_a_shared_name_the_cards_of_one_run_still_judge_each_other():
    documents = cards(8)
    for host in range(2):
        for document in on_host("vm", documents[4 * host:4 * host + 4]):
            document["run_id"] = f"run{host}"
    scale(documents[5], "round_trip", 3)
    assert fleet(documents, status=1)["summary"]["text"] == "7 pass, 1 fail, 0 missing"


def test_instances_of_one_board_are_not_taken_for_two_hosts():
    for number, factor in enumerate((1, 3)):
        document = scale(card(number), "round_trip", factor)
        document["host"]["label"] = "node"
        document["device"]["mig"] = {}
        save(document, f"{number}.json")
    assert "ALARM chain.round_trip" in wgprobe("compare", "--check", "0.json", "1.json",
                                               status=1).stdout


def test_cards_that_moved_to_a_slower_host_pass_against_their_baseline():
    moved = on_host("slow", [scale(each, "round_trip", 2) for each in cards(8)])
    for document in moved:
        document["device"]["pci"] = "0000:01:00.0"
    report = fleet(moved, baseline=cards(8, started=EARLIER))
    assert departures(report) == {("slow", "note", "baseline", "chain.round_trip")}


@pytest.mark.parametrize("backend", ["cuda", "opencl"])
def test_two_real_cards_on_two_hosts_pass_against_each_other(backend):
    h100, h200 = released(f"h100-{backend}"), released(f"h200-{backend}")
    wgprobe("compare", "--check", h100, h200)
    wgprobe("compare", "--check", h200, h100)


@pytest.mark.parametrize("name, nearest", [
    ("compute_unit", "compute_units"), ("peak", "peak_gflops"),
    ("saturaton.wave_time", "saturation.wave_time")])
def test_a_misspelt_requirement_fails_once_and_blames_no_card(name, nearest):
    report = fleet(cards(3), "--require", f"{name}=132", status=1)
    assert report["summary"]["text"] == "3 pass, 0 fail, 0 missing, 1 unknown --require"
    assert report["notes"] == [
        f"--require: no result has a finding '{name}'; the nearest is '{nearest}'."]
    assert departures(report) == set()


def erratic_peak(document):
    finding(document, "peak_gflops").update(value=46000, low=20000, high=67000)


@pytest.mark.parametrize("damage, options, outcome", [
    (lambda document: unsettle(document, "peak_gflops"), [], "not judged"),
    (lambda document: unsettle(document, "compute_units"), [], "not judged"),
    (erratic_peak, [], "fail"),
    (erratic_peak, ["--ignore=peak_gflops"], "pass"),
    (lambda document: unsettle(document, "wave_time"), [], "pass"),
])
def test_a_card_whose_peak_or_units_are_in_doubt_is_not_seen_to_be_healthy(
        damage, options, outcome):
    documents = cards(10)
    damage(documents[3])
    report = fleet(documents, *options, status=int(outcome != "pass"))
    assert [each["outcome"] for each in report["cards"]] == ["pass"] * 3 + [outcome] + ["pass"] * 6


def test_probes_that_the_baseline_lacks_are_named():
    before = [only(document, "chain") for document in cards(3, started=EARLIER)]
    (note,) = fleet(cards(3), baseline=before)["notes"]
    assert note.endswith("the baseline lacks them: saturation, placement.")
