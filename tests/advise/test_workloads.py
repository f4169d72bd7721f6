"""Advice on kernels that wait for memory or for the dispatcher, and on their occupancy."""
import csv
import json

import pytest

from advised import NEWER_PROBES, answer, card, prose
from harness import SOURCE, load, released, save, unpacked, wgprobe

MANY = 2**24
DATA = SOURCE / "tests" / "data"


def given(path, local, *more, size=MANY):
    return answer(path, size, "--local", local, *more)["given"]


@pytest.mark.parametrize("local, workload, limit, time_us", [
    (32, ["--bytes", 12], "dispatch", MANY / 32 / 100),
    (32, ["--fmas", 10], "dispatch", MANY / 32 / 100),
    (256, ["--bytes", 0], "dispatch", MANY / 256 / 100),
    (1024, ["--bytes", 8], "latency", MANY * 8 / 120e3),
    (256, ["--bytes", 48], "bandwidth", MANY * 48 / 200e3),
    (256, ["--bytes", 4, "--fmas", 10000], "arithmetic", MANY / 1024 * 10),
])
def test_each_limit_sets_the_time(local, workload, limit, time_us):
    launch = given(card(), local, *workload)
    assert (launch["limited_by"], launch["streaming"]) == (limit, None)
    assert launch["time_us"] == pytest.approx(time_us, rel=0.01)


def test_the_shares_of_the_peaks_are_given():
    launch = given(card(), 32, "--bytes", 10, "--fmas", 32)
    assert launch["memory_share"] == pytest.approx(3200 * 10 / 200e3, rel=0.01)
    assert launch["arithmetic_share"] == pytest.approx(3200 * 32 / 1024e3, rel=0.01)


def test_data_that_fits_in_the_cache_moves_at_its_rate():
    found = answer(card(), 2**16, "--local", 256, "--bytes", 48)
    assert found["given"]["time_us"] == pytest.approx(2**16 * 48 / 800e3, rel=0.03)
    assert "last cache" in found["extrapolated"]


@pytest.mark.parametrize("local, demands, groups, occupancy, resource", [
    (8, [], 32, 0.5, "groups"),
    (768, [], 2, 0.75, "items"),
    (256, ["--local-memory", 40000], 4, 0.5, "local_memory"),
    (256, ["--registers", 32], 8, 1, "items"),
    (256, ["--registers", 33], 6, 0.75, "registers"),
    (1024, ["--registers", 65], 0, 0, "registers"),
])
def test_occupancy_names_what_runs_out(local, demands, groups, occupancy, resource):
    launch = given(card(), local, *demands)
    assert launch["resident_groups"] == 8 * groups
    assert (launch["occupancy"], launch["occupancy_limited_by"]) == (occupancy, resource)


def test_low_occupancy_slows_a_stream_and_is_avoided():
    found = answer(card(), MANY, "--local", 1024, "--bytes", 4, "--registers", 40)
    assert (found["given"]["occupancy"], found["suggested"]["occupancy"]) == (0.5, 0.75)
    assert found["gain"] > 1.5


@pytest.mark.parametrize("workload", [[], ["--bytes", 8]])
def test_a_column_of_items_is_not_kept_for_a_stream(workload):
    question = ("4096,4096", "--local", "1,256", *workload)
    found = answer(card(), *question)
    assert not found["keep"] and found["suggested_local"][0] >= 32
    assert (found["given"]["streaming"] or found["given"])["time_us"] is None
    assert "rows of 1 scatter the accesses" in prose("card.json", "--global", *question)


def test_a_stream_gets_whole_rows_of_a_narrow_array_and_whole_subgroups():
    assert answer(card(), "3,100000", "--bytes", 8)["suggested_local"][0] == 4
    assert answer(card(), 100, "--local", 1024, "--bytes", 12)["suggested_local"][0] >= 32


def test_a_group_that_cannot_fit_is_replaced():
    question = (MANY, "--local", 1024, "--registers", 128)
    found = answer(card(), *question)
    assert (found["keep"], found["gain"], found["given"]["time_us"]) == (False, None, None)
    assert found["suggested"]["resident_groups"] > 0
    assert "Your launch fails: a compute unit lacks the registers" in prose(
        "card.json", "--global", *question)


def test_cudas_hint_for_a_light_kernel_is_not_given_for_a_heavy_one():
    found = answer(card(backend="cuda"), MANY, "--registers", 64)
    assert (found["driver"], found["suggested"]["occupancy"]) == (None, 0.5)
    assert "so demanding a kernel" in found["unknown"]


def test_no_stream_is_timed_on_an_occupancy_that_is_only_a_bound():
    document = load(card())
    by_registers = document["probes"]["residency"]["series"]["by_registers"]
    by_registers["columns"][1] = "live_values"
    question = (MANY, "--local", 256, "--bytes", 12, "--registers", 50)
    launch = answer(save(document, "bound.json"), *question)["given"]
    assert (launch["occupancy"], launch["occupancy_exact"]) == (0.375, False)
    assert launch["time_us"] is None
    assert "at least 38%" in prose("bound.json", "--global", *question)


def test_a_stream_is_not_left_in_groups_of_broken_subgroups():
    assert answer(card(), 250 * 65537, "--fmas", 1000)["keep"]
    found = answer("card.json", 250 * 65537, "--bytes", 48)
    assert (found["driver_local"], found["suggested_local"]) == ([250], [256])


def test_a_tiny_launch_gets_a_usual_size():
    assert answer(card(), 250, "--bytes", 12)["keep"]


def test_on_a_cpu_small_groups_cost_only_their_start():
    document = load(card())
    document["probes"]["residency"]["findings"]["max_groups"]["value"] = 8
    path = save(document, "cpu.json")
    assert given(path, 512, "--bytes", 8)["time_us"] == pytest.approx(MANY * 8 / 200e3, rel=0.01)
    assert given(path, 8, "--bytes", 8)["time_us"] == pytest.approx(MANY / 8 / 100, rel=0.01)


def test_with_no_workload_the_advice_suits_both_kinds():
    found = answer(card(), MANY, "--local", 32)
    assert (found["keep"], found["suggested_local"], found["gain"]) == (False, [256], 1)
    assert found["given"]["streaming"]["limited_by"] == "dispatch"
    assert 4 < found["streaming_gain"] < 5.2
    assert prose("card.json", "--global", MANY, "--local", 32).startswith(
        f"Card (opencl) Global size {MANY}: use local size 256. That is as fast for a compute-bound"
        f" kernel, and about {found['streaming_gain']:.1f} times as fast for a streaming kernel.")

    assert answer("card.json", MANY, "--local", 32, "--fmas", 65536)["keep"]
    assert answer("card.json", MANY, "--local", 256)["keep"]


@pytest.mark.parametrize("local, keep", [(32, False), (128, False), (256, True), (768, False)])
def test_an_older_result_keeps_no_launch_that_may_stream_slowly(local, keep):
    found = answer(released("h200-cuda"), 2**26, "--local", local)
    assert (found["keep"], found["suggested_local"]) == (keep, [256])
    assert found["streaming_gain"] is None


def test_an_older_result_names_the_probes_to_run():
    path = card(without=NEWER_PROBES)
    launch = given(path, 32, "--bytes", 12)
    assert (launch["time_us"], launch["limited_by"], launch["occupancy"]) == (None, None, 0.5)
    assert given(path, 32, "--fmas", 10)["time_us"] is None
    assert "The time is unknown: it needs a run with the dispatch and memory probes" in prose(
        path, "--global", MANY, "--bytes", 12)


@pytest.mark.parametrize("probe, finding, workload", [
    ("saturation", "peak_gflops", "--fmas"), ("dispatch", "groups_per_us", "--bytes"),
    ("memory", "copy_bandwidth", "--bytes"), ("memory", "latency", "--bytes"),
    ("residency", "max_groups", "--bytes")])
def test_an_unsettled_finding_gives_no_time_whatever_its_series_hold(probe, finding, workload):
    document = load(card())
    assert given("card.json", 256, workload, 1000)["time_us"] > 0
    document["probes"][probe]["findings"][finding] |= {"value": None, "reason": "noise"}
    found = answer(save(document, "noisy.json"), MANY, "--local", 256, workload, 1000)
    assert found["given"]["time_us"] is None
    assert f"the {probe} probe did not settle" in found["unknown"]


def test_the_words_follow_the_backend_unless_others_are_asked_for():
    assert "use block size" in prose(card(backend="cuda"), "--global", 8191)
    assert "use local size" in prose("card.json", "--global", 8191, "--vocabulary", "opencl")
    text = prose(card(), "--global", 8191, "--vocabulary", "cuda")
    assert "8 SMs" in text and "work-" not in text and "clEnqueueNDRangeKernel" in text


def test_the_times_of_real_copies_and_adds_are_predicted():
    path = unpacked("h200-opencl-memory")
    with open(DATA / "h200-opencl-streams.csv", encoding="utf-8") as lines:
        timed = list(csv.DictReader(lines))

    errors = []
    for item_bytes, local in {(row["bytes"], row["local"]) for row in timed}:
        rows = [row for row in timed if (row["bytes"], row["local"]) == (item_bytes, local)]
        told = wgprobe("advise", path, "--json", "--bytes", item_bytes, "--local", local,
                       *[f"--global={row['global']}" for row in rows])
        errors += [abs(found["given"]["time_us"] / float(row["time_us"]) - 1)
                   for found, row in zip(json.loads(told.stdout), rows, strict=True)]
    assert sum(error <= 0.2 for error in errors) >= 0.9 * len(errors) > 50
