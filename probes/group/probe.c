#include "probes/group/group.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"local_bandwidth", KIND_RATE, "GB/s", BETTER_HIGHER, .label = "Local memory bandwidth",
     .meaning = "The best rate at which the whole device reads local memory, in words or in "
                "vectors of 16 bytes",
     .subject = "The read bandwidth of local memory", .headline = true,
     .summary = SUMMARY_THROUGHPUT},
    {"local_latency", KIND_TIME, "ns", BETTER_LOWER, .label = "Local memory latency",
     .meaning = "The time of a dependent load from local memory, with no address arithmetic",
     .subject = "The latency of local memory", .sentence = "A load from local memory takes {}",
     .threshold = 0.1},
    {"local_banks", KIND_COUNT, "banks", BETTER_NONE, .label = "Local memory banks",
     .meaning = "The stride, in 4-byte words, at which the read rate stops halving",
     .subject = "The number of banks in local memory", .sentence = "Local memory has {} bank{s}"},
    {"barrier_time", KIND_TIME, "ns", BETTER_LOWER, .label = "Work-group barrier",
     .remark = "of 256 work-items",
     .meaning = "The time of a barrier in one work-group of 256 work-items that do nothing else",
     .subject = "The time of a work-group's barrier",
     .sentence = "A barrier in a work-group of 256 takes {}", .threshold = 0.1, .headline = true,
     .summary = SUMMARY_COSTS},
    {"local_atomics_per_us", KIND_RATE, "atomics/us", BETTER_HIGHER,
     .label = "Local atomics, one address",
     .meaning = "Atomic additions in local memory on the whole device, with one address for each "
                "work-group",
     .subject = "The rate of atomics on one address in local memory", .value_pattern = "{} per µs",
     .threshold = 0.15},
    {"spread_local_atomics_per_us", KIND_RATE, "atomics/us", BETTER_HIGHER,
     .label = "Local atomics, an address each",
     .meaning = "The same with an address for each work-item",
     .subject = "The rate of atomics on an address each in local memory",
     .value_pattern = "{} per µs", .threshold = 0.15},
    {"global_atomics_per_us", KIND_RATE, "atomics/us", BETTER_HIGHER,
     .label = "Global atomics, one address",
     .meaning = "Atomic additions to one address in global memory, from all compute units",
     .subject = "The rate of global atomics on one address", .value_pattern = "{} per µs",
     .threshold = 0.15},
    {"spread_global_atomics_per_us", KIND_RATE, "atomics/us", BETTER_HIGHER,
     .label = "Global atomics, an address each",
     .meaning = "The same with an address for each work-item",
     .subject = "The rate of global atomics on an address each", .value_pattern = "{} per µs",
     .threshold = 0.25},
    {"cluster_barrier_time", KIND_TIME, "ns", BETTER_LOWER, .label = "Cluster barrier",
     .meaning = "The time of `cluster.sync()` between two work-groups of 256, on a compute unit "
                "each",
     .subject = "The time of a cluster's barrier",
     .sentence = "A barrier in a cluster of two work-groups takes {}", .threshold = 0.25},
    {"remote_local_latency", KIND_TIME, "ns", BETTER_LOWER, .label = "Remote local memory latency",
     .meaning = "The time of a dependent load from the local memory of the other work-group in "
                "such a cluster",
     .subject = "The latency of another work-group's local memory",
     .sentence = "A load from the local memory of another work-group in the cluster takes {}",
     .threshold = 0.15},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"local_vectors", "load_bytes,gbps,low,high",
     "GB/s of a full device that reads neighbouring vectors from local memory."},
    {"local_words", "stride,gbps,low,high",
     "On a GPU, the same for 4-byte words, with `stride` words from one item's to the next one's."},
    {"local_chase", "items,time_ns,low,high", "The time of a dependent load from local memory."},
    {"group_barriers", "group_size,time_ns,low,high", "The time of a barrier in a single group."},
    {"local_atomics", "spread,items,per_us,low,high",
     "Atomic additions by `items` work-items: to an address each if `spread` is 1, and else to one "
     "in each group."},
    {"global_atomics", "spread,items,per_us,low,high",
     "The same in global memory, where all groups share the one address."},
    {"cluster_barriers", "cluster_size,time_ns,low,high",
     "The time of a barrier in a single cluster."},
    {"remote_chase", "cluster_size,time_ns,low,high",
     "The time of a dependent load from another group's local memory."},
    {0},
};

extern const Figure group_figures[];
extern const struct ProgramSource group_program;

const Probe group_probe = {
    .name = "group",
    .question = "What does it cost the items of a group to cooperate?",
    .heading = "Inside a work-group",
    .report_question = "What does it cost the work-items of a work-group to cooperate?",
    .method = "The group probe repeats loads from local memory, barriers and atomic additions in "
              "loops that check their own results.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = group_figures,
    .programs = {{&group_program, .with_builtins = true}},
    .measure = group_measure,
    .analyse = group_analyse,
};
