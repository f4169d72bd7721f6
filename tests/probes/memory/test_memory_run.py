"""The memory and topology probes on PoCL, where the real kernels must pass their own checks."""
from drawn import estimate, probe
from harness import SOURCE, findings, load, rows, save, wgprobe
from live import figures, reason, run_probe


def test_a_cpu_gets_rates_latencies_and_reasons_for_the_rest(pocl):
    result = run_probe(pocl, "memory,topology")
    assert result["probes"]["memory"]["status"] in ("ok", "inconclusive")
    assert {row["operation"] for row in rows(result, "memory", "peak")} == {0, 1, 2}
    assert all(row["latency_ns"] > 0 for row in rows(result, "memory", "latency"))

    memory_bytes = result["device"]["reported"]["global_memory_bytes"]
    assert result["probes"]["memory"]["parameters"]["buffer_bytes"] <= memory_bytes / 4
    assert reason(result, "memory", "items_to_saturate").startswith("unsupported: a CPU")
    assert reason(result, "topology", "memory_partitions").startswith("unsupported: ")

    # A busy machine may settle neither peak.
    result["probes"]["saturation"] = probe({"peak_gflops": estimate(90, "rate", "GFLOP/s")})
    result["probes"]["memory"]["findings"]["read_bandwidth"] = estimate(20, "rate", "GB/s")
    assert {"memory-groups", "memory-latency", "memory-roofline"} <= figures(result)


def test_a_peak_that_other_launches_beat_is_withheld():
    document = load(SOURCE / "results" / "h200-cuda.json")
    peak = document["probes"]["memory"]["series"]["peak"]
    for row in peak["rows"]:
        if row[peak["columns"].index("operation")] == 1:
            row[-3:] = [rate / 2 for rate in row[-3:]]
    wgprobe("analyse", save(document, "halved.json"), "-o", "again.json")
    found = findings(load("again.json"), "memory")
    assert found["write_bandwidth"] is None
    assert found["read_bandwidth"] > 4000
