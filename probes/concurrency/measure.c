/* Launch a batch of tiny kernels that wait for each other, for a bounded time, and count how many
 * run at once: on one in-order queue, on one out-of-order queue, and on a queue each. Then time
 * batches that do not wait, kernel objects, the sum and difference of two arrays, and priorities.
 */
#include "probes/concurrency/concurrency.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/variants.h"
#include "probes/concurrency/batch.h"

extern const ProgramSource concurrency_pair_program;

/* Batch times are only plotted; no finding depends on them. */
static const Sampling FOR_PLOTS = {.budget_ms = 10, .min_rounds = 2};

enum {
    MAX_PASSES = 4,
    BATCH_SIZES = 9 /* the powers of two up to MAX_KERNELS */
};

typedef struct {
    Lab *lab;
    Batch *batch;
    size_t sizes;             /* batches hold 1, 2, 4 ... kernels: this many sizes */
    uint32_t kernels;         /* in the largest: MAX_KERNELS, unless launches are slow */
    uint32_t wait_iterations; /* trials wait for up to this long, or twice this */
    uint32_t work_iterations;
} Experiment;

static bool try_iterations(void *context, size_t iterations, double *time_us, Error *error)
{
    const Experiment *experiment = context;
    BatchJob job = {.kernels = 1, .work_iterations = (uint32_t)iterations};
    Launch launch = batch_launch(experiment->batch, &job, 0);
    return sampler_time_launch(experiment->lab->sampler, &launch, time_us, error);
}

/* Sizes the loops so that a batch whose kernels run one after another stays within the launch
 * limit: it works for a fifth of the limit, and waits for a third or two thirds. */
static bool calibrate(Experiment *experiment, ProbeResult *result, Error *error)
{
    const double calibration_us = 1000;
    const Sampling few_rounds = {.min_rounds = 5};

    Sampler *sampler = experiment->lab->sampler;
    uint32_t iterations = 0;
    if (!sampler_calibrate(sampler, try_iterations, experiment, calibration_us, MAX_WORK_ITERATIONS,
                           &iterations, error))
        return false;

    Launch launch = batch_launch(experiment->batch, &(BatchJob){.work_iterations = iterations}, 0);
    Timing timing;
    if (!sampler_measure_launches(sampler, &launch, 1, few_rounds, &timing, error))
        return false;

    /* A waiting iteration also reads memory, which about doubles its time on a GPU. */
    double limit_iterations = sampler_limit_us(sampler) * iterations / timing.fastest_us;
    experiment->wait_iterations =
        (uint32_t)fmin(ceil(limit_iterations / 6), MAX_WAIT_ITERATIONS / 2.0);
    experiment->work_iterations =
        (uint32_t)fmin(ceil(limit_iterations / 5 / MAX_KERNELS), MAX_WORK_ITERATIONS);

    double iteration_us = timing.fastest_us / iterations;
    probe_result_set_parameter(result, "patience_us", iteration_us * experiment->wait_iterations);
    probe_result_set_parameter(result, "hold_us", iteration_us * experiment->work_iterations);
    return true;
}

/* Doubles the batch for as long as merely launching it stays within the limit. */
static bool choose_size(Experiment *experiment, ProbeResult *result, Error *error)
{
    const size_t least_sizes = 3;
    const int runs = 3;

    double limit_us = sampler_limit_us(experiment->lab->sampler);
    double time_us = 0;
    while (experiment->sizes < least_sizes ||
           (experiment->sizes < BATCH_SIZES && 2 * time_us <= limit_us)) {
        experiment->kernels = UINT32_C(1) << experiment->sizes++;
        time_us = HUGE_VAL;

        for (int run = 0; run < runs; run++) {
            BatchJob job = {QUEUEING_IN_ORDER, experiment->kernels, 0, 0};
            BatchOutcome outcome;
            if (!batch_run(experiment->batch, &job, &outcome, error))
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
    BatchOutcome outcome;
    return batch_run(experiment->batch, &(BatchJob){queueing, experiment->kernels, 0, 0}, &outcome,
                     error);
}

/* One trial with the short wait and one with the long. Raises *peak to the most seen. */
static bool count_twice(Experiment *experiment, Queueing queueing, uint32_t kernels, Series *trials,
                        uint32_t *peak, Error *error)
{
    for (uint32_t factor = 1; factor <= 2; factor++) {
        BatchJob job = {queueing, kernels, factor * experiment->wait_iterations, 0};
        BatchOutcome outcome;
        if (!batch_run(experiment->batch, &job, &outcome, error))
            return false;

        SERIES_ROW(trials, {"kernels", kernels}, {"patience", job.wait_iterations},
                   {"peak", outcome.peak}, {"time_us", outcome.time_us});
        *peak = (uint32_t)max_u64(*peak, outcome.peak);
    }
    return true;
}

/* A full batch, and then one of a single kernel more than the peak. Interference can only lower a
 * peak, so the passes repeat until the count is confirmed. */
static bool count(Experiment *experiment, Queueing queueing, ProbeResult *result, Error *error)
{
    Series *trials = concurrency_add_series(result, "count", QUEUEING_NAMES[queueing]);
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

static bool record_timeline(Experiment *experiment, Queueing queueing, ProbeResult *result,
                            Error *error)
{
    BatchJob job = {queueing, experiment->kernels, experiment->wait_iterations,
                    experiment->work_iterations};
    BatchOutcome outcome;
    if (!batch_run(experiment->batch, &job, &outcome, error))
        return false;

    batch_add_timeline(experiment->batch, &job,
                       concurrency_add_series(result, "timeline", QUEUEING_NAMES[queueing]));
    return true;
}

typedef struct {
    Experiment *experiment;
    Queueing queueing;
} Sweep;

static bool try_batch(void *context, size_t power, double *time_us, Error *error)
{
    const Sweep *sweep = context;
    BatchJob job = {sweep->queueing, UINT32_C(1) << power, 0, sweep->experiment->work_iterations};
    BatchOutcome outcome = {0};
    bool ok = batch_run(sweep->experiment->batch, &job, &outcome, error);
    *time_us = outcome.time_us;
    return ok;
}

static bool time_batches(Experiment *experiment, Queueing queueing, ProbeResult *result,
                         Error *error)
{
    Timing timings[BATCH_SIZES];
    if (!sampler_measure(experiment->lab->sampler, try_batch, &(Sweep){experiment, queueing},
                         experiment->sizes, FOR_PLOTS, timings, error))
        return false;

    Series *series = concurrency_add_series(result, "time", QUEUEING_NAMES[queueing]);
    for (size_t power = 0; power < experiment->sizes; power++)
        variant_add_row(series, UINT32_C(1) << power, timings[power]);
    return true;
}

static bool measure_batches(Experiment *experiment, ProbeResult *result, Error *error)
{
    bool quick = experiment->lab->options->effort == EFFORT_QUICK;
    CpuLoadStart start = cpu_load_start();
    for (Queueing queueing = 0; queueing < QUEUEING_COUNT; queueing++) {
        bool ok = warm_up(experiment, queueing, error) &&
                  count(experiment, queueing, result, error) &&
                  record_timeline(experiment, queueing, result, error) &&
                  (quick || time_batches(experiment, queueing, result, error));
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
    Experiment experiment = {.lab = lab, .batch = batch_new(lab, error)};
    if (!experiment.batch || !calibrate(&experiment, result, error) ||
        !choose_size(&experiment, result, error) || !measure_batches(&experiment, result, error))
        return false;

    /* Hundreds of queues may slow a driver's every launch. */
    device_release_since(lab->device, mark);

    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &concurrency_pair_program}, error);
    return program && concurrency_time_objects(lab, program, result, error) &&
           concurrency_time_pair(lab, program, result, error) &&
           concurrency_time_overtaking(lab, program, result, error);
}
