/* Launch a crowd of tiny kernels that wait for each other, for a bounded time, and count how many
 * meet: on one in-order queue, on one out-of-order queue, and on a queue each. Then time crowds
 * that only work, kernel objects, and the sum and difference of two arrays. */
#include "probes/concurrency/concurrency.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/variants.h"
#include "probes/concurrency/crowd.h"

extern const ProgramSource concurrency_pair_program;

/* No finding rests on the times of crowds. */
static const Sampling FOR_DRAWING = {.budget_ms = 25, .min_rounds = 2};

enum {
    MAX_PASSES = 4,
    CROWD_SIZES = 9 /* the powers of two up to MAX_KERNELS */
};

typedef struct {
    Lab *lab;
    Crowd *crowd;
    size_t sizes;      /* crowds are the first so many powers of two */
    uint32_t kernels;  /* in the largest: MAX_KERNELS, unless launches are slow */
    uint32_t patience; /* in turns, like the next; trials use it and twice it */
    uint32_t hold;
} Experiment;

static bool try_turns(void *context, size_t turns, double *time_us, Error *error)
{
    const Experiment *experiment = context;
    CrowdJob job = {.kernels = 1, .hold = (uint32_t)turns};
    Launch launch = crowd_launch(experiment->crowd, &job, 0);
    return sampler_time_launch(experiment->lab->sampler, &launch, time_us, error);
}

/* Run one after another, a whole crowd works for half the limit, and waits for a third of it or
 * two thirds. */
static bool calibrate(Experiment *experiment, ProbeResult *result, Error *error)
{
    const double ruler_us = 1000;
    const Sampling glance = {.min_rounds = 5};

    Sampler *sampler = experiment->lab->sampler;
    size_t turns = 0;
    if (!sampler_calibrate(sampler, try_turns, experiment, ruler_us, MAX_HOLD_TURNS, &turns, error))
        return false;

    Launch ruler = crowd_launch(experiment->crowd, &(CrowdJob){.hold = (uint32_t)turns}, 0);
    Timing timing;
    if (!sampler_measure_launches(sampler, &ruler, 1, glance, &timing, error))
        return false;

    /* A turn of waiting also asks memory, which takes a GPU about as long again. */
    double limit_turns = sampler_limit_us(sampler) * (double)turns / timing.fastest_us;
    experiment->patience = (uint32_t)fmin(ceil(limit_turns / 6), MAX_PATIENCE_TURNS / 2.0);
    experiment->hold = (uint32_t)fmin(ceil(limit_turns / 2 / MAX_KERNELS), MAX_HOLD_TURNS);

    double turn_us = timing.fastest_us / (double)turns;
    probe_result_set_parameter(result, "patience_us", turn_us * experiment->patience);
    probe_result_set_parameter(result, "hold_us", turn_us * experiment->hold);
    return true;
}

/* Doubles the crowd for as long as merely launching it stays within the limit. */
static bool choose_size(Experiment *experiment, ProbeResult *result, Error *error)
{
    const size_t least_sizes = 3;
    const int runs = 3;

    double limit_us = sampler_limit_us(experiment->lab->sampler);
    double time_us = 0;
    while (experiment->sizes < least_sizes ||
           (experiment->sizes < CROWD_SIZES && 2 * time_us <= limit_us)) {
        experiment->kernels = UINT32_C(1) << experiment->sizes++;
        time_us = HUGE_VAL;

        for (int run = 0; run < runs; run++) {
            CrowdJob job = {QUEUEING_IN_ORDER, experiment->kernels, 0, 0};
            CrowdOutcome outcome;
            if (!crowd_run(experiment->crowd, &job, &outcome, error))
                return false;
            time_us = fmin(time_us, outcome.time_us);
        }
    }
    probe_result_set_parameter(result, "launch_us", time_us / experiment->kernels);
    return true;
}

/* NVIDIA's OpenCL runs a buffer's first use on each queue alone. */
static bool warm_up(Experiment *experiment, Queueing queueing, Error *error)
{
    CrowdOutcome outcome;
    return crowd_run(experiment->crowd, &(CrowdJob){queueing, experiment->kernels, 0, 0}, &outcome,
                     error);
}

/* One trial with each patience. Raises *peak to the most that met. */
static bool count_twice(Experiment *experiment, Queueing queueing, uint32_t kernels, Series *trials,
                        uint32_t *peak, Error *error)
{
    for (uint32_t factor = 1; factor <= 2; factor++) {
        CrowdJob job = {queueing, kernels, factor * experiment->patience, 0};
        CrowdOutcome outcome;
        if (!crowd_run(experiment->crowd, &job, &outcome, error))
            return false;

        SERIES_ADD(trials, kernels, job.patience, outcome.peak, outcome.time_us);
        *peak = (uint32_t)max_u64(*peak, outcome.peak);
    }
    return true;
}

/* A whole crowd, and then just one kernel more than met. Interference can only lower a peak, so
 * further passes can only help. */
static bool count(Experiment *experiment, Queueing queueing, ProbeResult *result, Error *error)
{
    Series *trials = concurrency_add_series(result, "count", QUEUEING_NAMES[queueing],
                                            "kernels,patience,peak,time_us");
    uint32_t peak = 0;
    Error why_not;
    for (int pass = 0; pass < MAX_PASSES && peak < experiment->kernels &&
                       !concurrency_read_count(result, queueing, &why_not);
         pass++) {
        if (!count_twice(experiment, queueing, experiment->kernels, trials, &peak, error) ||
            !count_twice(experiment, queueing, (uint32_t)min_u64(peak + 1, experiment->kernels),
                         trials, &peak, error))
            return false;
    }
    return true;
}

static bool draw_timeline(Experiment *experiment, Queueing queueing, ProbeResult *result,
                          Error *error)
{
    CrowdJob job = {queueing, experiment->kernels, experiment->patience, experiment->hold};
    CrowdOutcome outcome;
    if (!crowd_run(experiment->crowd, &job, &outcome, error))
        return false;

    crowd_add_timeline(
        experiment->crowd, &job,
        concurrency_add_series(result, "timeline", QUEUEING_NAMES[queueing], TIMELINE_COLUMNS));
    return true;
}

typedef struct {
    Experiment *experiment;
    Queueing queueing;
} Sweep;

static bool try_crowd(void *context, size_t power, double *time_us, Error *error)
{
    const Sweep *sweep = context;
    CrowdJob job = {sweep->queueing, UINT32_C(1) << power, 0, sweep->experiment->hold};
    CrowdOutcome outcome = {0};
    bool ok = crowd_run(sweep->experiment->crowd, &job, &outcome, error);
    *time_us = outcome.time_us;
    return ok;
}

static bool draw_times(Experiment *experiment, Queueing queueing, ProbeResult *result, Error *error)
{
    Timing timings[CROWD_SIZES];
    if (!sampler_measure(experiment->lab->sampler, try_crowd, &(Sweep){experiment, queueing},
                         experiment->sizes, FOR_DRAWING, timings, error))
        return false;

    Series *series =
        concurrency_add_series(result, "time", QUEUEING_NAMES[queueing], "kernels," TIMING_COLUMNS);
    for (size_t power = 0; power < experiment->sizes; power++)
        variant_add_row(series, UINT32_C(1) << power, timings[power]);
    return true;
}

static bool measure_crowds(Experiment *experiment, ProbeResult *result, Error *error)
{
    bool quick = experiment->lab->options->effort == EFFORT_QUICK;
    CpuLoadStart start = cpu_load_start();
    for (Queueing queueing = 0; queueing < QUEUEING_COUNT; queueing++) {
        bool ok = warm_up(experiment, queueing, error) &&
                  count(experiment, queueing, result, error) &&
                  draw_timeline(experiment, queueing, result, error) &&
                  (quick || draw_times(experiment, queueing, result, error));
        if (!ok && !variant_skip(result, QUEUEING_NAMES[queueing], error))
            return false;
    }

    if (experiment->lab->info->type == DEVICE_CPU)
        cpu_load_record(cpu_load_since(start), result);
    return true;
}

bool concurrency_measure(Lab *lab, ProbeResult *result, Error *error)
{
    uint64_t mark = device_mark(lab->device);
    Experiment experiment = {.lab = lab, .crowd = crowd_new(lab, error)};
    bool ok = experiment.crowd && calibrate(&experiment, result, error) &&
              choose_size(&experiment, result, error) && measure_crowds(&experiment, result, error);
    free(experiment.crowd);
    if (!ok)
        return false;

    /* Hundreds of queues may slow a driver's every launch. */
    device_release_since(lab->device, mark);

    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &concurrency_pair_program}, error);
    return program && concurrency_time_objects(lab, program, result, error) &&
           concurrency_time_pair(lab, program, result, error);
}
