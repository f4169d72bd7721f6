"""What does not count as evidence of a card's health, in `fleet` and `compare` alike."""
import pytest

from fleets import at_speed, by_method_2, cards, compare_outcome, details, fleet, unjudged
from harness import SOURCE, load
from made_up import EARLIER, LATER, card, finding, probe, timing, unsettle, uuid


def outcomes(report):
    return [each["outcome"] for each in report["cards"]]


def without_saturation(document):
    del document["probes"]["saturation"]
    return document


def saturation_ends(status, method=1):
    return lambda document: document["probes"]["saturation"].update(
        status=status, reason="the cause", findings={}, method_version=method)


def under_mps(document):
    document["device"]["mps"] = True
    return document


@pytest.mark.parametrize("spoil", [
    without_saturation,
    saturation_ends("unsupported"),
    saturation_ends("inconclusive"),
    saturation_ends("failed", method=2),
    lambda document: document["probes"]["saturation"]["findings"].pop("peak_gflops"),
    lambda document: unsettle(document, "compute_units"),
    lambda document: unsettle(document, "round_trip"),
    under_mps,
])
def test_a_reference_that_lacks_a_value_passes_no_card(spoil):
    before, after = at_speed(card(started=EARLIER), 0.5), at_speed(card(), 0.5)
    spoil(before)
    assert compare_outcome(before, after) == "not judged"
    report = fleet([after], baseline=[before], status=1)
    assert unjudged(report) == ["node0"]
    assert "give a --baseline" not in details(report)


def test_a_lesser_finding_or_an_ignored_probe_needs_no_reference():
    before = unsettle(card(started=EARLIER), "wave_time")
    assert compare_outcome(before, card()) == "pass"
    assert fleet([card()], baseline=[before])["pass"]
    assert compare_outcome(without_saturation(before), card(), "--ignore=saturation") == "pass"


def test_a_card_under_mps_vouches_only_for_others_under_it():
    slow = [at_speed(each, 0.5) for each in cards(2)]
    assert unjudged(fleet([slow[0], under_mps(slow[1])], status=1)) == ["node0"]
    assert compare_outcome(under_mps(slow[0]), slow[1]) == "pass"


@pytest.mark.parametrize("mps_first, outcome", [(True, "not judged"), (False, "fail")])
def test_mps_excuses_only_the_probes_that_ran_under_it(mps_first, outcome):
    slow = at_speed(card(3), 0.5)
    short = without_saturation(card(3, started="2026-02-01T11:00:00Z"))
    under_mps(slow if mps_first else short)
    assert outcomes(fleet(cards(3) + [slow, short], status=1)) == ["pass"] * 3 + [outcome]


@pytest.mark.parametrize("name", ["write_bandwidth", "latency"])
def test_a_rate_or_main_time_with_no_value_is_not_judged_among_other_cards_either(name):
    documents = cards(4)
    for document in documents:
        document["probes"]["memory"] = probe(
            latency=timing(350, unit="ns"), write_bandwidth=timing(3300, "rate", "GB/s", "higher"),
            read_bandwidth=timing(3200, "rate", "GB/s", "higher"))
    unsettle(documents[3], name)
    assert unjudged(fleet(documents, status=1)) == ["node3"]
    assert compare_outcome(documents[0], documents[3]) == "not judged"


def test_a_backend_with_no_timings_vouches_for_no_other():
    documents = [unsettle(each, "round_trip") for each in cards(3)] + [card(0, backend="opencl")]
    assert unjudged(fleet(documents, status=1)) == ["node0"]


@pytest.mark.parametrize("common, rare", [("cuda", "opencl"), ("opencl", "cuda")])
def test_a_real_card_that_alone_has_a_second_backend_passes(common, rare):
    documents = []
    for number, backend in [(0, common), (1, common), (2, common), (0, rare)]:
        documents.append(load(SOURCE / "results" / f"h100-{backend}.json"))
        documents[-1]["host"]["label"] = f"node{number}"
        documents[-1]["device"]["uuid"] = uuid(number)
    assert outcomes(fleet(documents)) == ["pass"] * 3


def test_a_wide_interval_does_not_meet_a_required_rate_from_afar():
    wide = card()
    finding(wide, "peak_gflops").update(value=33000, low=10000, high=70000)
    assert outcomes(fleet([wide], "--require", "peak_gflops=66000", status=1)) == ["fail"]


@pytest.mark.parametrize("spoil", [
    saturation_ends("inconclusive"),
    lambda document: by_method_2(at_speed(document, 0.85)),
    lambda document: finding(document, "peak_gflops").update(value=56000, low=40000, high=70000),
    lambda document: at_speed(document, 0.99),
])
@pytest.mark.parametrize("run_ids", ["ab", "ba"])
def test_two_results_of_one_second_that_differ_at_all_do_not_pass(spoil, run_ids):
    pair = [card(3), card(3)]
    spoil(pair[0])
    for document, run_id in zip(pair, run_ids):
        document["run_id"] = run_id
    assert unjudged(fleet(cards(3) + pair, status=1)) == ["node3"]


@pytest.mark.parametrize("sick_date, outcome", [
    ("1970-01-01T00:03:20Z", "not judged"),
    ("2026-02-01T03:00:00 PST", "not judged"),
    ("2026-02-01 01:00:00 PM", "not judged"),
    ("2025-11-31T10:00:00Z", "not judged"),
    ("2026-02-01T03:00:00,5-08:00", "fail"),
    ("2026-02-01T11:00:00", "fail"),
    ("2026-02-01T18:00:00.25+0900", "pass"),
])
def test_a_date_is_read_whole_or_not_at_all(sick_date, outcome):
    documents = cards(4) + [at_speed(card(3, started=sick_date), 0.5)]
    assert outcomes(fleet(documents, status=int(outcome != "pass")))[3] == outcome


def test_the_verdict_says_when_the_round_was():
    documents = cards(2) + [card(2, started="2026-01-31T10:00:00Z")]
    assert fleet(documents)["table"].splitlines()[2] == f"  The newest result is from {LATER}."
