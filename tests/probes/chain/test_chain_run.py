"""The chain probe on PoCL."""
import pytest

from harness import SOURCE, load, rows
from live import figures, reason, run_probe


@pytest.fixture(scope="module")
def result(pocl):
    return run_probe(pocl, "chain")


def test_what_opencl_lacks_is_unsupported_for_that_link_alone(result):
    assert rows(result, "chain", "round_trip")[0]["time_us"] > 0
    for link in ("in_order", "with_copy", "host_wait", "across_queues"):
        assert [row["steps"] for row in rows(result, "chain", link)][:2] == [2, 4]
    for link in ("graph", "from_device", "dependent_launch"):
        assert reason(result, "chain", link).startswith("unsupported: ")


@pytest.mark.parametrize("name, drawn", [("h100-cuda", True), ("h100-opencl", False)])
def test_whole_chains_are_drawn_only_where_there_is_a_graph(name, drawn):
    document = load(SOURCE / "results" / f"{name}.json")
    document["probes"] = {"chain": document["probes"]["chain"]}
    assert figures(document) == {"chain-steps"} | ({"chain-lengths"} if drawn else set())
