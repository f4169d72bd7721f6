"""The group probe on PoCL, where the real kernels must pass their own checks."""
from harness import rows
from live import reason, run_probe


def test_a_cpu_runs_every_kernel_that_it_can_and_says_why_not_the_rest(pocl):
    result = run_probe(pocl, "group")
    assert result["probes"]["group"]["status"] in ("ok", "inconclusive")
    assert [row["group_size"] for row in rows(result, "group", "group_barriers")] == [
        32, 64, 128, 256, 512, 1024]
    for series in ("local_atomics", "global_atomics"):
        assert [row["spread"] for row in rows(result, "group", series)] == [0, 1]

    assert reason(result, "group", "local_banks").startswith("unsupported: a CPU")
    assert reason(result, "group", "remote_local_latency").endswith("has no clusters")
