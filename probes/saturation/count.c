/* Launch more and more groups that each fill a compute unit, and again at twice the size: the time
 * steps up whenever some unit gets one group more. Where no group can be twice as large as one that
 * fills a unit's lanes, the groups fill its local memory's bandwidth instead. */
#include "probes/saturation/saturation.h"

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "probes/saturation/trace.h"
#include "probes/saturation/units.h"

enum {
    MAX_GROUPS = 8 * STEP_MAX_PERIOD,
    MAX_PASSES = 3
};

/* If other processes keep this many CPUs busy, another pass will not help. */
static const double MAX_OTHER_LOAD = 0.7;

static const Sampling CAREFUL = {.budget_ms = 40};
static const Sampling STEADY = {.budget_ms = 10, .outlasts_outliers = true};
static const Sampling BRIEF = {.min_rounds = 2};

double saturation_scale(uint64_t group_size, uint32_t rounds)
{
    return (double)FIXED_GROUP_SIZE * FIXED_ITERATIONS * FMAS_PER_ITERATION /
           ((double)group_size * rounds * WORK_FMAS_PER_ROUND);
}

/* Adds a point many waves out, which gives the height of a step more exactly. */
static bool add_far_point(Lab *lab, Trace *trace, Error *error)
{
    const uint64_t far_waves = 8;

    uint64_t x = far_waves * step_fit(trace->fastest).period;
    return trace_add(lab, trace, &x, 1, error);
}

/* A staircase, and perhaps a second at twice or half the group size, which confirms it. */
typedef struct {
    size_t count;
    Trace traces[2];
    Timing *timings[2];
    uint32_t group_rounds; /* with which one group takes the sampler's target */
    CpuLoad load;
    StepFit fit; /* of the first staircase, as sampled so far */
    bool settled;
} Staircases;

static bool is_settled(const Staircases *stairs)
{
    const Trace *traces = stairs->traces;
    if (stairs->count == 1)
        return stairs->fit.first_period > 0;

    Error why_not;
    bool halved = traces[1].group_size < traces[0].group_size;
    return units_from_staircases(traces[halved].fastest, traces[!halved].fastest, &why_not) > 0;
}

/* The second staircase only confirms the first, so a few samples do unless it has failed to. */
static bool sample_staircases(Lab *lab, Staircases *stairs, int pass, Error *error)
{
    if (!trace_refine_edges(lab, stairs->traces, error))
        return false;

    for (size_t i = 0; i < stairs->count; i++) {
        stairs->timings[i] = trace_measure(lab, &stairs->traces[i], stairs->traces[0].fastest,
                                           i > 0 && pass == 0 ? BRIEF : CAREFUL, error);
        if (!stairs->timings[i])
            return false;
    }
    return true;
}

/* Interference only adds time, so each further pass can only improve the fastest times.
 * `second_size` is 0 for no second staircase. */
static bool measure_staircases(Lab *lab, WorkKind kind, uint64_t group_size, uint64_t second_size,
                               Staircases *stairs, Error *error)
{
    WorkJob one = {kind, group_size, group_size, 0};
    if (!work_calibrate(lab->work, &one, sampler_target_us(lab->sampler), error))
        return false;

    size_t count = second_size ? 2 : 1;
    *stairs = (Staircases){count, .group_rounds = one.rounds};
    Trace *traces = stairs->traces;
    for (size_t i = 0; i < count; i++) {
        traces[i] = (Trace){kind, i ? second_size : group_size, one.rounds, .max_x = MAX_GROUPS};
        if (lab->info->type != DEVICE_CPU && !trace_find_batch(lab, &traces[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        traces[i].rounds = (uint32_t)divide_up(one.rounds, trace_batch(traces));

    traces[0].expected = lab->info->limits.compute_units;
    CpuLoadStart start = cpu_load_start();
    if (!trace_explore(lab, traces, error) || !add_far_point(lab, traces, error))
        return false;

    for (int pass = 0; pass < MAX_PASSES; pass++) {
        if (!sample_staircases(lab, stairs, pass, error))
            return false;

        stairs->load = cpu_load_since(start);
        stairs->fit = step_fit(traces[0].fastest);
        stairs->settled = is_settled(stairs);
        if (stairs->settled ||
            (lab->info->type == DEVICE_CPU && stairs->load.others >= MAX_OTHER_LOAD))
            break;
    }
    return true;
}

/* The time of a wave comes from the first full wave and the last, so those get more samples. */
static bool sample_full_waves(Lab *lab, Staircases *stairs, Error *error)
{
    Trace *trace = stairs->traces;
    uint64_t period = stairs->fit.first_period;
    size_t rows[2] = {0};
    for (size_t row = 0; period && row < trace->fastest.count; row++) {
        if (trace->fastest.points[row].x % period == 0)
            rows[trace->fastest.points[row].x > period] = row;
    }
    if (rows[1] == 0 || lab->info->type == DEVICE_CPU)
        return true;

    StepPoint ends[] = {trace->fastest.points[rows[0]], trace->fastest.points[rows[1]]};
    Timing *timings = trace_measure(lab, trace, (StepPoints){ends, COUNT_OF(ends)}, STEADY, error);
    if (!timings)
        return false;

    for (size_t i = 0; i < COUNT_OF(ends); i++)
        stairs->timings[0][rows[i]] = timings[i];
    stairs->fit = step_fit(trace->fastest);
    return true;
}

static void record_trace(const Staircases *stairs, size_t index, const char *name,
                         ProbeResult *result)
{
    const Trace *first = stairs->traces;
    trace_record(result, name, &stairs->traces[index], stairs->timings[index],
                 saturation_scale(first->group_size, first->rounds));
}

/* Both staircases are clean, but their periods differ: the groups are still too small. */
static bool wants_larger_groups(const UnitCount *count, const Staircases *stairs)
{
    return !stairs->settled && 4 * count->group_size <= count->largest_group &&
           !stairs->fit.problem && !step_fit(stairs->traces[1].fastest).problem;
}

/* Two steps' worth of items hide each other's latency, where there is room to double that. */
static bool count_with_arithmetic(Lab *lab, UnitCount *count, Staircases *stairs,
                                  ProbeResult *result, Error *error)
{
    uint64_t step = count->step_items ? count->step_items : count->largest_group / 2;
    count->group_size = 4 * step <= count->largest_group ? 2 * step : step;

    while (measure_staircases(lab, count->kind, count->group_size, 2 * count->group_size, stairs,
                              error)) {
        if (!wants_larger_groups(count, stairs)) {
            record_trace(stairs, 1, "staircase_double", result);
            return true;
        }
        count->group_size *= 2;
    }
    return false;
}

static bool count_with_local_memory(Lab *lab, UnitCount *count, Staircases *stairs,
                                    ProbeResult *result, Error *error)
{
    uint64_t size = power_of_two_at_most(count->largest_group);
    count->group_size = count->step_items ? count->step_items : size;

    if (!measure_staircases(lab, WORK_LOCAL, size, size / 2, stairs, error))
        return false;

    probe_result_set_parameter(result, "local_group_size", (double)stairs->traces[1].group_size);
    record_trace(stairs, 1, "staircase_local", result);
    record_trace(stairs, 0, "staircase_local_double", result);
    return measure_staircases(lab, count->kind, count->group_size, 0, stairs, error);
}

static void record(const Lab *lab, const Staircases *stairs, UnitCount *count, ProbeResult *result)
{
    const Trace *trace = stairs->traces;
    count->rounds = stairs->group_rounds;
    count->batch = trace_batch(trace);
    count->period = stairs->fit.first_period;
    count->most_groups = trace->fastest.points[trace->fastest.count - 1].x * count->batch;

    json_set_text(result->parameters, "kernel", work_kind_name(count->kind));
    probe_result_set_parameter(result, "group_size", (double)count->group_size);
    probe_result_set_parameter(result, "iterations",
                               (double)FIXED_GROUP_SIZE * FIXED_ITERATIONS /
                                   (double)count->group_size);
    probe_result_set_parameter(result, "fmas_per_iteration", FMAS_PER_ITERATION);

    const DeviceLimits *limits = &lab->info->limits;
    probe_result_set_parameter(result, "reported_units", count_or_nan(limits->compute_units));
    if (lab->info->type == DEVICE_CPU)
        cpu_load_record(stairs->load, result);
    else
        probe_result_set_parameter(result, "vendor_id", count_or_nan(limits->vendor_id));
    record_trace(stairs, 0, "staircase", result);
}

bool saturation_count(Lab *lab, ProbeResult *result, UnitCount *count, Error *error)
{
    /* Two hardware threads share one core's FMA pipes, but a dependent chain leaves those idle. */
    bool is_cpu = lab->info->type == DEVICE_CPU;
    *count = (UnitCount){.kind = is_cpu ? WORK_CHAIN : WORK_FMA};
    if (!saturation_find_step(lab, count, error))
        return false;

    Staircases stairs = {0};
    bool has_room = count->step_items && 2 * count->step_items <= count->largest_group;
    bool ok = has_room || is_cpu ? count_with_arithmetic(lab, count, &stairs, result, error)
                                 : count_with_local_memory(lab, count, &stairs, result, error);
    if (!ok || !sample_full_waves(lab, &stairs, error))
        return false;

    record(lab, &stairs, count, result);
    if (!is_cpu && !saturation_read_ids(lab, count, result, error))
        return false;

    bool has_ids = probe_result_parameter(result, "unit_ids_seen") > 1;
    if (!is_cpu && !has_ids && count->period > 0 &&
        !saturation_check_idle_units(lab, count, result, error))
        return false;

    Error why_not;
    count->units = units_read(result, &why_not);
    lab->compute_units = count->units;
    lab->units_counted = true;
    return true;
}

bool saturation_units(Lab *lab, uint64_t *units, Error *error)
{
    ProbeResult *scratch = probe_result_of(&saturation_probe);
    UnitCount count;
    bool ok = lab->units_counted || saturation_count(lab, scratch, &count, error);

    probe_result_free(scratch);
    *units = lab->compute_units;
    return ok || error->unsupported;
}
