"""A made-up card with round numbers, and what `advise` says of it."""
import json

import drawn
from harness import load, save, wgprobe

RESIDENCY = "group_size local_bytes groups"
DISPATCH = "group_size local_bytes groups time_us low_us high_us"
NEWER_PROBES = ("dispatch", "memory")


def card(path="card.json", without=(), backend="opencl", **model):
    """Eight units with subgroups of 32, whose step of 128 items takes 1 us for 1,000 FMAs.
    It starts 100 groups in a microsecond, and copies 200 GB/s."""
    rule = {"family": "divisor", "reach": "first_dimension",
            "parameters": {"cap": 256, "floor": 0, "wide_cap": 0, "grain": 0, "groups": 0}}
    probes = {
        "split": drawn.probe(
            {"rule_misses": drawn.count(1), "largest_local_size": drawn.count(1024),
             "worst_slowdown": drawn.estimate(32, "ratio", "x")},
            {"sizes_1d": ("global local", [[777, 7], [100000, 250]]),
             "price": ("global local time_us low_us high_us padded_local padded_us padded_low_us "
                       "padded_high_us", [[8191, 1, 256, 255, 257, 256, 8, 7.9, 8.1],
                                          [8224, 32, 9, 8.9, 9.1, 256, 9, 8.9, 9.1]])},
            chosen_by="driver" if backend == "opencl" else "occupancy_api")
        | {"model": rule | model},
        "saturation": drawn.probe(
            {"compute_units": drawn.count(8), "items_per_step": drawn.count(128),
             "peak_gflops": drawn.estimate(8192, "rate", "GFLOP/s")},
            {"peak": ("width gflops low high", [[1, 2048, 2040, 2050], [4, 8192, 8190, 8200]])}),
        "residency": drawn.probe(
            {"subgroup_size": drawn.count(32), "max_groups": drawn.count(256),
             "max_items": drawn.count(16384)},
            {"by_group_size": (RESIDENCY, [[1, 0, 256], [64, 0, 256], [128, 0, 128], [256, 0, 64],
                                           [1024, 0, 16]]),
             "by_local_memory": (RESIDENCY, [[64, 16384, 96], [64, 49152, 32]]),
             "by_registers": ("group_size registers groups",
                              [[64, 17, 256], [64, 46, 160], [64, 77, 96], [64, 144, 48]])}),
        "dispatch": drawn.probe(
            {"groups_per_us": drawn.estimate(100, "rate", "groups/us")},
            {"by_group_size": (DISPATCH, [[size, 0, 10000, 100, 99, 101] for size in (1, 1024)]),
             "by_local_memory": (DISPATCH, [[64, 49152, 10000, 100, 99, 101]])},
            launch_overhead_us=5),
        "memory": drawn.probe(
            {"read_bandwidth": drawn.estimate(256, "rate", "GB/s"),
             "copy_bandwidth": drawn.estimate(200, "rate", "GB/s"),
             "latency": drawn.estimate(400, unit="ns"),
             "cache_bandwidth": drawn.estimate(800, "rate", "GB/s"),
             "cache_latency": drawn.estimate(100, unit="ns"),
             "cache_bytes": drawn.estimate(2**22, "ratio", "bytes")},
            {"by_bytes": ("operation item_bytes group_size gbps low high",
                          [[2, 4, 256, 150, 149, 151], [2, 4, 1024, 120, 119, 121]])}),
    }
    document = load(drawn.result(path))
    document["probes"] = {name: probe for name, probe in probes.items() if name not in without}
    document["device"]["backend"] = backend
    document["device"]["reported"] |= {"local_memory_bytes": 49152, "max_local_size_z": 64}
    return save(document, path)


def answer(path, size, *more):
    (found,) = json.loads(wgprobe("advise", path, "--global", size, "--json", *more).stdout)
    return found


def prose(*arguments):
    return " ".join(wgprobe("advise", *arguments).stdout.split())
