"""Advice on a fixed number of work-groups, and on launches that leave most units idle."""
import json

import pytest

from advised import answer, card, prose
from harness import SOURCE, load, refusal, save, wgprobe

H100 = SOURCE / "results/h100-cuda.json"
TILES = ("--local", 256, "--local-memory", 200000)


def told(path, groups, *more):
    (found,) = json.loads(wgprobe("advise", path, "--json", "--groups", groups, *more).stdout)
    return found


def test_tiles_get_their_waves_and_the_nearest_whole_ones():
    found = told(H100, "12,12", *TILES)
    assert (found["resident_waves"]["count"], found["resident_waves"]["last_groups"]) == (2, 12)
    assert (found["idle_units"], found["last_wave_idle_units"]) == (0, 120)
    assert found["whole_resident_waves"] == {"fewer": 132, "more": 264}
    assert found["compute_share"] == pytest.approx(144 / 264, 1e-4)
    assert "2 waves of 132, and the last is 9% full. It leaves 120 of 132 SMs idle." in prose(
        H100, "--groups", 144, *TILES)


def test_groups_that_are_all_resident_may_still_be_uneven():
    found = told(card(), 9, "--local", 256, "--fmas", 1000)
    assert found["whole_resident_waves"] == {"fewer": None, "more": 64}
    assert (found["whole_unit_waves"], found["time_us"]) == ({"fewer": 8, "more": 16}, 4)
    assert told("card.json", 64, "--local", 256)["whole_unit_waves"] == {"fewer": 64, "more": 64}


def test_clusters_use_only_the_units_that_were_measured():
    found = told(H100, 132, *TILES, "--cluster", 4)
    assert (found["resident_groups"], found["resident_waves"]["count"]) == (120, 2)
    assert found["whole_resident_waves"] == {"fewer": 120, "more": 240}
    assert told(H100, 132, *TILES, "--cluster", 2)["resident_waves"]["count"] == 1


def with_small_clusters(groups_at_once):
    """An H100 with sets of 18, 18, five times 16, and 8 units."""
    document = load(H100)
    series = document["probes"]["placement"]["series"]
    series["clusters"] = {"columns": ["cluster_size", "units_at_once", "groups_at_once"],
                          "rows": [[size, 120, groups_at_once] for size in (4, 8)]}
    sets = [name for name, size in enumerate((18, 18, 16, 16, 16, 16, 16, 8)) for _ in range(size)]
    series["cluster_units"]["rows"] = [[size, *pair] for size in (4, 8) for pair in enumerate(sets)]
    return save(document, "clusters.json")


@pytest.mark.parametrize("size, resident", [(32, 992), (256, 992), (512, 496)])
def test_clusters_have_only_the_slots_that_were_counted(size, resident):
    question = (5040, "--local", size, "--cluster", 4)
    assert told(with_small_clusters(992), *question)["resident_groups"] == resident
    found = told(with_small_clusters(None), *question)
    assert (found["resident_groups"], found["occupancy_exact"]) == (None, False)


# An H100 took this many times as long as for one group.
@pytest.mark.parametrize("groups, cluster, waves, whole", [
    (120, 4, 1, (120, 120)), (124, 4, 2, (120, 248)), (248, 4, 2, (248, 248)),
    (248, 8, 3, (240, 360)), (528, 4, 5, (496, 616)), (1056, 4, 9, (992, 1112))])
def test_small_groups_in_clusters_leave_part_of_a_set_over(groups, cluster, waves, whole):
    found = told(with_small_clusters(992), groups, "--local", 256, "--cluster", cluster)
    assert found["unit_waves"]["count"] == waves
    assert tuple(found["whole_unit_waves"].values()) == whole


@pytest.mark.parametrize("path, cluster", [(H100, 12), (H100.with_name("h100-opencl.json"), 4)])
def test_clusters_that_were_not_measured_are_unknown(path, cluster):
    found = told(path, 132, "--local", 256, "--cluster", cluster)
    assert (found["resident_groups"], found["idle_units"], found["unit_waves"]) == (None,) * 3
    assert f"clusters of {cluster}" in found["unknown"]


def test_a_group_that_cannot_fit_has_no_waves():
    question = ("--local", 1024, "--registers", 128)
    assert told(card(), 8, *question)["unit_waves"] is None
    assert "the launch fails" in prose("card.json", "--groups", 8, *question)


def test_a_loss_gets_its_own_cause_and_a_negligible_one_no_advice():
    assert told(H100, 1056, "--local", 33)["compute_share"] == pytest.approx(33 / 64, 1e-4)
    assert "use 33 of their warps' 64 lanes" in prose(H100, "--groups", 1056, "--local", 33)

    thin = prose(H100, "--groups", 144, "--local", 32)
    assert "It has 4,608 threads, and it takes 16,896" in thin and "equal shares" not in thin
    assert "equal shares" not in prose(H100, "--groups", 70000, "--local", 256)
    assert "132 or 264 blocks, the SMs would get equal" in prose(H100, "--groups", 144, *TILES)


def test_a_grid_has_the_time_of_the_same_launch_by_its_global_size():
    for local, size in ("2,128", "1024,65536"), ("64,4", "32768,2048"):
        question = ("--local", local, "--bytes", 12)
        assert (told(H100, "512,512", *question)["time_us"]
                == answer(H100, size, *question)["given"]["time_us"])


def test_a_grid_that_cuda_refuses_gets_no_advice():
    assert "over 65535 groups in y" in refusal("advise", H100, "--groups", "1,70000", *TILES)


def test_a_launch_that_leaves_most_units_idle_says_so_first():
    text = prose(H100, "--global", 1024, "--local", 128)
    assert "(cuda:0) Launch size 1024 leaves 124 of 132 SMs idle, with 8 blocks of 128." in text
    assert "No block size fills the device: that takes 16,896 threads" in text
    launch = answer(H100, 1024, "--local", 128)["given"]
    assert launch["idle_units"] == 124
    assert launch["achieved_occupancy"] == pytest.approx(8 / 2112, 1e-4)
    assert "idle" not in prose(H100, "--global", 1 << 20, "--local", 128).lower()
