"""The chain probe on PoCL."""
import pytest

from harness import findings, rows
from live import figures, reason, run_probe


@pytest.fixture(scope="module")
def result(pocl):
    return run_probe(pocl, "chain")


def test_what_opencl_lacks_is_unsupported_for_that_link_alone(result):
    assert findings(result, "chain")["round_trip"] > 0
    for link in ("in_order", "with_copy", "host_wait", "across_queues"):
        assert [row["steps"] for row in rows(result, "chain", link)][:2] == [2, 4]
    for link in ("graph", "from_device"):
        assert reason(result, "chain", link).startswith("unsupported: ")


def test_the_figure_is_drawn(result):
    assert "chain-lengths" in figures(result)
