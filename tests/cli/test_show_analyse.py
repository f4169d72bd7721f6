import json
import os
from pathlib import Path

import pytest

from harness import SOURCE, findings, load, refusal, save, wgprobe


@pytest.fixture
def result():
    """A real result, cut down to one probe."""
    document = load(SOURCE / "results" / "h200-cuda.json")
    document["probes"] = {"saturation": document["probes"]["saturation"]}
    return document


def shown(*paths):
    return " ".join(wgprobe("show", *paths).stdout.split())


def test_show_names_the_device_and_every_finding(result):
    text = shown(save(result, "a.json"))
    assert text.startswith(result["device"]["name"])
    assert "compute_units 132 groups, as reported" in text
    assert set(findings(result, "saturation")) <= set(text.split())


def test_show_sets_a_differing_report_and_a_failure_beside_the_findings(result):
    result["probes"]["saturation"]["findings"]["compute_units"]["reported"] = 66
    result["probes"]["later"] = {"status": "failed", "reason": "it broke", "method_version": 1}
    text = shown(save(result, "a.json"))
    assert "132 groups, but the driver reports 66" in text
    assert "later failed it broke" in text


def test_show_takes_folders_and_names_that_look_like_options(result):
    os.mkdir("in")
    for path in ["in/b.json", "in/a.json", "--c.json"]:
        result["device"]["name"] = f"Card:{path}"
        save(result, path)
    cards = [word for word in shown("in", "--", "--c.json").split() if word.startswith("Card:")]
    assert cards == ["Card:in/a.json", "Card:in/b.json", "Card:--c.json"]


def test_a_bad_file_does_not_hide_the_others(result):
    done = wgprobe("show", save([], "bad.json"), save(result, "good.json"), status=2)
    assert "compute_units" in done.stdout
    assert "bad.json" in done.stderr and "good.json" not in done.stderr


@pytest.mark.parametrize("command", [["show"], ["analyse", "-o", "out.json"]], ids=lambda c: c[0])
@pytest.mark.parametrize("content, cause, fix", [
    (None, "No such file", "check the path"),
    ("", "it is empty", "`wgprobe run`"),
    ('{"format": "wgprobe-result", "for', "cut short", "`wgprobe run`"),
    ('{"name": "a package"}', "not a wgprobe result", "`wgprobe run`"),
    ('{"format": "wgprobe-result", "format_version": 2}', "reads up to 1", "upgrade"),
])
def test_a_file_that_is_no_result_is_refused(command, content, cause, fix):
    save("precious", "out.json")
    if content is not None:
        Path("in.json").write_text(content, encoding="utf-8")

    message = refusal(*command, "in.json")
    assert "in.json" in message and cause in message and fix in message
    assert load("out.json") == "precious"


def test_a_file_over_the_limit_is_refused_unread():
    with open("huge.json", "wb") as file:
        file.truncate(1 << 36)
    assert "huge.json is over the limit of 32 MiB" in refusal("show", "huge.json")


def test_a_folder_with_no_result_is_refused():
    assert "holds no .json file; `wgprobe run` writes them" in refusal("show", ".")


@pytest.mark.parametrize("source, target, message", [
    (".", "out.json", "cannot read .: Is a directory; name a file"),
    ("a.json", ".", "cannot write .: Is a directory; name a file"),
    ("a.json", "absent/out.json", "cannot write absent/out.json: No such file or directory; check"),
    ("a.json", "", "cannot write ''"),
])
def test_analyse_refuses_a_bad_path_and_leaves_nothing(result, source, target, message):
    save(result, "a.json")
    assert message in refusal("analyse", source, "-o", target)
    assert os.listdir() == ["a.json"]


def test_analyse_mends_a_finding_in_place_and_keeps_the_rest(result):
    result["remark"] = "mine"
    edited = json.loads(json.dumps(result))
    edited["probes"]["saturation"]["findings"]["compute_units"]["value"] = 7

    done = wgprobe("analyse", save(edited, "a.json"), "-o", "a.json")
    assert (done.stdout, done.stderr) == ("", "")
    assert load("a.json") == result


def test_analyse_leaves_a_method_that_it_does_not_know_and_says_so(result):
    probe = result["probes"]["saturation"]
    probe["method_version"] = 999
    probe["findings"]["compute_units"]["value"] = 7

    done = wgprobe("analyse", save(result, "a.json"), "-o", "/dev/stdout")
    assert "saturation is kept as it is" in done.stderr
    assert json.loads(done.stdout) == result


def test_analyse_keeps_no_finding_whose_series_are_gone(result):
    result["probes"]["saturation"]["series"] = {}
    wgprobe("analyse", save(result, "a.json"), "-o", "b.json")
    assert load("b.json")["probes"]["saturation"]["status"] == "inconclusive"
    assert set(findings(load("b.json"), "saturation").values()) == {None}
