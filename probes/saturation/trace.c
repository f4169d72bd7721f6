#include "probes/saturation/trace.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"

enum {
    POINTS_PER_TREAD = 5,
    MIN_REACH = 10,
    MAX_REFINEMENTS = 8,
    MAX_THOROUGH_POINTS = 2600
};

static const Sampling TWO_SAMPLES = {.min_rounds = 2};

uint64_t trace_batch(const Trace *trace)
{
    return max_u64(trace->batch, 1);
}

static WorkJob job_at(const Trace *trace, uint64_t x)
{
    uint64_t group_size = trace->group_size ? trace->group_size : x;
    return (WorkJob){trace->kind, trace->group_size ? x * trace_batch(trace) * group_size : x,
                     group_size, trace->rounds};
}

/* Batches fill a unit's threads, of which there are a power of two or three times one. */
static uint64_t nearest_batch(double groups)
{
    double power = exp2(floor(log2(fmax(groups, 1))));
    double halves = groups < 1.22 * power ? 2 : groups < 1.73 * power ? 3 : 4;
    return (uint64_t)(power < 2 ? round(fmax(groups, 1)) : halves * power / 2);
}

/* Within a batch, the time grows with the groups. It is level once they reach a second unit. */
bool trace_find_batch(Lab *lab, Trace *trace, Error *error)
{
    const double still_growing = 1.75;
    const uint64_t largest_batch = 256;

    /* A false batch would divide the count, so a sign of one is sampled more. */
    Sampling sampling = {.min_rounds = 3};
    const Sampling thorough = {.min_rounds = 12};

    for (uint64_t groups = 1; groups <= largest_batch;) {
        WorkJob jobs[] = {job_at(trace, 1), job_at(trace, groups), job_at(trace, 2 * groups)};
        Timing timings[COUNT_OF(jobs)];
        for (size_t i = 0; i < COUNT_OF(jobs); i++)
            jobs[i].rounds = (uint32_t)divide_up(trace->rounds, divide_up(groups, 4));
        if (!work_measure(lab->work, jobs, COUNT_OF(jobs), sampling, timings, error))
            return false;

        uint64_t batch = nearest_batch(timings[2].fastest_us / timings[0].fastest_us);
        if (timings[2].fastest_us >= still_growing * timings[1].fastest_us) {
            groups *= 2;
        } else if (batch > 1 && sampling.min_rounds < thorough.min_rounds) {
            sampling = thorough;
        } else {
            trace->batch = batch;
            break;
        }
    }
    return true;
}

/* Past the last point, the time grows no faster than x. Half the limit leaves room for the same
 * launch at twice the group size. */
static bool is_short_enough(const Lab *lab, const Trace *trace, uint64_t x)
{
    if (trace->fastest.count == 0)
        return true;

    StepPoint last = trace->fastest.points[trace->fastest.count - 1];
    return x <= last.x || last.time_us * (double)(x * trace_batch(trace)) / (double)last.x <=
                              sampler_limit_us(lab->sampler) / 2;
}

bool trace_add(Lab *lab, Trace *trace, const uint64_t *xs, size_t count, Error *error)
{
    WorkJob *jobs = temp_array(count, sizeof *jobs);
    Timing *timings = temp_array(count, sizeof *timings);
    uint64_t *fresh = temp_array(count, sizeof *fresh);

    size_t added = 0;
    for (const uint64_t *x = xs; x < xs + count; x++) {
        if (*x > 0 && *x <= trace->max_x && (x == xs || *x != x[-1]) &&
            isnan(step_points_at(trace->fastest, *x)) && is_short_enough(lab, trace, *x)) {
            fresh[added] = *x;
            jobs[added++] = job_at(trace, *x);
        }
    }

    if (added > 0 && !work_measure(lab->work, jobs, added, TWO_SAMPLES, timings, error))
        return false;

    for (size_t i = 0; i < added; i++)
        step_points_put(&trace->fastest, (double)fresh[i],
                        timings[i].fastest_us / (double)trace_batch(trace));
    return true;
}

/* Doubles x until two points in a row are several steps up; one alone may be an outlier. The
 * period is then about x over the number of steps. */
static bool estimate_period(Lab *lab, Trace *trace, double *tread, Error *error)
{
    double before = 0;
    double first_us = HUGE_VAL;
    for (uint64_t x = 1; x <= trace->max_x; x *= 2) {
        if (!trace_add(lab, trace, &x, 1, error))
            return false;

        double time_us = step_points_at(trace->fastest, x);
        if (isnan(time_us))
            break;

        first_us = fmin(first_us, time_us);
        double height = time_us / first_us;
        *tread = (double)x / height;
        if (height > STEP_EDGES + 0.5 && before > STEP_EDGES / 2.0)
            break;
        before = height;
    }
    return true;
}

bool trace_explore(Lab *lab, Trace *trace, Error *error)
{
    double tread = 1;
    if (!estimate_period(lab, trace, &tread, error))
        return false;

    /* The estimate errs low, by up to a quarter. */
    uint64_t reach =
        min_u64((uint64_t)fmax(ceil(tread * (STEP_EDGES + 1.25)), MIN_REACH), trace->max_x);
    uint64_t count = lab->options->effort == EFFORT_THOROUGH
                         ? MAX_THOROUGH_POINTS
                         : (uint64_t)POINTS_PER_TREAD * (STEP_EDGES + 1);
    count = min_u64(count, reach);

    uint64_t *xs = temp_array(count, sizeof *xs);
    for (uint64_t i = 0; i < count; i++)
        xs[i] = (i + 1) * reach / count;

    uint64_t sides[] = {trace->expected, trace->expected + 1};
    return trace_add(lab, trace, xs, count, error) &&
           trace_add(lab, trace, sides, COUNT_OF(sides), error) &&
           trace_refine_edges(lab, trace, error);
}

bool trace_refine_edges(Lab *lab, Trace *trace, Error *error)
{
    for (int turn = 0; turn < MAX_REFINEMENTS; turn++) {
        uint64_t period = step_fit(trace->fastest).period;
        uint64_t xs[2 * STEP_EDGES];
        for (uint64_t k = 0; k < STEP_EDGES; k++) {
            xs[2 * k] = (k + 1) * period;
            xs[2 * k + 1] = (k + 1) * period + 1;
        }

        size_t before = trace->fastest.count;
        if (!trace_add(lab, trace, xs, COUNT_OF(xs), error))
            return false;
        if (trace->fastest.count == before)
            break;
    }
    return true;
}

Timing *trace_measure(Lab *lab, Trace *trace, StepPoints at, Sampling sampling, Error *error)
{
    double batch = (double)trace_batch(trace);
    WorkJob *jobs = temp_array(at.count, sizeof *jobs);
    Timing *timings = temp_array(at.count, sizeof *timings);
    for (size_t i = 0; i < at.count; i++)
        jobs[i] = job_at(trace, at.points[i].x);

    if (!work_measure(lab->work, jobs, at.count, sampling, timings, error))
        return NULL;

    for (size_t i = 0; i < at.count; i++) {
        step_points_put(&trace->fastest, (double)at.points[i].x, timings[i].fastest_us / batch);
        timings[i].fastest_us = batch * step_points_at(trace->fastest, at.points[i].x);
    }
    return timings;
}

void trace_record(ProbeResult *result, const char *name, const Trace *trace, const Timing *timings,
                  double scale)
{
    Series *series = probe_add_series(result, name);
    for (size_t i = 0; i < trace->fastest.count; i++) {
        Estimate time = estimate_scaled(timings[i].median_us, scale);
        SERIES_ROW(series,
                   {series->columns[0], (double)(trace->fastest.points[i].x * trace_batch(trace))},
                   TIME_CELLS(time), {"fastest_us", timings[i].fastest_us * scale});
    }

    if (trace->batch > 1) {
        cJSON *batches = json_get(result->parameters, "batch_groups");
        batches =
            batches ? batches : json_set(result->parameters, "batch_groups", cJSON_CreateObject());
        json_set_number(batches, name, (double)trace->batch);
    }
}
