"""The transfer probe on PoCL, and its part in `fleet`."""
import json
import lzma
from pathlib import Path

import pytest

from drawn import result as drawn_result, svg_part
from fleets import cards, departures, failing, fleet
from harness import SOURCE, load, rows, wgprobe
from live import figures, reason, run_probe
from made_up import probe, scale, timing


def test_a_cpu_copies_within_the_hosts_memory_and_says_so(pocl):
    result = run_probe(pocl, "transfer")
    assert result["probes"]["transfer"]["status"] in ("ok", "inconclusive")
    assert rows(result, "transfer", "pageable_download")[-1]["bytes"] == 16 << 20
    assert "shares the host's memory" in reason(result, "transfer", "upload_bandwidth")
    assert figures(result) == {"transfer-sizes"}


def test_a_pageable_rate_is_not_passed_off_as_a_pinned_one():
    def card(name, finding, gbps):
        transfer = probe(**{finding: timing(gbps, "rate", "GB/s", "higher")})
        transfer["series"] = {"pageable_upload": {
            "columns": ["bytes", "transfers", "time_us", "low_us", "high_us"],
            "rows": [[size, 1, 9, 8, 10] for size in (4096, 65536)]}}
        return drawn_result(name, name=name, transfer=transfer)

    wgprobe("plot", card("GPU", "upload_bandwidth", 55),
            card("CPU", "pageable_upload_bandwidth", 12), "-f", "transfer-sizes", "-o", ".")
    assert svg_part("transfer-sizes.svg", "title") == (
        "Upload rate: 55 GB/s on GPU; 12 GB/s (pageable) on CPU")


def linked(count):
    documents = cards(count)
    for document in documents:
        document["probes"]["transfer"] = probe(
            upload_bandwidth=timing(55, "rate", "GB/s", "higher"),
            pageable_upload_bandwidth=timing(14, "rate", "GB/s", "higher"),
            transfer_latency=timing(10))
    return documents


def slow_host(document):
    return scale(scale(document, "pageable_upload_bandwidth", 0.4), "transfer_latency", 4)


def test_a_degraded_link_fails_a_card_and_a_slow_host_is_a_note():
    documents = linked(6)
    scale(documents[1], "upload_bandwidth", 0.5)
    slow_host(documents[2])

    report = fleet(documents, status=1)
    assert failing(report) == ["node1"]
    assert ("node1", "alarm", "usual", "transfer.upload_bandwidth") in departures(report)
    assert ("node2", "note", "usual", "transfer.transfer_latency") in departures(report)


def on_a_loaded_host(slowdown=1):
    """A real H200 whose host let it upload 26 GB/s. `slowdown` is for its downloads."""
    document = json.loads(lzma.decompress(
        (SOURCE / "tests/data/h200-cuda-loaded-host.json.xz").read_bytes()))
    for row in document["probes"]["transfer"]["series"]["download_run"]["rows"]:
        row[2:] = [time_us * slowdown for time_us in row[2:]]
    Path("stored.json").write_text(json.dumps(document), encoding="utf-8")
    wgprobe("analyse", "stored.json", "-o", "loaded.json")
    return load("loaded.json")


@pytest.mark.parametrize("slowdown", [1, 1.3])
def test_uploads_that_the_host_holds_back_do_not_fail_the_card(slowdown):
    healthy = SOURCE / "results/h200-cuda.json"
    report = fleet([load(healthy), on_a_loaded_host(slowdown)])
    assert ("h200", "note", "usual", "transfer.upload_bandwidth") in departures(report)
    wgprobe("compare", "--check", healthy, "loaded.json")
    assert failing(fleet([load("loaded.json")], "--require", "upload_bandwidth>50", status=1))
    assert "Uploads do not fill the link" in wgprobe("show", "--summary", "loaded.json").stdout


@pytest.mark.parametrize("slowdown", [2, 4])
def test_a_loaded_host_hides_no_degraded_link(slowdown):
    report = fleet([load(SOURCE / "results/h200-cuda.json"), on_a_loaded_host(slowdown)], status=1)
    assert any(concern == "alarm" and name.endswith("load_bandwidth")
               for _, concern, _, name in departures(report))


def test_half_the_lanes_fail_though_most_cards_have_them():
    documents = linked(4)
    for document in documents[1:]:
        scale(document, "upload_bandwidth", 0.53)
    assert failing(fleet(documents, status=1)) == ["node1", "node2", "node3"]


def test_pageable_transfers_fail_no_card_within_one_host():
    documents = linked(4)
    for document in documents:
        document["host"]["label"] = "node"
    slow_host(documents[1])
    documents[2]["probes"]["transfer"]["findings"]["pageable_upload_bandwidth"].update(
        value=None, low=None, high=None, reason="it is lost in noise")
    assert failing(fleet(documents, status=0)) == []
