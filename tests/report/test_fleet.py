import csv
import json
from pathlib import Path

import pytest

from fleets import cards, departures, fleet, summary, unjudged, usual
from harness import RESULTS, refusal, wgprobe
from made_up import EARLIER, card, finding, save_all, scale, unsettle, uuid


def test_cards_that_depart_from_the_usual_are_named():
    documents = cards(199)
    finding(documents[3], "compute_units")["value"] = 130
    scale(documents[40], "wave_time", 1.2)
    scale(documents[41], "wave_time", 0.8)
    documents[50]["device"]["driver"] = "0.9"
    for number, document in enumerate(documents):
        finding(document, "fused_off")["value"] = str(number % 7)

    report = fleet(documents, "--expect-cards", 200, status=1)
    assert report["summary"]["text"] == "197 pass, 2 fail, 1 missing"
    assert departures(report) == {
        ("node3", "alarm", "usual", "saturation.compute_units"),
        ("node40", "alarm", "usual", "saturation.wave_time"),
        ("node41", "note", "usual", "saturation.wave_time"),
        ("node50", "note", "usual", "driver")}
    assert f"FAIL: node3, {uuid(3)}" in report["table"]
    assert [usual(report, "compute_units")[key] for key in ("value", "lowest", "agreeing")] == [
        132, 130, 198]

    lines = list(csv.DictReader(wgprobe("fleet", "now", "--format", "csv").stdout.splitlines()))
    assert [line["uuid"] for line in lines if line["record"] == "card" and line["outcome"] == "fail"
            ] == [uuid(3), uuid(40)]


def test_of_two_cards_the_worse_one_fails():
    documents = cards(2)
    finding(documents[0], "compute_units")["value"] = 131
    scale(documents[0], "peak_gflops", 0.9)
    assert departures(fleet(documents, status=1)) == {
        ("node0", "alarm", "usual", "saturation.compute_units"),
        ("node0", "alarm", "usual", "saturation.peak_gflops")}


def test_models_and_backends_are_judged_apart_and_a_card_counts_once():
    opencl = [scale(each, "round_trip", 2) for each in cards(2, backend="opencl")]
    small = card(2)
    small["device"]["name"] = "Model S"
    finding(small, "compute_units")["value"] = 20

    report = fleet(cards(2) + opencl + [small], "--expect-cards", 4, status=1)
    assert report["summary"]["text"] == "2 pass, 0 fail, 1 missing, 1 not judged"
    assert len(report["groups"]) == 3


def test_real_results_can_be_judged():
    found = json.loads(wgprobe("fleet", *RESULTS, "--format", "json").stdout)
    assert found["unreadable"] == []
    assert all(group["usual"] for group in found["groups"])


def test_only_the_newest_result_of_a_card_counts():
    old = scale(card(0, started="2026-02-01T11:30:00.5+02:00"), "wave_time", 3)
    assert summary(cards(3, started="2026-02-01 10:00:00Z") + [old]) == "3 pass, 0 fail, 0 missing"


def test_a_failed_probe_fails_its_card_and_a_missing_one_is_not_judged():
    documents = cards(5)
    documents[0]["probes"]["chain"].update(status="failed", reason="device lost")
    del documents[1]["probes"]["chain"]
    unsettle(documents[2], "wave_time")["probes"]["chain"]["parameters"]["warning"] = "busy"
    assert departures(fleet(documents, status=1)) == {
        ("node0", "alarm", None, "chain"), ("node1", "not judged", "usual", "chain"),
        ("node2", "note", "usual", "saturation.wave_time"), ("node2", "note", None, "chain")}


def test_a_fleet_in_which_all_failed_does_not_pass():
    documents = cards(2)
    for document in documents:
        document["probes"]["chain"].update(status="failed", reason="device lost")
    assert summary(documents, status=1) == "0 pass, 2 fail, 0 missing"


def test_a_baseline_shows_missing_new_and_slower_cards():
    documents = [card(0), scale(card(1), "round_trip", 1.5), card(2), card(9)]
    documents[2]["host"]["label"] = "moved"
    report = fleet(documents, baseline=cards(4, started=EARLIER), status=1)
    assert {each["label"]: (each["outcome"], each["new"]) for each in report["cards"]} == {
        "node0": ("pass", False), "node1": ("fail", False), "moved": ("pass", False),
        "node3": ("missing", False), "node9": ("pass", True)}
    assert ("node1", "alarm", "baseline", "chain.round_trip") in departures(report)
    assert f"MISSING: node3, {uuid(3)}" in report["table"]


def test_without_uuids_cards_pair_by_host_and_address():
    def on_one_host(started):
        documents = cards(2, started=started)
        for number, document in enumerate(documents):
            document["host"]["label"] = "node"
            document["device"].update(uuid=None, pci=f"0000:0{number}:00.0")
        return documents

    before = on_one_host(EARLIER)
    scale(before[1], "wave_time", 0.5)
    report = fleet(on_one_host("2026-03-01T00:00:00Z"), baseline=before, status=1)
    assert [each["outcome"] for each in report["cards"]] == ["pass", "fail"]


@pytest.mark.parametrize("platform, pci", [
    ("Intel(R) OpenCL Graphics", "0000:00:02.0"), ("ARM Platform", None), ("Another SoC", None)])
def test_a_uuid_made_from_the_model_or_address_tells_no_hosts_apart(platform, pci):
    documents = [card(n, started=f"2026-02-01T10:00:0{n}Z", backend="opencl") for n in range(3)]
    for document in documents:
        document["device"].update(platform=platform, uuid=uuid(0), pci=pci)
    assert summary(documents) == "3 pass, 0 fail, 0 missing"


@pytest.mark.parametrize("second, count", [
    ({"platform": "rusticl", "name": "radeonsi"}, 1),
    ({"platform": "rusticl", "name": "radeonsi", "pci": "0001:3b:00.0"}, 2),
    ({}, 2),
    ({"backend": "cuda", "name": "Partition"}, 2),
], ids=["two drivers", "two addresses", "partitions", "partitions through two backends"])
def test_two_uuids_at_one_address_are_one_card_only_under_two_drivers(second, count):
    documents = cards(2, backend="opencl")
    for document in documents:
        document["host"]["label"] = "node"
        document["device"]["platform"] = "Vendor"
    documents[1]["device"].update(second)
    assert summary(documents, "--require", "peak_gflops>1") == f"{count} pass, 0 fail, 0 missing"


def part(number, units):
    document = card(number, started="2026-02-01T11:00:00Z")
    document["device"]["part"] = {"units": units, "of_units": 132}
    finding(document, "compute_units")["value"] = units
    return document


def test_parts_of_a_card_are_judged_apart_from_it():
    report = fleet(cards(3) + [part(0, 16), part(1, 16), part(1, 8)], "--require",
                   "compute_units=132")
    assert report["summary"]["text"] == "3 pass, 0 fail, 0 missing"
    assert [(group.get("part_units"), group["cards"]) for group in report["groups"]] == [
        (None, 3), (16, 2), (8, 1)]
    assert "Model X (cuda on 16 units): 2 cards" in report["table"]


def test_a_part_does_not_vouch_for_its_card():
    assert departures(fleet(cards(2) + [part(2, 16), part(3, 16)], status=1)) == {
        (label, "not judged", "usual", "backend") for label in ("node2", "node3")}


def test_hosts_that_give_one_uuid_at_one_time_hide_no_card():
    def with_one_uuid(**settings):
        documents = cards(3, **settings)
        for document in documents:
            document["device"]["uuid"] = uuid(0)
        return documents

    documents = with_one_uuid()
    finding(documents[0], "compute_units")["value"] = 130
    report = fleet(documents, baseline=with_one_uuid(started=EARLIER), status=1)
    assert departures(report) == {("node0", "alarm", against, "saturation.compute_units")
                                  for against in ("usual", "baseline")}
    assert report["summary"]["text"] == "2 pass, 1 fail, 0 missing"


def test_a_result_left_out_for_another_hosts_is_told_of():
    moved = card(0, started=EARLIER)
    moved["host"]["label"] = "elsewhere"
    assert "1 had the same UUID under another host label" in fleet([moved, *cards(2)])["notes"][1]


def test_a_card_with_nothing_to_compare_does_not_pass():
    documents = cards(4)
    documents[0]["probes"] = {}
    assert unjudged(fleet(documents, status=1)) == ["node0"]


def test_a_probe_that_is_inconclusive_on_most_cards_is_named_on_each():
    documents = cards(5)
    for document in documents[2:]:
        document["probes"]["chain"].update(status="inconclusive", reason="busy", findings={})
    assert departures(fleet(documents, status=1)) == {
        (label, "not judged", None, "chain") for label in ("node2", "node3", "node4")}


@pytest.mark.parametrize("factor, expected", [
    (0.9, "0 pass, 10 fail, 0 missing, 1 finding worse fleet-wide"),
    (0.96, "10 pass, 0 fail, 0 missing, 1 finding worse fleet-wide"),
])
def test_a_driver_that_slows_every_card_does_not_pass(factor, expected):
    documents = [scale(each, "peak_gflops", factor) for each in cards(10)]
    report = fleet(documents, baseline=cards(10, started=EARLIER), status=1)
    assert report["summary"]["text"] == expected
    shift = usual(report, "peak_gflops")["shift"]
    assert shift["change_percent"] == pytest.approx(100 * (factor - 1))
    wgprobe("fleet", "now", "--baseline", "before", "--check", "--threshold", "12")


def test_a_driver_that_speeds_every_card_up_passes():
    documents = [scale(each, "round_trip", 0.5) for each in cards(10)]
    report = fleet(documents, baseline=cards(10, started=EARLIER))
    assert usual(report, "round_trip")["shift"]["verdict"] == "faster"


def test_in_a_folder_that_keeps_history_a_dead_card_does_not_pass_on_its_old_results():
    history = cards(3, started="2025-01-01T00:00:00Z") + cards(3, started=EARLIER)
    assert summary(history + cards(2), baseline=history, status=1) == "2 pass, 0 fail, 1 missing"


def test_a_folder_can_be_its_own_baseline():
    save_all(cards(3, started=EARLIER) + [card(0), scale(card(1), "wave_time", 2)], "all")
    out = wgprobe("fleet", "all", "--baseline", "all", "--check", status=1).stdout
    assert out.splitlines()[-1] == "1 pass, 1 fail, 1 missing"


def test_a_card_that_lost_one_backend_is_not_judged():
    before = [card(started=EARLIER), card(started=EARLIER, backend="opencl")]
    assert unjudged(fleet([card()], baseline=before, status=1)) == ["node0"]


def test_a_cpu_does_not_stand_in_for_a_dead_card():
    cpu = card(2, backend="opencl")
    cpu["device"].update(type="cpu", name="CPU", uuid=None, pci=None)
    assert fleet(cards(2) + [cpu], "--expect-cards", 3, status=1)["summary"]["missing"] == 1


@pytest.mark.parametrize("condition, status", [
    ("compute_units=132", 0), ("saturation.compute_units == 132.0", 0), ("compute_units=144", 1),
    ("compute_units!=132", 1), ("compute_units>132", 1), ("compute_units>=132", 0),
    ("wave_time<60", 1), ("wave_time<=70", 0), ("wave_time=67.2", 0), ("fused_off=3, 17", 0),
    ("fused_off>1", 1), ("compute_units!=many", 1),
])
def test_requirements_hold_for_every_card(condition, status):
    assert fleet(cards(2), "--require", condition, status=status)["summary"]["fail"] == 2 * status


def test_unreadable_files_and_unsettled_requirements_are_named_and_the_rest_judged():
    Path("now").mkdir()
    Path("now/cut.json").write_text(json.dumps(card(7))[:200], encoding="utf-8")
    assert "now/cut.json: line 1" in fleet(cards(2), status=1)["table"]

    report = fleet([unsettle(card(2), "compute_units")], "--require", "compute_units=132", status=1)
    assert report["summary"]["text"] == "2 pass, 0 fail, 0 missing, 1 not judged, 1 unreadable"
    assert ("node2", "not judged", "required", "compute_units") in departures(report)


@pytest.mark.parametrize("options, cause", [
    (["--require", "compute_units"], "--require: 'compute_units' is not"),
    (["--require", "=3"], "--require"),
    (["--require", "wave_time<fast"], "--require"),
    (["--require", "wave_time=<3"], "--require"),
    (["--expect-cards", "0"], "--expect-cards"),
    (["--max-age", "-1"], "--max-age"),
    (["--max-age", "a week"], "--max-age"),
    (["--baseline", "absent"], "cannot read absent"),
    (["--ignore", "chian"], "--ignore: no result has a probe or finding 'chian'; the nearest is "
                            "'chain'"),
    (["--format", "xml"], "html, junit"),
])
def test_bad_options_are_refused(options, cause):
    assert cause in refusal("fleet", save_all(cards(1), "now"), *options)
