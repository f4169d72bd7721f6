"""The transfer probe on PoCL, and its part in `fleet`."""
import pytest

from drawn import result as drawn_result, svg_part
from fleets import cards, departures, failing, fleet
from harness import SOURCE, load, rows, save, unpacked, wgprobe
from live import figures, reason, run_probe
from made_up import EARLIER, finding, probe, scale, timing


def test_a_cpu_copies_within_the_hosts_memory_and_says_so(pocl):
    result = run_probe(pocl, "transfer")
    assert result["probes"]["transfer"]["status"] in ("ok", "inconclusive")
    assert rows(result, "transfer", "pageable_download")[-1]["bytes"] == 16 << 20
    assert "shares the host's memory" in reason(result, "transfer", "upload_bandwidth")
    assert figures(result) == {"transfer-sizes"}


def test_a_pageable_rate_is_not_passed_off_as_a_pinned_one():
    def card(name, key, gbps):
        transfer = probe(**{key: timing(gbps, "rate", "GB/s", "higher")})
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


HEALTHY = SOURCE / "results/h200-cuda.json"


def on_a_loaded_host(up=None, down=None):
    """A real H200 that uploaded 26 GB/s and downloaded 52, or the same with other rates."""
    document = load(unpacked("h200-cuda-loaded-host"))
    for series, gbps in (("upload_run", up), ("download_run", down)):
        (row,) = document["probes"]["transfer"]["series"][series]["rows"]
        row[2:] = [row[0] * row[1] / gbps / 1e3] * 3 if gbps else row[2:]
    wgprobe("analyse", save(document, "stored.json"), "-o", "loaded.json")
    return load("loaded.json")


def concerns(report):
    return {name: concern for _, concern, _, name in departures(report)}


@pytest.mark.parametrize("down", [None, 42])
def test_uploads_that_the_host_holds_back_do_not_fail_the_card(down):
    report = fleet([load(HEALTHY), on_a_loaded_host(down=down)])
    assert concerns(report)["transfer.upload_bandwidth"] == "note"
    wgprobe("compare", "--check", HEALTHY, "loaded.json")
    assert failing(fleet([load("loaded.json")], "--require", "upload_bandwidth>50", status=1))
    assert "Uploads do not fill the link" in wgprobe("show", "--summary", "loaded.json").stdout
    assert "paced by the host" in wgprobe("show", "loaded.json").stdout


@pytest.mark.parametrize("options", [(), ("--threshold", "30")])
@pytest.mark.parametrize("up", [27.4, 20])
def test_a_loaded_host_hides_no_degraded_link(up, options):
    degraded = on_a_loaded_host(up, 27.4)
    for baseline in (load(HEALTHY), on_a_loaded_host(down=42)):
        baseline["device"] = degraded["device"]
        baseline["host"]["started"] = EARLIER
        report = fleet([degraded], *options, baseline=[baseline], status=1)
        assert concerns(report)["transfer.download_bandwidth"] == "alarm"


def test_a_loss_beyond_any_hosts_load_does_not_pass():
    report = fleet([load(HEALTHY), on_a_loaded_host(54, 0.5)], status=1)
    assert concerns(report)["transfer.download_bandwidth"] == "not judged"
    assert "Downloads do not fill the link" in wgprobe("show", "--summary", "loaded.json").stdout


def test_a_round_on_loaded_hosts_is_no_fleet_wide_shift():
    documents = linked(8)
    for document in documents:
        finding(scale(document, "upload_bandwidth", 0.5), "upload_bandwidth")["host_paced"] = True
    baseline = linked(8)
    for document in baseline:
        document["host"]["started"] = EARLIER
    assert fleet(documents, baseline=baseline)["summary"]["text"] == "8 pass, 0 fail, 0 missing"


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
