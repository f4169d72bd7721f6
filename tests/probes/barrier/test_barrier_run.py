"""The barrier probe on PoCL, and its stored results."""
import pytest

from harness import SOURCE, findings, load, rows
from live import reason, run_probe


def test_the_update_is_wrong_without_a_barrier_and_right_with_one(pocl):
    result = run_probe(pocl, "barrier", settle=["max_safe_groups"])
    assert findings(result, "barrier")["max_safe_groups"] == (
        result["device"]["reported"]["compute_units"])

    (control,) = [row for row in rows(result, "barrier", "checks") if not row["barrier"]]
    assert control["wrong_cells"] > 0
    for kind in ("relaunch", "atomic"):
        assert {row["wrong_answers"] for row in rows(result, "barrier", kind)} == {0}
        assert rows(result, "barrier", kind)[0]["short_run_us"] > 0
    assert result["probes"]["barrier"]["parameters"]["polling"] == "atomic_or"
    assert reason(result, "barrier", "cooperative").startswith("unsupported: ")


def test_on_one_thread_a_second_group_makes_the_barrier_give_up(pocl):
    result = run_probe(pocl, "barrier", env={"POCL_MAX_PTHREAD_COUNT": "1"})
    assert [(row["groups"], row["gave_up"], row["arrived"])
            for row in rows(result, "barrier", "checks") if row["barrier"]] == [
        (1, 0, None), (2, 1, 1)]


@pytest.mark.parametrize("name", ["h100-cuda", "h100-opencl", "h200-cuda", "h200-opencl"])
def test_hopper_is_as_independent_programs_found_it(name):
    found = findings(load(SOURCE / "results" / f"{name}.json"), "barrier")
    assert found["max_safe_groups"] == 1056
