/* Find a group that fills a compute unit. Then launch more and more such groups, and again at
 * twice the size: the time steps up whenever some unit gets one group more. */
#include "probes/saturation/saturation.h"

#include <stdlib.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "probes/saturation/trace.h"
#include "probes/saturation/units.h"

enum {
    MAX_GROUPS = 8 * STEP_MAX_PERIOD,
    MAX_PASSES = 3
};

/* In CPUs. If other processes use this much, another pass will not help. */
static const double MAX_OTHER_LOAD = 0.7;

static const Sampling BRIEF = {.budget_ms = 0};
static const Sampling CAREFUL = {.budget_ms = 120};

double saturation_scale(uint64_t group_size, uint32_t rounds)
{
    return (double)FIXED_GROUP_SIZE * FIXED_ITERATIONS * FMAS_PER_ITERATION /
           ((double)group_size * rounds * WORK_FMAS_PER_ROUND);
}

/* The first size that takes 1.5 times as long as half of it does. Twice it must be legal too. */
static bool choose_group_size(Lab *lab, UnitCount *count, Error *error)
{
    const double full_unit_slowdown = 1.5;

    WorkJob one = {count->kind, 1, 1, 0};
    if (!work_largest_group(lab->work, count->kind, &count->largest_group, error) ||
        !work_calibrate(lab->work, &one, sampler_target_us(lab->sampler) / 2, error))
        return false;
    if (count->largest_group < 2)
        return error_unsupported(error, "groups hold one item, so a count cannot be confirmed");

    count->group_size = 1;
    while (4 * count->group_size <= count->largest_group) {
        uint64_t half = count->group_size;
        count->group_size *= 2;

        WorkJob jobs[] = {{count->kind, half, half, one.rounds},
                          {count->kind, 2 * half, 2 * half, one.rounds}};
        Timing timings[COUNT_OF(jobs)];
        if (!work_measure(lab->work, jobs, COUNT_OF(jobs), BRIEF, timings, error))
            return false;
        if (timings[1].fastest_us >= full_unit_slowdown * timings[0].fastest_us)
            break;
    }
    return true;
}

/* Points on both sides of the reported count, for the plot. The fit treats them like any other. */
static bool add_reference_points(Lab *lab, Trace *trace, Error *error)
{
    const uint64_t far_waves = 8;

    uint64_t reported = lab->info->limits.compute_units;
    uint64_t xs[] = {reported, reported + 1, far_waves * step_fit(trace->fastest).period};
    return trace_add(lab, trace, xs, COUNT_OF(xs), error);
}

typedef struct {
    Trace traces[2];
    Timing *timings;
    CpuLoad load;
} Staircases;

static void staircases_free(Staircases *stairs)
{
    free(stairs->traces[0].fastest.points);
    free(stairs->traces[1].fastest.points);
    free(stairs->timings);
    *stairs = (Staircases){0};
}

/* Interference only adds time, so each further pass can only improve the fastest times. */
static bool measure_staircases(Lab *lab, UnitCount *count, Staircases *stairs, Error *error)
{
    WorkJob one = {count->kind, count->group_size, count->group_size, 0};
    if (!work_calibrate(lab->work, &one, sampler_target_us(lab->sampler), error))
        return false;

    count->rounds = one.rounds;
    Trace *traces = stairs->traces;
    traces[0] = (Trace){count->kind, count->group_size, one.rounds, .max_x = MAX_GROUPS};
    traces[1] = (Trace){count->kind, 2 * count->group_size, one.rounds, .max_x = MAX_GROUPS};

    CpuLoadStart start = cpu_load_start();
    if (!trace_explore(lab, traces, error) || !add_reference_points(lab, traces, error))
        return false;

    for (int pass = 0; pass < MAX_PASSES && count->units == 0; pass++) {
        free(stairs->timings);
        stairs->timings = trace_refine_edges(lab, traces, error)
                              ? trace_measure(lab, traces, 2, CAREFUL, error)
                              : NULL;
        if (!stairs->timings)
            return false;

        Error why_not;
        count->units = units_from_staircases(traces[0].fastest, traces[1].fastest, &why_not);
        stairs->load = cpu_load_since(start);
        if (lab->info->type == DEVICE_CPU && stairs->load.others >= MAX_OTHER_LOAD)
            break;
    }

    count->most_groups = traces[0].fastest.points[traces[0].fastest.count - 1].x;
    return true;
}

/* Both staircases are clean, but their periods differ: the groups are still too small. */
static bool wants_larger_groups(const UnitCount *count, const Staircases *stairs)
{
    return count->units == 0 && 4 * count->group_size <= count->largest_group &&
           !step_fit(stairs->traces[0].fastest).problem &&
           !step_fit(stairs->traces[1].fastest).problem;
}

static void record(const Lab *lab, const UnitCount *count, const Staircases *stairs,
                   ProbeResult *result)
{
    json_set_text(result->parameters, "kernel", work_kind_name(count->kind));
    probe_result_set_parameter(result, "group_size", (double)count->group_size);
    probe_result_set_parameter(result, "iterations",
                               (double)FIXED_GROUP_SIZE * FIXED_ITERATIONS /
                                   (double)count->group_size);
    probe_result_set_parameter(result, "fmas_per_iteration", FMAS_PER_ITERATION);

    uint64_t reported = lab->info->limits.compute_units;
    probe_result_set_parameter(result, "reported_units", count_or_nan(reported));
    if (lab->info->type == DEVICE_CPU)
        cpu_load_record(stairs->load, result);

    double scale = saturation_scale(count->group_size, count->rounds);
    trace_record(result, "staircase", &stairs->traces[0], stairs->timings, scale);
    trace_record(result, "staircase_double", &stairs->traces[1],
                 stairs->timings + stairs->traces[0].fastest.count, scale);
}

bool saturation_count(Lab *lab, ProbeResult *result, UnitCount *count, Error *error)
{
    /* Two hardware threads share one core's FMA pipes, but a dependent chain leaves those idle. */
    *count = (UnitCount){.kind = lab->info->type == DEVICE_CPU ? WORK_CHAIN : WORK_FMA};

    Staircases stairs = {0};
    bool ok =
        choose_group_size(lab, count, error) && measure_staircases(lab, count, &stairs, error);
    while (ok && wants_larger_groups(count, &stairs)) {
        staircases_free(&stairs);
        count->group_size *= 2;
        ok = measure_staircases(lab, count, &stairs, error);
    }

    if (ok) {
        Error why_not;
        record(lab, count, &stairs, result);
        count->units = saturation_read_units(result, &why_not);
        lab->compute_units = count->units;
        lab->units_counted = true;
    }
    staircases_free(&stairs);
    return ok;
}

bool saturation_units(Lab *lab, uint64_t *units, Error *error)
{
    ProbeResult *scratch = probe_result_of(&saturation_probe);
    UnitCount count;
    bool ok = lab->units_counted || saturation_count(lab, scratch, &count, error);

    probe_result_free(scratch);
    *units = lab->compute_units;
    return ok;
}
