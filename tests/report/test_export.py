import csv
import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from drawn import AWKWARD, count, estimate, probe, result, saturation
from harness import RESULTS, load, refusal, released, rows, save, wgprobe

LABEL = r'(\w+)="((?:[^"\\\n]|\\["\\])*)"'


def table(*arguments, status=0):
    return list(csv.DictReader(io.StringIO(wgprobe("export", *arguments, status=status).stdout)))


def metrics(*arguments):
    """The samples as name: [(labels, value)], once the text has been held to its format."""
    families = {}
    text = wgprobe("export", "--format", "prometheus", *arguments).stdout
    for block in text.split("# HELP ")[1:]:
        help_line, type_line, *lines = block.splitlines()
        name = help_line.split()[0]
        assert re.fullmatch(r"wgprobe(_[a-z0-9]+)+", name) and name not in families
        assert type_line == f"# TYPE {name} gauge"
        assert not re.search(r"_(us|ns|ms|mhz|gb)(_|$)|_(count|sum|total)$", name)

        found = [re.fullmatch(rf"{name}\{{((?:{LABEL},?)+)\}} (\S+)", line) for line in lines]
        assert len({match[1] for match in found}) == len(lines)
        families[name] = [({key: re.sub(r"\\(.)", r"\1", value)
                            for key, value in re.findall(LABEL, match[1])}, float(match[4]))
                          for match in found]
    return families


def awkward_result():
    text = {"value": AWKWARD, "kind": "text", "unit": "", "better": "none"}
    return result(name=AWKWARD, label="=1+1", **{
        AWKWARD: probe({AWKWARD: text, "delay": estimate(40)})})


def test_csv_has_every_finding_of_every_result_with_its_value():
    paths = [released("h200-cuda"), released("rusticl")]
    exported = {(row["file"], row["probe"], row["finding"]): row
                for row in table(*paths) if row["finding"]}
    stored = {(str(path), name, key): finding for path in paths
              for name, each in load(path)["probes"].items()
              for key, finding in each["findings"].items()}
    assert exported.keys() == stored.keys()
    for key, finding in stored.items():
        row, value = exported[key], finding["value"]
        assert (row["status"] == "ok") == (value is not None)
        if value is None:
            assert row["value"] == row["text"] == "" and row["reason"]
        else:
            assert value == (row["text"] if finding["kind"] == "text" else float(row["value"]))


def test_csv_keeps_a_failed_probe_a_warning_and_a_part_of_a_card():
    document = load(result(chain=probe({}, status="failed", reason="it crashed"),
                           future=probe({"n": count(2, 3)}, warning="busy")))
    document["device"]["part"] = {"units": 8, "of_units": 132}
    failed, warned = table(save(document, "part.json"))
    assert (failed["finding"], failed["status"], failed["reason"]) == ("", "failed", "it crashed")
    assert (warned["value"], warned["reported"], warned["warning"]) == ("2", "3", "busy")
    assert warned["part_units"] == "8"
    assert metrics("part.json")["wgprobe_device_info"][0][0]["part_units"] == "8"


def test_text_stays_text():
    row = table(awkward_result())[0]
    assert (row["host"], row["device"], row["finding"], row["text"]) == ("'=1+1", *[AWKWARD] * 3)

    families = metrics(awkward_result())
    ((labels, _),) = families["wgprobe_finding_info"]
    assert (labels["host"], labels["device"], labels["text"]) == ("=1+1", AWKWARD, AWKWARD)
    ((labels, value),) = families["wgprobe_other_finding"]
    assert (labels["finding"], labels["unit"], value) == ("delay", "seconds", 40e-6)


def test_a_series_is_matched_by_column_name_across_results():
    first = result("a.json")
    turned = result("b.json", saturation=probe({}, {"staircase": ("time_us groups", [[None, 3]])}))
    *same, last = table(first, result("c.json", chain=probe({})), turned,
                        "--series", "saturation.staircase")
    assert [(float(row["groups"]), float(row["time_us"])) for row in same] == [
        (row["groups"], row["time_us"]) for row in rows(load(first), "saturation", "staircase")]
    assert (last["file"], last["groups"], last["time_us"]) == ("b.json", "3", "")

    wider = result("d.json", saturation=probe({}, {"staircase": ("groups watts", [[1, 70]])}))
    arguments = ["--series", "saturation.staircase"]
    assert "'watts'" in wgprobe("export", first, wider, *arguments, status=2).stderr
    assert table(wider, first, *arguments)[0]["watts"] == "70"


def test_metrics_are_in_base_units_and_leave_out_what_is_unsettled():
    families = metrics(result(saturation=probe({
        "compute_units": {**count(None, 8), "reason": "noise"}, "wave_time": estimate(50),
        "peak_gflops": estimate(66200, "rate", "GFLOP/s", "higher")}),
        memory=probe({"units_to_saturate": estimate(59, "ratio", "units", "none"),
                      "read_bandwidth": estimate(4620, "rate", "GB/s", "higher")})))
    values = {name: samples[0][1] for name, samples in families.items()}
    assert values["wgprobe_saturation_wave_time_seconds"] == 50e-6
    assert values["wgprobe_saturation_peak_flops"] == 66.2e12
    assert values["wgprobe_memory_read_bandwidth_bytes_per_second"] == 4.62e12
    assert values["wgprobe_memory_units_to_saturate"] == 59
    assert values["wgprobe_saturation_compute_units_reported"] == 8
    assert values["wgprobe_probe_timestamp_seconds"] == 1767323045
    assert "wgprobe_saturation_compute_units" not in values
    assert [labels["status"] for labels, value in families["wgprobe_probe_status"] if value] == [
        "ok", "ok"]


def test_metrics_keep_the_newest_result_of_each_probe_on_each_card():
    old = load(result(saturation=saturation(9), chain=probe({"graph": estimate(2)})))
    old["host"]["started"] = "2025-01-01T00:00:00Z"
    paths = [result("new.json"), save(old, "old.json"), result("far.json", label="far")]
    for order in (paths, paths[::-1]):
        families = metrics(*order)
        assert {labels["host"]: value for labels, value
                in families["wgprobe_saturation_compute_units"]} == {"host": 8, "far": 8}
        assert families["wgprobe_chain_graph_seconds"][0][1] == 2e-6


def test_real_results_give_well_formed_metrics():
    assert len(metrics(*RESULTS)["wgprobe_device_info"]) > 1


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_promtool_accepts_the_metrics():
    wgprobe("export", *RESULTS, released("sweep-pocl"), awkward_result(), "-o", "all.prom")
    subprocess.run(["promtool", "check", "metrics"], input=Path("all.prom").read_bytes(),
                   check=True)


def test_many_files_keep_their_order_and_a_bad_one_hides_no_other():
    Path("many").mkdir()
    text = Path(result(future=probe({"n": count(1)}))).read_text()
    for number in range(300):
        Path(f"many/{number:03}.json").write_text("{" if number == 7 else text)
    assert [row["file"] for row in table("many", status=2)] == [
        f"many/{number:03}.json" for number in range(300) if number != 7]


@pytest.mark.parametrize("arguments, cause", [
    (["--series", "staircase"], "PROBE.NAME"),
    (["--series", "saturation.stairs"], "that probe has staircase"),
    (["--series", "chain.graph"], "the probes are saturation"),
    (["--series", "saturation.staircase", "--format", "prometheus"], "CSV only"),
    (["--format", "xml"], "prometheus"),
    (["-o", "card.json"], "such as findings.csv"),
    (["-o", "absent/findings.csv"], "cannot write"),
])
def test_bad_input_is_refused(arguments, cause):
    assert cause in refusal("export", result(), *arguments)


def test_with_nothing_to_export_the_old_file_stays():
    Path("old.prom").write_text("old")
    assert "absent.json" in refusal("export", "absent.json", "-o", "old.prom")
    assert Path("old.prom").read_text() == "old"
