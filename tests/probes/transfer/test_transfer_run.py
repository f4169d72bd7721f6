"""The transfer probe on PoCL, and its part in `fleet`."""
from fleets import cards, departures, failing, fleet
from harness import rows
from live import figures, reason, run_probe
from made_up import probe, scale, timing


def test_a_cpu_copies_within_the_hosts_memory_and_says_so(pocl):
    result = run_probe(pocl, "transfer")
    assert result["probes"]["transfer"]["status"] in ("ok", "inconclusive")
    assert rows(result, "transfer", "pageable_download")[-1]["bytes"] == 16 << 20
    assert "shares the host's memory" in reason(result, "transfer", "upload_bandwidth")
    assert figures(result) == {"transfer-sizes"}


def test_a_degraded_link_fails_a_card_and_a_slow_host_is_a_note():
    documents = cards(6)
    for document in documents:
        document["probes"]["transfer"] = probe(
            upload_bandwidth=timing(55, "rate", "GB/s", "higher"),
            pageable_upload_bandwidth=timing(14, "rate", "GB/s", "higher"),
            transfer_latency=timing(10))
    scale(documents[1], "upload_bandwidth", 0.5)
    scale(scale(documents[2], "pageable_upload_bandwidth", 0.4), "transfer_latency", 3)

    report = fleet(documents, status=1)
    assert failing(report) == ["node1"]
    assert ("node1", "alarm", "usual", "transfer.upload_bandwidth") in departures(report)
