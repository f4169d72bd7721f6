"""run --label, --anonymize and --expect-gpus, and result files as other programs save them."""
import json
import platform
from pathlib import Path

import pytest

import bad_drivers
from harness import RESULTS, load, only_result, refusal, save, wgprobe
from made_up import card, finding

# The quickest way to a result file: on one device this probe is unsupported.
NO_WORK = ["-p", "multi"]


def test_a_label_is_kept_as_text_and_stays_out_of_the_path(pocl):
    wgprobe("run", "-d", pocl, *NO_WORK, "--label", "../Rack 7 <é>")
    assert only_result()["host"]["label"] == "../Rack 7 <é>"
    assert next(Path("wgprobe-results").iterdir()).name.startswith("rack-7-é_")
    assert "--label" in refusal("run", "--label", "")


@pytest.mark.parametrize("output", [["-o", "secret"], ["-osecret"], ["--output=secret"]])
def test_an_anonymous_result_names_no_host_card_or_path(output):
    env = {**bad_drivers.cuda(), "CUDA_VISIBLE_DEVICES": "GPU-01010101"}
    (device,), _ = bad_drivers.listing(env)
    wgprobe("run", *NO_WORK, "--anonymize", *output, env=env)

    (path,) = Path("secret").iterdir()
    assert path.name.startswith("anonymous_")
    for private in ("secret", "01010101", device["uuid"], device["pci"], f'"{platform.node()}"'):
        assert private not in path.read_text(encoding="utf-8")
    assert load(path)["device"]["name"] == device["name"]


def test_expecting_gpus_never_falls_back_to_the_cpu(pocl):
    assert "found 0 GPUs" in refusal("run", "--expect-gpus", 1, "-d", pocl)
    assert not Path("wgprobe-results").exists()


def test_with_a_card_gone_the_run_fails_but_measures_the_rest():
    env = bad_drivers.opencl()
    wgprobe("run", *NO_WORK, "--expect-gpus", 1, "-o", "whole", env=env)
    assert "found 1 GPU;" in wgprobe("run", *NO_WORK, "--expect-gpus", 2, env=env, status=1).stderr
    assert only_result()["device"]["type"] == "gpu"


def with_floats(value):
    if isinstance(value, dict):
        return {key: with_floats(each) for key, each in value.items()}
    if isinstance(value, list):
        return [with_floats(each) for each in value]
    return float(value) if type(value) is int else value


def test_a_result_reads_the_same_as_other_programs_save_it(pocl):
    wgprobe("run", "-d", pocl, "--quick", "-p", "split,multi")
    document = only_result()

    def reading(content):
        Path("a.json").write_bytes(content)
        return wgprobe("show", "a.json").stdout + wgprobe("compare", "a.json", "a.json").stdout

    expected = reading(next(Path("wgprobe-results").iterdir()).read_bytes())
    for content in (json.dumps(document, sort_keys=True, separators=(",", ":")).encode(),
                    json.dumps(document, indent=4).replace("\n", "\r\n").encode("utf-8-sig"),
                    json.dumps(with_floats(document)).encode()):
        assert reading(content) == expected


def changed(change):
    document = card()
    change(document)
    return json.dumps(document, indent=1).encode()


@pytest.mark.parametrize("content, cause", [
    (b"", "it is empty"),
    (RESULTS[0].read_bytes()[:5000], "the JSON is cut short"),
    (json.dumps(card()).encode("utf-16"), "save it as UTF-8"),
    (b"[1]", "not a wgprobe result"),
    (changed(lambda each: each.update(format_version=2)), "upgrade wgprobe"),
    (changed(lambda each: finding(each, "compute_units").update(value="132")),
     'probes.saturation: findings.compute_units: "value" is a string, not a number'),
    (changed(lambda each: finding(each, "wave_time").update(value=1)), "outside its interval"),
    (changed(lambda each: finding(each, "compute_units").update(value=-132)),
     "findings.compute_units: the count -132 is negative"),
    (changed(lambda each: finding(each, "wave_time").update(value=-2, low=-3, high=-1)),
     "findings.wave_time: the time -2 is negative"),
    (json.dumps(card()).replace('"wave_time"', '"compute_units"').encode(),
     'saturation: findings: "compute_units" is there twice'),
    (changed(lambda each: each["host"]["environment"].update({str(n): "" for n in range(257)})),
     "environment: an object is over the limit of 256 keys"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_refused_with_its_name_the_place_and_the_cause(content, cause):
    Path("bad.json").write_bytes(content)
    for message in (refusal("compare", save(card(), "a.json"), "bad.json"),
                    refusal("fleet", "bad.json")):
        assert "bad.json: " in message and cause in message
