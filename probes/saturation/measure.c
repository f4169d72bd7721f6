/* Count the compute units. Then measure the staircase within a single group, two staircases whose
 * period is not the unit count, and the rates of a full device. */
#include "probes/saturation/saturation.h"

#include "core/integers.h"
#include "probes/saturation/trace.h"
#include "probes/saturation/units.h"

static const Sampling FOR_PLOTS = {.min_rounds = 1};
static const Sampling BRIEF = {.budget_ms = 0};
static const Sampling CAREFUL = {.budget_ms = 15};

enum {
    MAX_PASSES = 3
};

/* Times are for FIXED_ITERATIONS in each item. */
static bool measure_items(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    Trace trace = {count->kind, .rounds = count->rounds, .max_x = count->largest_group,
                   .expected = count->step_items};
    Timing *timings = NULL;

    uint64_t ends[] = {1, count->group_size};
    if (!trace_explore(lab, &trace, error) || !trace_add(lab, &trace, ends, COUNT_OF(ends), error))
        return false;

    /* With room for fewer than three steps, no further pass can make them regular. */
    int passes = count->step_items && 2 * count->step_items < count->largest_group ? MAX_PASSES : 1;
    for (int pass = 0; pass < passes && (!timings || step_fit(trace.fastest).problem); pass++) {
        if (!trace_refine_edges(lab, &trace, error) ||
            !(timings = trace_measure(lab, &trace, trace.fastest, CAREFUL, error)))
            return false;
    }
    trace_record(result, "items", &trace, timings,
                 saturation_scale(FIXED_GROUP_SIZE, count->rounds));
    return true;
}

/* Where groups are too small to show the steps, the staircase over groups gives their width. One
 * and a half times that on each unit must then take twice the time, or the steps are narrower. */
static bool check_step(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    uint64_t per_step = units_groups_per_step(count->period, count->units);
    if (per_step == 0 || (count->step_items && count->group_size > count->step_items))
        return true;

    uint64_t step = per_step * count->group_size;
    uint64_t groups = round_up(divide_up(3 * step, 2 * count->group_size), count->batch);
    uint64_t size = divide_up(3 * step, 2 * groups);
    WorkJob jobs[] = {{count->kind, count->group_size, count->group_size, count->rounds},
                      {count->kind, count->period / per_step * groups * size, size, count->rounds}};
    Timing timings[COUNT_OF(jobs)];
    if (!work_measure(lab->work, jobs, COUNT_OF(jobs), BRIEF, timings, error))
        return false;

    SERIES_ROW(probe_add_series(result, "step_check"), {"items", (double)step},
               {"slowdown", timings[1].fastest_us / timings[0].fastest_us});
    return true;
}

/* Measures a staircase that is only drawn. Its times are scaled to `work_per_item` rounds. */
static bool measure_for_plot(Lab *lab, WorkJob one, uint64_t max_groups, uint64_t expected,
                             double work_per_item, const char *name, ProbeResult *result,
                             Error *error)
{
    if (!work_calibrate(lab->work, &one, sampler_target_us(lab->sampler) / 2, error))
        return false;

    Trace trace = {one.kind, one.group_size, one.rounds, .max_x = max_groups, .expected = expected};
    Timing *timings = trace_explore(lab, &trace, error)
                          ? trace_measure(lab, &trace, trace.fastest, FOR_PLOTS, error)
                          : NULL;
    if (timings)
        trace_record(result, name, &trace, timings, work_per_item / one.rounds);
    return timings != NULL;
}

static bool measure_counterexamples(Lab *lab, const UnitCount *count, ProbeResult *result,
                                    Error *error)
{
    const uint64_t smaller = 8;

    uint64_t tanh_size = 0;
    if (!work_largest_group(lab->work, WORK_TANH, &tanh_size, error))
        return false;

    tanh_size = min_u64(tanh_size, count->group_size);
    uint64_t small_size = max_u64(count->group_size / smaller, 1);
    probe_result_set_parameter(result, "small_group_size", (double)small_size);
    probe_result_set_parameter(result, "tanh_group_size", (double)tanh_size);

    /* Each item does as many FMAs as in the main staircase, or one tanh for each iteration. */
    double fma_rounds = saturation_scale(count->group_size, 1);
    double tanh_rounds = probe_result_parameter(result, "iterations") / WORK_TANHS_PER_ROUND;
    uint64_t max_groups = smaller * count->most_groups;
    return measure_for_plot(lab, (WorkJob){count->kind, small_size, small_size, 0}, max_groups,
                            count->units * count->step_items / small_size, fma_rounds,
                            "staircase_small", result, error) &&
           measure_for_plot(lab, (WorkJob){WORK_TANH, tanh_size, tanh_size, 0}, max_groups,
                            count->units, tanh_rounds, "staircase_tanh", result, error);
}

bool saturation_measure(Lab *lab, ProbeResult *result, Error *error)
{
    UnitCount count;
    return saturation_count(lab, result, &count, error) &&
           measure_items(lab, &count, result, error) &&
           (lab->info->type == DEVICE_CPU || check_step(lab, &count, result, error)) &&
           (lab->options->effort == EFFORT_QUICK ||
            measure_counterexamples(lab, &count, result, error)) &&
           saturation_rates(lab, &count, result, error) &&
           saturation_cycles(lab, &count, result, error) && saturation_types(lab, result, error);
}
