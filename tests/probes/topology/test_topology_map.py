"""The map of the chip, from made-up results and from an H200's latencies and cluster sets."""
import csv

import pytest

from drawn import count, estimate, probe, result, svg_texts
from harness import SOURCE, load, save, wgprobe

COLUMNS = "pass unit " + " ".join(f"line_{line}" for line in range(32))
IDS = {"unit_id": "an id", "cycle_counter": "a counter"}


def numbers_in(name):
    with open(SOURCE / "tests" / "data" / name, encoding="utf-8") as file:
        return [[int(cell) for cell in row] for row in csv.reader(file)]


def topology(latencies, **series):
    passes = [[turn, *row[:33]] for turn in (0, 1) for row in latencies]
    tables = {name: ("unit set", rows) for name, rows in series.items()}
    return probe({}, {"latency": (COLUMNS, passes), **tables}, units=len(latencies), **IDS)


def drawn_map(measured, *options, **others):
    """The map's texts. Only the topology's findings are drawn from its series."""
    path = result(topology=measured)
    wgprobe("analyse", path, "-o", path)
    document = load(path)
    document["probes"].update(others)
    done = wgprobe("plot", save(document, path), "-o", "plots", *options)
    assert "gnuplot" not in done.stderr
    return svg_texts("plots/topology-map.svg")


def test_an_h200_has_every_unit_in_its_boxes_and_its_figures_on_them():
    sets = [row for row in numbers_in("h200-unit-cluster-set.csv") if row[1] >= 0]
    measured = topology(numbers_in("h200-unit-latency.csv"), cluster_sets=sets,
                        pairs=[[unit, unit - unit % 2] for unit in range(132)])
    memory = probe({"read_bandwidth": estimate(4450, "rate", "GB/s", "higher"),
                    "latency": estimate(324, unit="ns")})
    texts = drawn_map(measured, "--vocabulary", "cuda", memory=memory,
                      saturation=probe({"lanes_per_unit": count(128)}))

    assert "132 SMs in 2 memory partitions and 8 cluster sets" in texts
    assert sorted(int(text) for text in texts if text.isdigit()) == list(range(132))
    assert [texts.count(name) for name in ("66 SMs", "Cluster set of 18", "Cluster set of 16",
                                           "Cluster set of 8", "8 in no set")] == [2, 2, 5, 1, 1]
    assert any("4,450 GB/s" in text and "324 ns" in text for text in texts)
    assert any("128 FP32 lanes" in text for text in texts)
    assert "Last-level cache" not in texts
    assert "Cache lines" in svg_texts("plots/topology-latency.svg")


@pytest.mark.parametrize("partitions", [1, 3, 8])
def test_each_partition_gets_a_box(partitions):
    rows = [[unit] + [280 if line % partitions == unit % partitions else 700 for line in range(32)]
            for unit in range(48)]
    texts = drawn_map(topology(rows))
    assert sum("artition" in text and ":" not in text for text in texts) == 1 + partitions


def test_without_ids_it_draws_the_count_and_no_grouping():
    texts = drawn_map(probe({}, units=6))
    assert "6 compute units" in texts
    assert not any("artition" in text or text.isdigit() for text in texts)
