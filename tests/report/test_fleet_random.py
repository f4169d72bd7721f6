"""What must hold for `fleet --check` on any fleet. The fleets are seeded and random, and are built
from the findings of real GPUs."""
import copy
import json
import random
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from harness import SOURCE, load, save, wgprobe
from made_up import finding, scale, uuid

# The largest value over the smallest in repeat runs (docs/performance.md). The rates, of which one
# card's spread by under 1%, get more, to stand for differences between cards.
SPREADS = {"latency": 0.018, "graph": 0.026, "atomic": 0.039, "queued": 0.12, "round_trip": 0.18,
           "relaunch": 0.37, "in_order": 0.4, "across_queues": 0.47}
USUAL_SPREAD = 0.02
RATES = ["clock_mhz", "peak_gflops", "groups_per_us", "read_bandwidth", "write_bandwidth",
         "copy_bandwidth"]
LAST_ROUND = datetime(2026, 2, 1)
MODELS = {}


def model(name, backend):
    key = f"{name}-{backend}"
    if key not in MODELS:
        MODELS[key] = load(SOURCE / "results" / f"{key}.json")
        for probe in MODELS[key]["probes"].values():
            probe.update(series={}, model=None, parameters={})
    return MODELS[key]


def measure(generator, card, backend, round_start):
    document = copy.deepcopy(model(card["model"], backend))
    started = round_start + timedelta(seconds=generator.randrange(card["window_s"]))
    document["run_id"] = f"{generator.getrandbits(64):016x}"
    document["host"].update(label=card["host"], started=f"{started.isoformat()}Z")
    document["device"].update(uuid=card["uuid"], pci=card["pci"])

    for name, probe in document["probes"].items():
        probe["method_version"] += name in card["new_methods"]
        for key, found in probe["findings"].items():
            if found.get("low") is not None:
                factor = (1 + SPREADS.get(key, USUAL_SPREAD)) ** generator.uniform(-0.5, 0.5)
                found.update({end: found[end] * factor for end in ("value", "low", "high")})
    return document


def healthy_fleet(generator):
    """The newest round, and earlier ones. Each model and set of methods has at least two cards."""
    cards = []
    for name in generator.sample(["h100", "h200"], generator.randint(1, 2)):
        backends = generator.choice([["cuda"], ["opencl"], ["cuda", "opencl"]])
        newer = generator.sample(["saturation", "memory", "chain", "dispatch"], 2)
        for new_methods in [[], newer][:generator.randint(1, 2)]:
            per_host = generator.choice([1, 2, 8])
            host = f"{name}-{len(cards)}"
            for index in range(generator.randint(2, 7)):
                cards.append({"model": name, "backends": backends, "new_methods": new_methods,
                              "host": f"{host}-{index // per_host}", "uuid": uuid(len(cards)),
                              "pci": f"0000:{index % per_host:02x}:00.0",
                              "window_s": generator.choice([1, 600, 5 * 86400])})

    return [[measure(generator, card, backend, LAST_ROUND - timedelta(days=6 * age))
             for card in cards for backend in card["backends"]]
            for age in range(generator.randint(1, 3))]


def check(generator, now, baseline, status):
    """The report, from files with random names that are given in a random order."""
    folder = Path(tempfile.mkdtemp(dir="."))
    paths = [[save(each, folder / f"{generator.getrandbits(48):x}.json")
              for each in generator.sample(documents, len(documents))]
             for documents in (now, baseline)]
    report = json.loads(wgprobe("fleet", *paths[0], *(f"--baseline={each}" for each in paths[1]),
                                "--check", "--format", "json", status=status).stdout)

    verdicts = [(card["uuid"], card["outcome"], [
        (each["concern"], each["subject"]) for result in card["results"]
        for each in result["departures"]]) for card in report["cards"]]
    return verdicts, report["summary"], report["groups"]


def damage(generator, document):
    if generator.random() < 0.3:
        finding(document, generator.choice(["compute_units", "units_seen"]))["value"] -= 1
    else:
        scale(document, generator.choice(RATES), generator.choice([0.85, 0.85, 0.7, 0.5]))


def disguise(generator, sick, healthy):
    """Returns results that might hide the sick one, which it may also change."""
    trick = generator.randrange(8)
    if trick == 0:
        for probe in sick["probes"].values():
            probe["method_version"] = 9
    elif trick == 1:
        sick["device"]["name"] += " Rev. 2"
    elif trick == 2:
        healthy["host"]["started"] = "2999-01-01T00:00:00Z"
    elif trick == 3:
        sick["host"]["started"] = "last night"
    elif trick == 4:
        healthy["run_id"] = generator.choice(["0", "z", sick["run_id"]])
    return [healthy] if trick in (2, 3, 4) else []


def arrange(generator, rounds):
    """Earlier rounds lie in the same folder, or are the baseline, or both."""
    earlier = [each for documents in rounds[1:] for each in documents]
    every = rounds[0] + earlier
    return generator.choice([(rounds[0], earlier), (every, []), (every, every if earlier else [])])


@pytest.mark.parametrize("seed", range(20))
def test_a_healthy_fleet_always_passes_whatever_the_files_are_called(seed):
    generator = random.Random(seed)
    now, baseline = arrange(generator, healthy_fleet(generator))
    assert check(generator, now, baseline, 0) == check(generator, now, baseline, 0)


@pytest.mark.parametrize("seed", range(100, 140))
def test_a_sick_card_never_passes_whatever_the_files_are_called(seed):
    generator = random.Random(seed)
    rounds = healthy_fleet(generator)
    first = generator.choice(rounds[0])
    healthy = copy.deepcopy(first)

    # Up to all but one of the cards that are like the first share its fault.
    alike = [each for each in rounds[0] if each is not first and all(
        each["device"][key] == first["device"][key] for key in ("name", "backend")) and all(
        probe["method_version"] == first["probes"][name]["method_version"]
        for name, probe in each["probes"].items())]
    sick = [first] + alike[1:generator.choice([1, 1, 3, len(alike)])]
    fault = generator.random()
    for document in sick:
        damage(random.Random(fault), document)
    if len(sick) == 1:
        rounds[0] += disguise(generator, first, healthy)

    now, baseline = arrange(generator, rounds)
    found = check(generator, now, baseline, 1)
    assert found == check(generator, now, baseline, 1)

    sick_uuids = {each["device"]["uuid"] for each in sick}
    for card, outcome, _ in found[0]:
        assert outcome != ("pass" if card in sick_uuids else "fail"), card
