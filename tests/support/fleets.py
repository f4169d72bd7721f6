"""Runs `wgprobe fleet --check` on invented results."""
import json

from harness import save, wgprobe
from made_up import card, save_all, scale


def cards(number, **settings):
    return [card(each, **settings) for each in range(number)]


def fleet(documents, *options, baseline=None, status=0):
    """The JSON report. The table must start and end with the same summary, and fit a terminal."""
    arguments = ["fleet", save_all(documents, "now"), "--check", *options]
    if baseline:
        arguments += ["--baseline", save_all(baseline, "before")]

    found = json.loads(wgprobe(*arguments, "--format", "json", status=status).stdout)
    found["table"] = wgprobe(*arguments, status=status).stdout
    verdict, *_, last = found["table"].splitlines()
    assert last == found["summary"]["text"]
    assert verdict == f"{['PASS', 'FAIL'][status]}: {last}"
    assert max(map(len, found["table"].splitlines())) <= 80
    return found


def summary(*arguments, **settings):
    return fleet(*arguments, **settings)["summary"]["text"]


def departures(report):
    return {(each["label"], departure["concern"], departure["against"], departure["subject"])
            for each in report["cards"] for result in each["results"]
            for departure in result["departures"]}


def usual(report, name):
    (found,) = [each for each in report["groups"][0]["usual"] if each["name"] == name]
    return found


def with_outcome(report, outcome):
    return [each["label"] for each in report["cards"] if each["outcome"] == outcome]


def failing(report):
    return with_outcome(report, "fail")


def unjudged(report):
    """The cards that are not judged, in a report that blames none."""
    assert failing(report) == []
    return with_outcome(report, "not judged")


def by_method_2(document):
    for each in document["probes"].values():
        each["method_version"] = 2
    return document


def nodes(numbers):
    return [f"node{number}" for number in numbers]


def at_speed(document, factor):
    return scale(scale(document, "peak_gflops", factor), "wave_time", 1 / factor)


def details(report):
    return " ".join(departure["detail"] for each in report["cards"] for result in each["results"]
                    for departure in result["departures"])


def compare_outcome(before, after, *options):
    """In the words of `fleet`."""
    arguments = ["compare", save(before, "a.json"), save(after, "b.json"), *options]
    found = json.loads(wgprobe(*arguments, "--format", "json").stdout)
    wgprobe(*arguments, "--check", status=int(not found["pass"]))
    tally = found["results"][1]
    return "fail" if tally["alarms"] else "not judged" if tally["not_judged"] else "pass"
