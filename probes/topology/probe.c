#include "probes/topology/topology.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"memory_partitions", KIND_COUNT, "partitions", BETTER_NONE, .label = "Memory partitions",
     .remark = "each with its own near cache",
     .meaning = "The sets of units that are near to the same cache lines; 1 on a uniform device",
     .subject = "The number of memory partitions",
     .sentence = "The compute units form {} memory partition{s}", .headline = true,
     .summary = SUMMARY_CHIP},
    {"partition_units", KIND_TEXT, NULL, BETTER_NONE, .label = "Compute units in each partition",
     .meaning = "The units in each partition, the largest first. Healthy cards of one model differ",
     .subject = "The compute units in each partition"},
    {"near_latency", KIND_TIME, "cycles", BETTER_LOWER, .label = "Latency to a near cache line",
     .meaning = "An atomic on a cache line from the partition nearest to it: the median over lines",
     .subject = "The latency to a near cache line",
     .sentence = "An atomic on a near cache line takes {}", .threshold = 0.15},
    {"far_latency", KIND_TIME, "cycles", BETTER_LOWER, .label = "Latency to a far cache line",
     .meaning = "The same from the farthest partition",
     .subject = "The latency to a far cache line",
     .sentence = "An atomic on a far cache line takes {}", .threshold = 0.15},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"latency",
     "pass,unit,line_0,line_1,line_2,line_3,line_4,line_5,line_6,line_7,line_8,line_9,line_10,"
     "line_11,line_12,line_13,line_14,line_15,line_16,line_17,line_18,line_19,line_20,line_21,"
     "line_22,line_23,line_24,line_25,line_26,line_27,line_28,line_29,line_30,line_31",
     "The cycles of an atomic from each unit on each of the same cache lines, in two passes."},
    {"pairs", "unit,set",
     "Each unit that clusters of 2 ran on. `set` is the lowest id among the units that they join."},
    {"cluster_sets", "unit,set", "The same for clusters of 3."},
    {0},
};

extern const Figure topology_figures[];
extern const struct ProgramSource topology_program;

const Probe topology_probe = {
    .name = "topology",
    .question = "Which units belong together?",
    .heading = "Topology",
    .report_question = "Which compute units belong together?",
    .method = "The topology probe has every compute unit time atomics on the same cache lines. "
              "Compute units that are near to the same lines form a partition. Pairs and cluster "
              "sets are the compute units that clusters of 2 and of 3 work-groups stay within.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = topology_figures,
    .overview_figure = "topology-map",
    .programs = {{&topology_program, .with_builtins = true}},
    .measure = topology_measure,
    .analyse = topology_analyse,
};
