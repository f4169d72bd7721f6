"""What `audit` blames, and what it does not, on an H100's result."""
import pytest

import traces
from harness import load, released, save
from traces import H100, Launch, audit, by_name, pytorch

TILE = {"local_bytes": 200 << 10}


def judged(launch, **more):
    return by_name(pytorch([launch] * 3), **more)[launch.name]


@pytest.mark.parametrize("launch, verdict, saved_share", [
    (Launch("k", 20, 256, 1259), "few_groups", 1 - 20 / 132),
    (Launch("k", 200, 32, 1000), "few_groups", 1 - 200 / 528),
    (Launch("k", 136, 1024, 2050), "tail", 1 - 136 / 264),
    (Launch("nvjet_tile", 144, 256, 900, **TILE), "tail", 1 - 144 / 264),
    (Launch("k", 524288, 32, 320), "dispatch", 1 - 77 / 320),
    (Launch("k", 262144, 64, 159), "dispatch", 1 - 72 / 159),
    (Launch("k", 262144, 16, 180), "small_groups", 0.5),
    (Launch("k", 4096, 8, 1000), "small_groups", 0.75),
    (Launch("k", 1 << 22, 4, 2530), "small_groups", 1 - 77 / 2530),
])
def test_each_misfit_is_named_with_about_its_gain(launch, verdict, saved_share):
    found = judged(launch)
    assert found["verdict"] == verdict
    assert found["recoverable_us"] / found["time_us"] == pytest.approx(saved_share, abs=0.05)
    assert found["recoverable_least_us"] <= found["recoverable_us"] <= found["recoverable_most_us"]
    assert found["remedy"] and found["replay"] is None


@pytest.mark.parametrize("launch", [
    Launch("many_groups", 65536, 256, 77),
    Launch("persistent", 132, 128, 5000),
    Launch("persistent_tiles", 132, 384, 5000, registers=168, **TILE),
    Launch("nearly_full", 128, 256, 500, **TILE),
    Launch("low_occupancy", 264, 128, 500, registers=255),
    Launch("half_a_wave", 528, 256, 500),
    Launch("small_groups_that_compute", 524288, 32, 5000),
    Launch("few_but_brief", 4, 128, 7),
], ids=lambda launch: launch.name)
def test_a_sound_launch_is_fine(launch):
    found = judged(launch)
    assert (found["verdict"], found["recoverable_us"], found["remedy"]) == ("fine", 0, None)


@pytest.mark.parametrize("launch", [
    Launch("may_saturate_the_memory", 64, 1024, 500),
    Launch("mild_tail", 216, 1024, 500),
    Launch("at::native::reduce_kernel", 140, 512, 500),
    Launch("thin_persistent", 132, 32, 5000),
    Launch("short_loop_that_may_wait", 112, 256, 16),
    Launch("serial", 1, 1, 5000),
    Launch("a_warp_and_one_lane", 1056, 33, 5000),
    Launch("near_both_peaks", 131072, 128, 88),
    Launch("fill_at_the_peak", 131072, 128, 80.3),
    Launch("loop_that_may_wait_for_loads", 128, 256, 500),
    Launch("faster_than_dispatch", 524288, 32, 100),
], ids=lambda launch: launch.name)
def test_what_depends_on_the_kernel_is_not_blamed(launch):
    found = judged(launch)
    assert (found["verdict"], found["recoverable_us"]) == ("unknown", None)


def test_short_launches_are_told_from_a_long_one_of_the_same_shape():
    short = Launch("k", 8, 256, 2)
    found = by_name(pytorch([short] * 100))["k"]
    assert found["verdict"] == "too_short" and 50 < found["recoverable_us"] < 200
    found = by_name(pytorch([short] * 500 + [short._replace(time_us=1000)]))["k"]
    assert found["verdict"] == "few_groups" and 900 < found["recoverable_us"] < 1000


def test_kernels_that_ran_beside_others_are_not_blamed_in_any_order():
    launches = [Launch("inside", 8, 256, 100, 1200), Launch("alone", 8, 256, 500, 9000),
                Launch("around", 8, 256, 1000, 1000), Launch("across", 8, 256, 1000, 1400),
                Launch("barely_touched", 8, 256, 5000, 2390),
                Launch("ncclDevKernel_AllGather", 8, 256, 500, 20000)]
    assert {name: k["verdict"] for name, k in by_name(pytorch(launches)).items()} == {
        "inside": "shared", "around": "shared", "across": "shared", "alone": "few_groups",
        "barely_touched": "few_groups", "ncclDevKernel_AllGather": "shared"}


@pytest.mark.parametrize("name, advice", [
    ("my_small_reduce", "Divide its work"), ("alternative::k", "Divide its work"),
    ("_ZN2at6native13reduce_kernelEv", "A library"), ("multi_tensor_apply_kernel<4>", "A library"),
    ("oneShotAllReduceKernel", ""), ("c10d::two_shot_all_reduce_kernel", "")])
def test_libraries_are_known_by_whole_words_of_the_demangled_name(name, advice):
    (found,) = audit(pytorch([Launch(name, 4, 256, 1000)]))["kernels"]
    assert found["verdict"] == ("few_groups" if advice else "shared")
    assert (found["remedy"] or "").startswith(advice)


def test_other_devices_and_other_files_do_not_share():
    launches = [Launch("k", 8, 256, 500)]
    path = pytorch(launches, more=traces.pytorch_events(launches, device=1))
    found = audit(path, path)
    assert [(k["launches"], k["verdict"]) for k in found["kernels"]] == [(4, "few_groups")]
    assert found["span_us"] == 2000


def test_kernels_rank_by_recoverable_time_and_not_by_time():
    found = audit(pytorch([Launch("fine", 65536, 256, 9000), Launch("tail", 136, 1024, 1000),
                           Launch("few", 4, 256, 700), Launch("few", 8, 256, 100)]))
    assert [(k["name"], k["groups"][0]) for k in found["kernels"]] == [
        ("few", 4), ("tail", 136), ("few", 8), ("fine", 65536)]


def counters(compute, memory):
    return [("", "Compute (SM) Throughput", "%", compute), ("", "Memory Throughput", "%", memory),
            ("", "Memory Throughput", "Gbyte/s", 2900)]


@pytest.mark.parametrize("groups, more, verdict", [
    (64, counters(46, 1), "few_groups"), (64, counters(3, 88), "fine"),
    (136, counters(3, 88), "fine"),
    (128, [("", "Cluster Size", "", 4)], "tail"), (120, [("", "Cluster Size", "", 4)], "fine"),
    (120, [("", "Cluster Size", "", 10)], "unknown"), (128, [], "fine"),
])
def test_counters_and_clusters_of_nsight_compute_decide(groups, more, verdict):
    path = traces.ncu_details([Launch("k", groups, 1024, 500, **TILE)], more=more)
    assert by_name(path)["k"]["verdict"] == verdict


def test_busy_schedulers_do_not_excuse_empty_lanes():
    path = traces.ncu_details([Launch("k", 8192, 8, 1000)], more=counters(97, 1))
    found = by_name(path)["k"]
    assert found["verdict"] == "small_groups" and 700 < found["recoverable_us"] < 760


def test_counters_clear_a_fill_that_is_at_both_peaks():
    path = traces.ncu_details([Launch("k", 131072, 128, 80.3)], more=counters(10, 93))
    assert by_name(path)["k"]["verdict"] == "fine"


def test_gaps_leave_out_copies_and_a_graph_leaves_out_pauses():
    copy = {"cat": "gpu_memcpy", "ts": 4e12 + 5100, "dur": 900, "args": {"device": 0}}
    starts = [1000, 1050, 1100, 5000, 6000]
    found = audit(pytorch([Launch("k", 1056, 256, 10, start) for start in starts], more=[copy]))
    costs = {name: value["value"]
             for name, value in load(H100)["probes"]["chain"]["findings"].items()}

    assert (found["span_us"], found["idle_us"], found["pause_us"]) == (5010, 4060, 3890)
    assert found["graph_saves_us"] == pytest.approx(3 * (costs["in_order"] - costs["graph"]), 1e-3)
    assert found["graph_saves_most_us"] == pytest.approx(170 - 3 * costs["graph"], 1e-3)


def test_what_a_result_lacks_is_not_guessed():
    launches = [Launch("few", 20, 256, 1259), Launch("many", 524288, 32, 320)]
    found = audit(pytorch(launches), result=released("h100-cuda"))
    assert [k["verdict"] for k in found["kernels"] if k["name"] == "many"] == ["unknown"]
    assert "does not settle them: the dispatch rate" in " ".join(found["notes"])

    document = load(H100)
    del document["probes"]["memory"]
    assert judged(Launch("k", 64, 1024, 500),
                  result=save(document, "less.json"))["verdict"] == "unknown"
