#include "probes/residency/residency.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"subgroup_size", KIND_COUNT, "items", BETTER_NONE, .label = "Sub-group size",
     .meaning = "Work-items that run in lockstep (a warp or wavefront); 1 where they run one after "
                "another",
     .subject = "The sub-group size", .sentence = "A sub-group holds {} work-item{s}",
     .summary = SUMMARY_CHIP},
    {"max_groups", KIND_COUNT, "groups", BETTER_HIGHER, .label = "Max resident work-groups",
     .remark = "on the whole device",
     .meaning = "The most work-groups that the device holds at once, at any size",
     .subject = "The largest number of resident work-groups",
     .sentence = "Up to {} work-group{s} can be resident at once", .headline = true,
     .summary = SUMMARY_CHIP},
    {"max_items", KIND_COUNT, "items", BETTER_HIGHER, .label = "Max resident work-items",
     .remark = "on the whole device",
     .meaning = "The most work-items that the device holds at once, at any local size",
     .subject = "The largest number of resident work-items",
     .sentence = "Up to {} work-item{s} can be resident at once", .summary = SUMMARY_CHIP},
    {"local_memory_per_unit", KIND_COUNT, "bytes", BETTER_NONE,
     .label = "Local memory per compute unit",
     .meaning = "The local memory that a compute unit shares among its work-groups, with what the "
                "driver reserves for each",
     .subject = "The local memory of a compute unit",
     .sentence = "Each compute unit has {} of local memory", .summary = SUMMARY_CHIP},
    {"registers_per_unit", KIND_COUNT, "registers", BETTER_NONE,
     .label = "Registers per compute unit", .remark = "of 32 bits",
     .meaning = "The 32-bit registers that a compute unit shares among its work-items",
     .subject = "The number of registers in a compute unit",
     .sentence = "Each compute unit has {} register{s}", .value_pattern = "{}",
     .summary = SUMMARY_CHIP},
    {"limits", KIND_TEXT, NULL, BETTER_NONE, .label = "Residency limited by",
     .meaning = "The first local size, local memory and register use at which each resource lowers "
                "the count",
     .subject = "What limits residency", .has_terms = true},
    {"occupancy_misses", KIND_COUNT, "points", BETTER_LOWER, .label = "Occupancy API errors",
     .meaning = "Measured points at which CUDA's occupancy API gives another count",
     .subject = "The number of counts that the occupancy API gets wrong",
     .sentence = "The occupancy API differs from the measured residency at {} point{s}",
     .counts_mismatches = true},
    {0},
};

static const char SWEEP_COLUMNS[] =
    "group_size,local_bytes,live_values,registers,groups,most_alive,launches,reported_groups";

static const SeriesSpec SERIES[] = {
    {"by_group_size", SWEEP_COLUMNS,
     "Groups alive at once on the device, against their size. `groups` is null where the count did "
     "not repeat, and holds only if the probe is `ok`; `most_alive` is the highest count, "
     "confirmed or not; "
     "`reported_groups` is the occupancy API's answer, and null on OpenCL. `local_bytes` of 0 "
     "stands for the 4 that the "
     "kernel always needs. `live_values` are the 32-bit values of each item, up to 128, and "
     "`registers` is the driver's "
     "count, if it tells one. A size that the driver refuses has no row."},
    {"by_local_memory", SWEEP_COLUMNS, "The same against the local memory of each group."},
    {"by_registers", SWEEP_COLUMNS, "The same against the values that each item holds."},
    {"deciding_points", SWEEP_COLUMNS,
     "The same at points that decide between rules of allocation, in the order that they were "
     "measured."},
    {"lockstep", "group_size,fewest,most",
     "Items of one group that a slow item held up: the fewest and the most in three launches."},
    {0},
};

extern const Figure residency_figures[];
extern const struct ProgramSource residency_program;

const Probe residency_probe = {
    .name = "residency",
    .question = "How many groups are alive at once?",
    .heading = "Residency",
    .report_question = "How many work-groups are alive at once?",
    .method = "The residency probe has work-groups count themselves in and out around a bounded "
              "wait, while it varies their size, their local memory and their registers.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = residency_figures,
    .programs = {{&residency_program, .with_builtins = false}},
    .measure = residency_measure,
    .analyse = residency_analyse,
};
