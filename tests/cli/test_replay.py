"""Every real device in results/ is a fixture."""
import csv

import jsonschema
import pytest

from harness import RESULTS, SOURCE, findings, load, released, rows, save, wgprobe

SCHEMA = load(SOURCE / "results" / "schema.json")
HOPPER = [path for path in RESULTS if path.name.startswith(("h100", "h200"))]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def with_few_rows(document):
    """The validator is slow, and rows are all alike."""
    for probe in document["probes"].values():
        for series in probe["series"].values():
            del series["rows"][50:]
    return document


@each(RESULTS)
def test_is_valid_and_holds_only_what_its_probes_declare(path):
    document = with_few_rows(load(path))
    jsonschema.validate(document, SCHEMA)
    described = SCHEMA["properties"]["probes"]["properties"]
    for name, probe in document["probes"].items():
        for part in ("findings", "series"):
            assert set(probe[part]) <= set(described[name]["properties"][part]["properties"])


@pytest.mark.parametrize("key, value", [("value", None), ("value", 1.5), ("kind", "time")])
def test_the_schema_refuses_a_broken_finding(key, value):
    document = with_few_rows(load(HOPPER[0]))
    document["probes"]["saturation"]["findings"]["compute_units"][key] = value
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, SCHEMA)


@each(RESULTS)
def test_findings_follow_from_the_series_alone(path):
    stripped = load(path)
    for probe in stripped["probes"].values():
        probe["findings"] = {}
        probe.pop("model", None)
    stripped["device"].update(name="Another device", reported={"compute_units": 7})

    wgprobe("analyse", save(stripped, "stripped.json"), "-o", "again.json")
    assert load("again.json")["probes"] == load(path)["probes"]


@each(HOPPER)
def test_hopper_is_as_independent_programs_found_it(path):
    found = findings(load(path), "saturation")
    assert (found["compute_units"], found["items_per_step"], found["lanes_per_unit"]) == (
        132, 128, 128)
    assert 63000 <= found["peak_gflops"] <= 132 * 128 * 2 * 1.98

    document = load(path)
    assert findings(document, "topology")["partition_units"] == "66 + 66"
    pins = 3352 if path.name.startswith("h100") else 4814
    assert 0.9 * pins < findings(document, "memory")["read_bandwidth"] < pins


@each([path for path in HOPPER if "opencl" in path.name])
def test_nvidias_splits_are_those_of_the_reference(path):
    document = load(path)
    chosen = {row["global"]: row["local"] for row in rows(document, "split", "sizes_1d")}
    with open(SOURCE / "tests/data/h200-opencl-splits.csv", encoding="utf-8") as file:
        reference = {int(size): int(local) for size, local in list(csv.reader(file))[1:]}
    assert reference.items() <= chosen.items()
    assert findings(document, "split")["rule_misses"] == 0


def test_the_reported_count_does_not_tip_the_finding():
    document = load(HOPPER[0])
    document["probes"]["saturation"]["parameters"]["reported_units"] = 66
    wgprobe("analyse", save(document, "halved.json"), "-o", "again.json")
    units = load("again.json")["probes"]["saturation"]["findings"]["compute_units"]
    assert (units["value"], units["reported"]) == (132, 66)


def test_steps_on_fewer_cpus_than_allowed_are_not_believed_beside_other_load():
    document = load(released("pocl-2-cores"))
    for load_, units in [(0.0, 2), (1.0, None)]:
        document["probes"]["saturation"]["parameters"].update(allowed_cpus=3, other_load=load_)
        wgprobe("analyse", save(document, "busy.json"), "-o", "again.json")
        assert findings(load("again.json"), "saturation")["compute_units"] == units


def test_where_no_rule_fits_the_pattern_is_shown():
    document = load(HOPPER[0])
    for row in document["probes"]["split"]["series"]["sizes_1d"]["rows"]:
        row[1] = 1 + row[0] * 7919 % 61
    wgprobe("analyse", save(document, "odd.json"), "-o", "again.json")
    split = load("again.json")["probes"]["split"]
    assert split["status"] == "inconclusive"
    assert split["findings"]["rule"]["value"] is None
    assert " gets " in split["findings"]["rule"]["reason"]
