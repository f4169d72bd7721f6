/* Time a run of many steps and a run of two. The difference leaves out the launch overhead and the
 * wait for all groups to start. A run with no barrier shows what the update takes by itself. */
#include "probes/barrier/barrier.h"

#include <math.h>

#include "core/integers.h"
#include "probes/residency/resident_count.h"

enum {
    TARGETS_PER_RUN = 4,
    MIN_STEPS = 16,
    SHORT_STEPS = 2,
    /* A timed run waits at every step, so it gets this many times the polls of one wait. */
    POLLS_SCALE = 4 * MAX_WAIT_FACTOR,
    MAX_GIVE_UPS = 5
};

enum {
    RUN_LONG,
    RUN_SHORT,
    RUN_NO_BARRIER,
    RUN_COUNT
};

/* The host sets the pace of relaunching, and its speed changes for tenths of a second at a time. So
 * all points are sampled together, and each sees the whole span. */
static const Sampling QUICK_SAMPLING = {.outlasts_outliers = true};
static const Sampling FULL_SAMPLING = {.budget_ms = 60, .min_rounds = 9};

/* One point of a series. Once it has failed, its trials launch nothing more. */
typedef struct {
    Ring *ring;
    RingJob job;
    uint32_t give_ups;
    uint32_t wrong_answers;
} Point;

static bool has_failed(const Point *point)
{
    return point->give_ups >= MAX_GIVE_UPS || point->wrong_answers > 0;
}

/* A run that gave up is no sample, and is repeated. */
static bool time_job(Point *point, RingJob job, double *time_us, Error *error)
{
    RingOutcome outcome = {.gave_up = true};
    while (outcome.gave_up && !has_failed(point)) {
        if (!ring_run(point->ring, job, &outcome, error))
            return false;
        point->give_ups += outcome.gave_up;
        point->wrong_answers += !outcome.gave_up && outcome.wrong_cells > 0;
    }

    /* OpenCL does not promise that an atomic barrier works, but the other two must. */
    if (point->wrong_answers > 0 && job.kind != BARRIER_ATOMIC)
        return error_set(error, "the update gave a wrong answer with the %s barrier",
                         BARRIER_NAMES[job.kind]);

    *time_us = outcome.time_us;
    return true;
}

static bool time_steps(void *context, size_t steps, double *time_us, Error *error)
{
    Point *point = context;
    RingJob job = point->job;
    job.steps = (uint32_t)steps;
    if (!time_job(point, job, time_us, error))
        return false;

    /* A driver that cuts loops short allows only so many steps. */
    if (has_failed(point))
        *time_us = HUGE_VAL;
    else
        point->job.steps = job.steps;
    return true;
}

/* Each point has RUN_COUNT indices. */
static bool time_run(void *context, size_t index, double *time_us, Error *error)
{
    Point *point = (Point *)context + index / RUN_COUNT;
    size_t run = index % RUN_COUNT;
    RingJob job = point->job;
    job.steps = run == RUN_SHORT ? SHORT_STEPS : job.steps;
    job.no_barrier = run == RUN_NO_BARRIER;
    job.unchecked = job.no_barrier;
    return time_job(point, job, time_us, error);
}

/* Sets the steps for runs of this many groups. */
static bool calibrate_steps(const BarrierSetup *setup, RingJob *job, Error *error)
{
    Sampler *sampler = setup->lab->sampler;
    double wanted_us =
        fmax(TARGETS_PER_RUN * sampler_target_us(sampler), sampler_host_target_us(sampler));
    double run_us = fmin(wanted_us, sampler_limit_us(sampler) / 10);

    Point point = {setup->ring, *job, 0, 0};
    uint32_t steps = 0;
    if (!sampler_calibrate(sampler, time_steps, &point, run_us, RING_MAX_STEPS, &steps, error))
        return false;

    job->steps = (uint32_t)max_u64(has_failed(&point) ? point.job.steps / 2 : steps, MIN_STEPS);
    return true;
}

static void add_row(Series *series, const Point *point, const Timing *runs)
{
    Estimate brief = runs[RUN_SHORT].median_us;
    Estimate cost = estimate_difference(runs[RUN_LONG].median_us, brief);
    Estimate update = estimate_difference(runs[RUN_NO_BARRIER].median_us, brief);

    uint32_t steps = point->job.steps - SHORT_STEPS;
    double per_step = has_failed(point) ? (double)NAN : 1.0 / steps;
    SERIES_ROW(series, {"groups", (double)point->job.groups}, {"time_us", cost.value * per_step},
               {"low_us", cost.low * per_step}, {"high_us", cost.high * per_step},
               {"update_us", update.value * per_step}, {"steps", steps},
               {"short_run_us", has_failed(point) ? (double)NAN : brief.value},
               {"give_ups", point->give_ups}, {"wrong_answers", point->wrong_answers});
}

/* Grows by a factor, but stops at one group per unit and at the largest grid of each kind. */
static uint64_t next_groups(const BarrierSetup *setup, uint64_t groups)
{
    const uint64_t factors[] = {[EFFORT_QUICK] = 8, [EFFORT_DEFAULT] = 2, [EFFORT_THOROUGH] = 2};

    Effort effort = setup->lab->options->effort;
    bool by_units = effort == EFFORT_THOROUGH && setup->units > 0 && groups >= setup->units;
    uint64_t next = by_units ? groups + setup->units : factors[effort] * groups;

    /* Little changes while most units of a GPU are idle. */
    if (effort == EFFORT_DEFAULT && 8 * groups <= setup->units)
        next *= 2;

    uint64_t stops[] = {setup->units, setup->most_groups[BARRIER_ATOMIC],
                        setup->most_groups[BARRIER_COOPERATIVE],
                        setup->most_groups[BARRIER_RELAUNCH]};
    for (size_t i = 0; i < COUNT_OF(stops); i++)
        next = stops[i] > groups ? min_u64(next, stops[i]) : next;
    return next;
}

static bool add_points(const BarrierSetup *setup, BarrierKind kind, Point **points, size_t *count,
                       Error *error)
{
    uint64_t most = setup->most_groups[kind];
    uint64_t typical = setup->units ? setup->units : setup->most_groups[BARRIER_ATOMIC];
    RingJob job = {kind, min_u64(typical, most), .polls = POLLS_SCALE * setup->polls};
    if (most > 0 && !calibrate_steps(setup, &job, error))
        return false;

    /* A step takes longer in a larger grid, so fewer of them make a run. */
    const uint64_t calibrated = job.groups;
    const uint64_t steps = job.steps;
    for (job.groups = 1; job.groups <= most; job.groups = next_groups(setup, job.groups)) {
        bool fewer = kind != BARRIER_RELAUNCH && job.groups > 2 * calibrated;
        job.steps = (uint32_t)(fewer ? max_u64(steps / 2, MIN_STEPS) : steps);
        TEMP_APPEND(*points, *count) = (Point){.ring = setup->ring, .job = job};
    }
    return true;
}

bool barrier_measure_costs(const BarrierSetup *setup, ProbeResult *result, Error *error)
{
    Point *points = NULL;
    size_t count = 0;
    bool ok = true;
    for (BarrierKind kind = 0; ok && kind < BARRIER_KIND_COUNT; kind++)
        ok = add_points(setup, kind, &points, &count, error);

    Timing *timings = temp_array(count * RUN_COUNT, sizeof *timings);
    ok = ok && sampler_measure(setup->lab->sampler, time_run, points, count * RUN_COUNT,
                               setup->lab->options->effort == EFFORT_QUICK ? QUICK_SAMPLING
                                                                           : FULL_SAMPLING,
                               timings, error);

    Series *series = NULL;
    for (size_t i = 0; ok && i < count; i++) {
        if (i == 0 || points[i].job.kind != points[i - 1].job.kind)
            series = probe_add_series(result, BARRIER_NAMES[points[i].job.kind]);
        add_row(series, &points[i], timings + i * RUN_COUNT);
    }
    return ok;
}
