#include "probes/saturation/saturation.h"
#include "report/plots/figure.h"

static const FindingSpec FINDINGS[] = {
    {"compute_units", KIND_COUNT, "groups", BETTER_HIGHER, .label = "Compute units",
     .meaning = "Compute units that run work-groups side by side, from the period of the time "
                "steps; on a CPU, the logical CPUs that the process can use",
     .subject = "The number of compute units", .sentence = "The device has {} compute unit{s}",
     .headline = true, .summary = SUMMARY_CHIP},
    {"items_per_step", KIND_COUNT, "items", BETTER_NONE,
     .label = "Work-items issued at once per compute unit",
     .meaning =
         "Work-items that a compute unit issues at once: its schedulers times the sub-group size",
     .subject = "The number of work-items per step in one work-group",
     .sentence = "Within one work-group, time steps up every {} work-item{s}"},
    {"lanes_per_unit", KIND_COUNT, "lanes", BETTER_HIGHER, .label = "FP32 lanes per compute unit",
     .meaning = "Single-precision FMAs that one compute unit completes per clock cycle",
     .subject = "The number of lanes in a compute unit",
     .sentence = "Each compute unit has {} single-precision lane{s}", .summary = SUMMARY_CHIP},
    {"wave_time", KIND_TIME, "us", BETTER_LOWER, .label = "Time per wave of work-groups",
     .meaning = "The time that one more work-group on every compute unit adds, at 256 x 8,192 x 8 "
                "FMAs in each",
     .subject = "The time of a wave (one work-group on each compute unit)",
     .sentence = "One more work-group on each compute unit adds {} to the fixed workload",
     .threshold = 0.05},
    {"peak_gflops", KIND_RATE, "GFLOP/s", BETTER_HIGHER, .label = "Peak FP32 rate",
     .meaning = "The best FP32 rate over the vector widths, at two operations per FMA",
     .subject = "The peak single-precision rate", .headline = true, .summary = SUMMARY_THROUGHPUT},
    {"saturation_items", KIND_COUNT, "items", BETTER_NONE, .label = "Work-items to fill the device",
     .meaning = "The smallest global size, in doublings from one item per unit, that reaches 80% "
                "of the best rate",
     .subject = "The global size at which throughput levels off",
     .sentence = "Throughput levels off at {} work-item{s}", .summary = SUMMARY_THROUGHPUT},
    {0},
};

static const SeriesSpec SERIES[] = {
    {"staircase", "groups,time_us,low_us,high_us,fastest_us",
     "Time against groups of `group_size` items, each item doing `iterations`."},
    {"staircase_double", "groups,time_us,low_us,high_us,fastest_us",
     "The same at twice the group size."},
    {"staircase_small", "groups,time_us,low_us,high_us,fastest_us",
     "The same with groups of `small_group_size`."},
    {"staircase_tanh", "groups,time_us,low_us,high_us,fastest_us",
     "The tanh kernel in groups of `tanh_group_size`, with one tanh for each of the `iterations`."},
    {"items", "items,time_us,low_us,high_us,fastest_us",
     "Time against the items of a single group, each doing 8,192 iterations."},
    {"throughput", "global,local,gflops,low,high,best",
     "GFLOP/s of the staircase's kernel against the global size; `best` is from the fastest "
     "sample."},
    {"peak", "width,gflops,low,high", "GFLOP/s of a full device by vector width."},
    {"cycles", "items,fmas,cycles",
     "The FMAs of one group, and the cycles of its unit that they took."},
    {0},
};

extern const Figure saturation_figures[];

const Probe saturation_probe = {
    .name = "saturation",
    .question = "Where do more groups start to cost more time?",
    .heading = "Saturation",
    .report_question = "When does more work start to take more time?",
    .method = "The saturation probe times arithmetic kernels over growing numbers of work-groups "
              "and work-items. The counts come from where the time steps up, never from what the "
              "driver reports.",
    .method_version = 1,
    .findings = FINDINGS,
    .series = SERIES,
    .figures = saturation_figures,
    .overview_figure = "saturation-staircase",
    .measure = saturation_measure,
    .analyse = saturation_analyse,
};
