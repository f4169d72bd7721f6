#include "probes/saturation/saturation.h"

#include <inttypes.h>

#include "core/temp.h"
#include "core/vocabulary.h"
#include "probes/saturation/present.h"
#include "probes/saturation/units.h"

/* A count that differs from the driver's stands beside it in any case. */
static const char *units_surprise(const ProbeResult *result)
{
    uint64_t batch = staircase_batch(result, "staircase");
    if (batch > 1)
        return temp_format(TERMS("Work-groups go to a compute unit %" PRIu64
                                 " at a time: small launches leave some idle."),
                           batch);

    const Finding *units = probe_result_finding(result, "compute_units");
    if (units_are_processors(result, probe_result_value(result, "items_per_step")) &&
        !units->reported_note)
        return temp_format("%s is a work-group processor: two CUs of the data sheet.",
                           TERMS("Each compute unit"));
    return NULL;
}

static const char *peak_surprise(const ProbeResult *result)
{
    const double far_below = 0.75;

    double peak = probe_result_value(result, "peak_gflops");
    double scalar = series_value(probe_result_series(result, "peak"), 0, "gflops");
    double accumulating =
        series_value(probe_result_series(result, "peak_accumulating"), 0, "gflops");
    if (!(scalar > 0 && scalar < far_below * peak))
        return NULL;
    if (accumulating >= far_below * peak)
        return temp_format(
            "Only FMAs of the form x = y * k + x reach the peak; others reach %.0f%%.",
            100 * scalar / peak);
    return temp_format("The peak needs vector types: scalar code reaches %.0f%% of it.",
                       100 * scalar / peak);
}

static const FindingSpec FINDINGS[] = {
    {"compute_units", KIND_COUNT, "groups", BETTER_HIGHER, .label = "Compute units",
     .meaning = "Compute units that run work-groups side by side, from the period of the time "
                "steps; on a CPU, the logical CPUs that the process can use",
     .subject = "The number of compute units", .sentence = "The device has {} compute unit{s}",
     .value_pattern = "{}", .surprise = units_surprise, .headline = true, .summary = SUMMARY_CHIP},
    {"items_per_step", KIND_COUNT, "items", BETTER_NONE,
     .label = "Work-items issued at once per compute unit",
     .meaning =
         "Work-items that a compute unit issues at once: its schedulers times the sub-group size",
     .subject = "The number of work-items that a compute unit issues at once",
     .sentence = "A compute unit's time steps up every {} work-item{s}"},
    {"lanes_per_unit", KIND_COUNT, "lanes", BETTER_HIGHER, .label = "FP32 lanes per compute unit",
     .remark = "FMAs in each clock cycle",
     .meaning = "Single-precision FMAs that one compute unit completes per clock cycle",
     .subject = "The number of lanes in a compute unit",
     .sentence = "Each compute unit has {} single-precision lane{s}", .summary = SUMMARY_CHIP},
    {"clock_mhz", KIND_RATE, "MHz", BETTER_HIGHER, .label = "Clock under load",
     .meaning = "Cycles that a compute unit counts per microsecond, during a millisecond of FMAs",
     .subject = "The clock under load", .summary = SUMMARY_CHIP},
    {"wave_time", KIND_TIME, "us", BETTER_LOWER, .label = "Time per wave of work-groups",
     .meaning = "The time that one more work-group on every compute unit adds, at 256 x 8,192 x 8 "
                "FMAs in each",
     .subject = "The time of a wave (one work-group on each compute unit)",
     .sentence = "One more work-group on each compute unit adds {} to the fixed workload",
     .threshold = 0.05},
    {"peak_gflops", KIND_RATE, "GFLOP/s", BETTER_HIGHER, .label = "Peak FP32 rate",
     .meaning = "The best FP32 rate over the vector widths and both forms of FMA, at two "
                "operations per FMA",
     .subject = "The peak single-precision rate", .surprise = peak_surprise,
     .saturates_at = "saturation_items", .headline = true, .summary = SUMMARY_THROUGHPUT},
    {"peak_gflops_fp64", KIND_RATE, "GFLOP/s", BETTER_HIGHER, .label = "Peak FP64 rate",
     .meaning = "The rate of double-precision FMAs, at two operations each, without tensor cores",
     .subject = "The peak double-precision rate", .summary = SUMMARY_THROUGHPUT},
    {"peak_gflops_fp16", KIND_RATE, "GFLOP/s", BETTER_HIGHER, .label = "Peak FP16 rate",
     .remark = "without tensor cores",
     .meaning = "The same in half precision, on a GPU in pairs (`half2`)",
     .subject = "The peak half-precision rate", .threshold = 0.1, .summary = SUMMARY_THROUGHPUT},
    {"peak_giops", KIND_RATE, "GOP/s", BETTER_HIGHER, .label = "Peak INT32 rate",
     .meaning = "The same for multiply-adds of 32-bit integers",
     .subject = "The peak rate of 32-bit integers", .summary = SUMMARY_THROUGHPUT},
    {"saturation_items", KIND_COUNT, "items", BETTER_NONE, .label = "Work-items to fill the device",
     .meaning = "The smallest global size, in doublings from one item per unit, that reaches 80% "
                "of the best rate",
     .subject = "The global size at which throughput levels off",
     .sentence = "Throughput levels off at {} work-item{s}", .value_pattern = "{} work-item{s}"},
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
    {"staircase_local", "groups,time_us,low_us,high_us,fastest_us",
     "In place of `staircase_double`, where groups are too small: reads of local memory, in groups "
     "of `local_group_size`."},
    {"staircase_local_double", "groups,time_us,low_us,high_us,fastest_us",
     "The same at twice the group size."},
    {"idle_check", "groups,equal_us,shared_us,shared_low_us",
     "Without unit ids: the fastest time of a few periods of groups that do equal shares of some "
     "work, and that draw it from one counter; and the least that the second could be without "
     "noise."},
    {"items", "items,time_us,low_us,high_us,fastest_us",
     "Time against the items of a single group, each doing 8,192 iterations."},
    {"step_check", "items,slowdown",
     "The items on each unit at which `staircase` steps, and the time of 1.5 times as many over "
     "that of one group."},
    {"throughput", "global,local,gflops,low,high,best",
     "GFLOP/s of the staircase's kernel against the global size; `best` is from the fastest "
     "sample."},
    {"peak", "width,gflops,low,high", "GFLOP/s of a full device by vector width."},
    {"peak_accumulating", "width,gflops,low,high",
     "The same for scalar FMAs of the form `x = y * k + x`."},
    {"fp64", "width,rate,low,high",
     "GFLOP/s of a full device in double precision, by vector width."},
    {"fp16", "width,rate,low,high", "The same in half precision."},
    {"int32", "width,rate,low,high", "The same for 32-bit integers, in GOP/s."},
    {"clock", "groups,mhz,low,high",
     "Cycles per microsecond, with one group on each of `groups` units."},
    {"clock_check", "groups,mhz,low,high",
     "The same in a much shorter launch. A counter that wraps gives another rate there."},
    {"cycles", "items,fmas,cycles",
     "The FMAs of one group, and the cycles of its unit that they took."},
    {0},
};

extern const struct ProgramSource saturation_program;
extern const struct ProgramSource saturation_types_program;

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
    .programs = {{&saturation_program, .with_builtins = true},
                 {&saturation_types_program, .with_builtins = true}},
    .measure = saturation_measure,
    .analyse = saturation_analyse,
};
