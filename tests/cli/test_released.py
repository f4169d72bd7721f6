"""Scripts written for version 0.1 keep working, and the files that it wrote still open.

tests/data/released/interface.json holds what each function in PARTS gave for that version."""
import json
import re

import jsonschema
import pytest

from harness import SOURCE, load, only_result, released, save, wgprobe

INTERFACE = load(SOURCE / "tests/data/released/interface.json")
FILES = ["h100-cuda", "h100-opencl", "h200-cuda", "h200-opencl", "pocl-16-cores", "pocl-2-cores",
         "rusticl", "sweep-pocl"]


def key_paths(value, path=""):
    """Every key, as in `.cards[].label`."""
    if isinstance(value, list):
        return set().union(*(key_paths(each, path + "[]") for each in value))
    if isinstance(value, dict):
        return set().union(*({f"{path}.{key}"} | key_paths(each, f"{path}.{key}")
                             for key, each in value.items()))
    return set()


def json_keys(*arguments):
    return key_paths(json.loads(wgprobe(*arguments).stdout))


def csv_columns(*arguments):
    """With their positions, which scripts also rely on."""
    header = wgprobe(*arguments).stdout.splitlines()[0]
    return {f"{position} {name}" for position, name in enumerate(header.split(","), 1)}


def flags(command):
    terms = re.findall(r"^  (?:(-\w), | {4})(--[\w-]+)", wgprobe(command, "--help").stdout, re.M)
    return {f"{letter} {name}".strip() for letter, name in terms} | {name for _, name in terms}


def analysed_keys(name):
    """The probes, findings and models that analysis writes."""
    document = load(released(name))
    for probe in document["probes"].values():
        probe["findings"] = {}
        probe.pop("model", None)
    wgprobe("analyse", save(document, "stripped.json"), "-o", "again.json")
    return {f"{probe}.{key}" for probe, written in load("again.json")["probes"].items()
            for key in [*written["findings"], *key_paths(written.get("model"), "model")]}


def header_keys(device):
    wgprobe("run", "-d", device, "-p", "placement", "--quick")
    document = only_result()
    document["host"]["environment"] = {}
    document["probes"] = {"any": dict.fromkeys(document["probes"]["placement"])}
    return key_paths(document)


def compare(*options):
    return "compare", released("h100-opencl"), released("rusticl"), *options


def fleet(*options):
    newer = load(released("h100-cuda"))
    newer["host"]["started"] = "2100-01-01T00:00:00Z"
    newer["probes"]["saturation"]["findings"]["compute_units"]["value"] = 120
    return "fleet", save(newer, "newer.json"), "--baseline", released("h100-cuda"), *options


PARTS = {
    **{f"{command} flags": lambda command=command: flags(command) for command in (
        "list", "run", "ids", "analyse", "plot", "report", "compare", "fleet", "advise", "sweep")},
    **{f"{name} findings": lambda name=name: analysed_keys(name) for name in (
        "h100-cuda", "h100-opencl", "pocl-2-cores", "sweep-pocl")},
    "figures": lambda: set(re.findall(r"^[\w-]+", wgprobe("plot", "--list").stdout, re.M)),
    "advise keys": lambda: json_keys("advise", released("h100-opencl"), "--json", "--global",
                                     "1000003", "--global", "1920,1080"),
    "compare keys": lambda: json_keys(*compare("--format", "json")),
    "compare columns": lambda: csv_columns(*compare("--format", "csv")),
    "fleet keys": lambda: json_keys(*fleet("--format", "json")),
    "fleet columns": lambda: csv_columns(*fleet("--format", "csv")),
}

PARTS_WITH_A_DEVICE = {
    "list keys": lambda _: json_keys("list", "--json"),
    "run keys": header_keys,
    "ids columns": lambda device: csv_columns("ids", "-d", device, "--global", "2,2,2"),
}


@pytest.mark.parametrize("part", PARTS)
def test_no_released_name_is_lost(part):
    assert set(INTERFACE[part]) - PARTS[part]() == set()


@pytest.mark.parametrize("part", PARTS_WITH_A_DEVICE)
def test_no_released_name_is_lost_on_a_device(part, pocl):
    assert set(INTERFACE[part]) - PARTS_WITH_A_DEVICE[part](pocl) == set()


@pytest.mark.parametrize("name", FILES)
def test_a_released_file_opens_whole(name):
    shown = wgprobe("show", released(name)).stdout
    for probe in load(released(name))["probes"].values():
        for finding in probe["findings"]:
            assert re.search(rf"^ *{finding} ", shown, re.M)


def test_a_released_file_meets_the_schema():
    document = load(released("h100-cuda"))
    for probe in document["probes"].values():
        for series in probe["series"].values():
            del series["rows"][1:]
    jsonschema.validate(document, load(SOURCE / "results/schema.json"))
