"""The third answer of `fleet --check` and `compare --check`: it fails the check, blames no card and
says what to do."""
import csv
from xml.etree import ElementTree

import pytest

from fleets import (at_speed, by_method_2, cards, compare_outcome, departures, details, failing,
                    fleet, nodes, summary, unjudged)
from harness import save, wgprobe
from made_up import EARLIER, LATER, card, finding, probe, save_all, scale, timing, unsettle, uuid

FUTURE = "2999-01-01T00:00:00Z"


def test_a_card_at_half_speed_fails_under_any_method():
    documents = cards(10)
    by_method_2(at_speed(documents[3], 0.5))
    assert failing(fleet(documents, status=1)) == ["node3"]


def test_the_cards_of_the_usual_method_fail_at_half_the_speed_of_another():
    documents = [at_speed(each, 0.5) for each in cards(8)] + [*map(by_method_2, cards(10)[8:])]
    assert failing(fleet(documents, status=1)) == nodes(range(8))


@pytest.mark.parametrize("factor", [0.85, 1])
def test_a_card_that_is_alone_with_its_method_is_not_judged(factor):
    documents = cards(10)
    by_method_2(at_speed(documents[3], factor))
    report = fleet(documents, status=1)
    assert unjudged(report) == ["node3"]
    assert "with one release" in details(report)


@pytest.mark.parametrize("factor, expected", [(1.02, []), (0.85, nodes(range(3))),
                                              (1.18, nodes(range(3, 10)))])
def test_cards_of_one_method_cannot_vouch_for_a_loss_that_they_all_share(factor, expected):
    documents = [by_method_2(at_speed(each, factor)) for each in cards(3)] + cards(10)[3:]
    assert unjudged(fleet(documents, status=int(bool(expected)))) == expected


def test_its_own_baseline_judges_a_card_that_is_alone_with_its_method():
    def round_of(started):
        return cards(3, started=started) + [by_method_2(card(3, started=started))]

    assert fleet(round_of(LATER), baseline=round_of(EARLIER))["summary"]["pass"] == 4


@pytest.mark.parametrize("factor, outcome", [(0.5, "fail"), (0.85, "not judged"),
                                             (1, "not judged")])
def test_against_a_baseline_of_another_method_only_a_gross_loss_is_judged(factor, outcome):
    documents = [by_method_2(at_speed(each, factor)) for each in cards(10)]
    report = fleet(documents, baseline=cards(10, started=EARLIER), status=1)
    assert {each["outcome"] for each in report["cards"]} == {outcome}
    assert compare_outcome(card(started=EARLIER), documents[0]) == outcome


def test_another_method_of_a_probe_that_only_counts_passes():
    after = card()
    after["probes"]["placement"]["method_version"] = 2
    assert compare_outcome(card(), after) == "pass"
    assert fleet([after], baseline=[card(started=EARLIER)])["pass"]


@pytest.mark.parametrize("options, outcome", [
    ([], "not judged"),
    (["--require", "compute_units=132"], "not judged"),
    (["--require", "round_trip<20"], "not judged"),
    (["--require", "peak_gflops<70000"], "not judged"),
    (["--require", "peak_gflops>=60000"], "fail"),
    (["--require", "peak_gflops>=30000"], "pass"),
])
def test_a_card_that_is_alone_under_its_name_needs_a_required_speed(options, outcome):
    documents = cards(4)
    at_speed(documents[3], 0.5)["device"]["name"] = "Model X Rev. 2"
    report = fleet(documents, *options, status=int(outcome != "pass"))
    assert [each["outcome"] for each in report["cards"]] == ["pass"] * 3 + [outcome]
    assert ("give a --baseline" in details(report)) == (outcome == "not judged")


@pytest.mark.parametrize("factor, expected", [(1, []), (0.85, ["node0"])])
def test_a_backend_that_only_one_card_has_must_keep_up_with_its_other(factor, expected):
    documents = cards(3) + [at_speed(card(0, backend="opencl"), factor)]
    assert unjudged(fleet(documents, status=len(expected))) == expected


def test_a_baseline_judges_a_lone_card_only_in_what_it_holds():
    assert fleet([card()], baseline=[card(started=EARLIER)])["pass"]
    before = unsettle(card(started="2026-01-02T00:00:00Z"), "peak_gflops")
    assert unjudged(fleet([], baseline=[before], status=1)) == ["node0"]
    assert compare_outcome(before, card()) == "not judged"


@pytest.mark.parametrize("factor, outcome", [(0.5, "fail"), (1 / 1.3, "fail"),
                                             (0.85, "not judged")])
def test_nine_slow_cards_do_not_pass_beside_a_healthy_one(factor, outcome):
    report = fleet([at_speed(each, factor) for each in cards(9)] + [card(9)], status=1)
    assert [each["outcome"] for each in report["cards"]] == [outcome] * 9 + ["pass"]
    assert "node9 has 66000 GFLOP/s" in details(report)


def test_one_card_with_more_units_leaves_the_others_not_judged():
    documents = cards(10)
    finding(documents[9], "compute_units")["value"] = 133
    assert unjudged(fleet(documents, status=1)) == nodes(range(9))


@pytest.mark.parametrize("count", [5, 10, 200])
def test_a_small_lead_of_a_few_is_a_note(count):
    documents = cards(count)
    for document in documents[:2]:
        at_speed(document, 1.055)
    assert {each[:2] for each in departures(fleet(documents))} == {("node0", "note"),
                                                                   ("node1", "note")}


def test_a_small_lead_of_many_sets_the_standard():
    documents = [at_speed(each, 0.92) for each in cards(6)] + cards(10)[6:]
    assert failing(fleet(documents, status=1)) == nodes(range(6))


def test_a_peak_that_is_high_only_by_noise_holds_up_no_other_card():
    documents = cards(10)
    finding(documents[0], "peak_gflops").update(value=90000, low=66000, high=120000)
    assert fleet(documents)["pass"]


def test_an_old_result_does_not_stand_for_its_card():
    documents = cards(7) + [card(7, started="2024-02-01T10:00:00Z")]
    report = fleet(documents, "--expect-cards", 8, status=1)
    assert report["summary"]["text"] == "7 pass, 0 fail, 1 missing"
    assert "--max-age" in details(report)
    assert summary([], "--expect-cards", 8, "--max-age", 800) == "8 pass, 0 fail, 0 missing"


@pytest.mark.parametrize("started, options, status", [
    ("2026-01-25T10:00:00Z", [], 0), ("2026-01-25T09:59:59Z", [], 1),
    ("2026-01-31T21:00:00Z", ["--max-age", 0.5], 1)])
def test_the_age_counts_from_the_newest_result(started, options, status):
    report = fleet([*cards(2), card(2, started=started)], *options, status=status)
    assert report["summary"]["missing"] == status


def test_a_short_run_does_not_renew_an_old_result():
    documents = cards(2)
    for document in documents:
        del document["probes"]["saturation"]
    report = fleet(documents + cards(2, started=EARLIER), status=1)
    assert departures(report) == {(label, "not judged", None, "saturation")
                                  for label in nodes(range(2))}


@pytest.mark.parametrize("healthy_date, sick_date", [
    (FUTURE, LATER), (LATER, FUTURE), (LATER, "yesterday"), (LATER, ""), ("?", LATER),
    (LATER, LATER)])
@pytest.mark.parametrize("run_ids", ["ab", "ba", "aa"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_date_that_tells_no_order_hides_no_sick_result(healthy_date, sick_date, run_ids, step):
    pair = [card(3, started=healthy_date), at_speed(card(3, started=sick_date), 0.85)]
    for document, run_id in zip(pair, run_ids):
        document["run_id"] = run_id
    report = fleet(cards(3) + pair[::step], status=1)
    assert [each["outcome"] for each in report["cards"]] == [
        "pass", "pass", "pass", "fail" if sick_date == LATER else "not judged"]
    assert "now/00" in details(report)


def test_a_result_from_the_future_ages_no_other_and_does_not_pass():
    report = fleet(cards(3) + [card(3, started=FUTURE)], baseline=cards(4, started=EARLIER),
                   status=1)
    assert report["summary"]["text"] == "3 pass, 0 fail, 0 missing, 1 not judged"
    assert "set its host's clock" in details(report)


def test_copies_of_a_result_and_a_slow_local_clock_do_no_harm():
    assert summary(cards(3, started=FUTURE) * 2) == "3 pass, 0 fail, 0 missing"


def instance(number, **device):
    document = card(number)
    document["host"]["label"] = "node6"
    document["device"].update({"name": "Model X MIG 3g.40gb", **device})
    return document


@pytest.mark.parametrize("device", [
    {}, {"name": "Model X"}, {"pci": None}, {"pci": None, "mig": {"card_uuid": uuid(99)}}])
def test_the_instances_of_one_board_count_as_one_card(device):
    documents = cards(6) + [instance(6, **device), instance(7, **device)]
    assert fleet(documents, "--expect-cards", 8, status=1)["summary"]["missing"] == 1
    assert fleet([], "--expect-cards", 7, "--require", "peak_gflops>60000")["pass"]


@pytest.mark.parametrize("first, second, judged", [
    ({}, {}, False),
    ({"pci": None}, {}, False),
    ({"mig": {"card_uuid": uuid(98)}}, {"mig": {"card_uuid": uuid(98)}}, False),
    ({"mig": {"card_uuid": uuid(98)}}, {"mig": {"card_uuid": uuid(99)}}, True),
    ({"pci": "0000:01:00.0"}, {"pci": "0000:02:00.0"}, True)])
def test_the_instances_of_one_board_do_not_vouch_for_each_other(first, second, judged):
    documents = [at_speed(instance(6, **first), 0.5), at_speed(instance(7, **second), 0.5)]
    report = fleet(documents, status=int(not judged))
    assert report["summary"]["not_judged"] == (0 if judged else 2)


def test_instances_in_containers_of_their_own_are_known_by_their_board():
    documents = cards(8)
    for document in documents[6:]:
        document["device"]["mig"] = {"card_uuid": uuid(99)}
        finding(document, "compute_units")["value"] = 60
    assert (summary(documents, "--expect-cards", 8, status=1)
            == "6 pass, 0 fail, 1 missing, 2 not judged")


def test_a_loss_under_mps_blames_no_card():
    documents = cards(4)
    at_speed(documents[3], 0.5)["device"]["mps"] = True
    documents[2]["device"]["mps"] = True
    report = fleet(documents, "--require", "peak_gflops>60000", status=1)
    assert unjudged(report) == ["node3"]
    assert "without MPS" in details(report)
    assert compare_outcome(card(), documents[3]) == "not judged"


def with_peak(value, low, high):
    return lambda document: finding(document, "peak_gflops").update(value=value, low=low, high=high)


def with_status(status):
    return lambda document: document["probes"]["chain"].update(status=status, reason="the cause")


@pytest.mark.parametrize("damage, outcome", [
    (with_peak(33000, 10000, 70000), "fail"),
    (with_peak(56000, 40000, 70000), "not judged"),
    (with_peak(65000, 40000, 70000), "pass"),
    (lambda document: unsettle(document, "peak_gflops"), "not judged"),
    (lambda document: finding(document, "peak_gflops").update(unit="TFLOP/s"), "not judged"),
    (lambda document: document["probes"].pop("saturation"), "not judged"),
    (with_status("inconclusive"), "not judged"),
    (with_status("unsupported"), "not judged"),
    (with_status("failed"), "fail"),
])
def test_compare_and_fleet_agree(damage, outcome):
    documents = cards(5)
    damage(documents[4])
    status = int(outcome != "pass")
    assert compare_outcome(card(4, started=EARLIER), documents[4]) == outcome
    assert fleet(documents, status=status)["cards"][4]["outcome"] == outcome
    assert fleet([], baseline=cards(5, started=EARLIER), status=status)["cards"][4][
        "outcome"] == outcome


@pytest.mark.parametrize("device_type, outcome", [
    ("gpu", "not judged"), ("accelerator", "not judged"), ("cpu", "pass")])
def test_a_probe_that_is_inconclusive_everywhere_passes_only_on_a_cpu(device_type, outcome):
    documents = cards(2)
    for document in documents:
        document["device"]["type"] = device_type
        document["probes"]["barrier"] = probe(atomic=timing(1.4))
        unsettle(document, "atomic")["probes"]["barrier"].update(status="inconclusive",
                                                                 reason="too noisy")

    report = fleet(documents, status=int(outcome != "pass"))
    assert [each["outcome"] for each in report["cards"]] == [outcome] * 2
    assert compare_outcome(*documents) == outcome
    assert compare_outcome(*documents, "--ignore", "barrier") == "pass"
    assert fleet([], "--ignore", "barrier")["pass"]


def test_every_format_gives_the_third_answer():
    documents = cards(3)
    with_status("inconclusive")(documents[1])
    folder = save_all(documents, "now")
    out = {form: wgprobe("fleet", folder, "--check", "--format", form, status=1).stdout
           for form in ("table", "markdown", "html", "csv", "junit")}

    for form in ("table", "markdown", "html"):
        assert "NOT JUDGED: node1" in out[form] and "run it again" in out[form]
    assert [line["outcome"] for line in csv.DictReader(out["csv"].splitlines())
            if line["record"] == "card"] == ["pass", "not judged", "pass"]
    assert [each.get("type") for each in ElementTree.fromstring(out["junit"]).iter("failure")] == [
        "not judged"]


def test_a_change_within_the_threshold_is_not_called_the_same():
    out = wgprobe("compare", save(card(), "a.json"),
                  save(scale(card(), "round_trip", 1.29), "b.json")).stdout
    assert "within 30%, +29.0%" in out and "within the threshold" in out and "same" not in out
