/* Give each device a job that takes it the same time. Time each alone, and then all together,
 * submitted in each way that the devices allow. */
#include "probes/multi/multi.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device_set.h"
#include "core/temp.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/cpu_quota.h"
#include "harness/timing/variants.h"
#include "probes/multi/job.h"

/* Far above the millisecond that a CPU's threads take to wake, and within a GPU's limit. */
static const double JOB_US = 20e3;

static const size_t ROUNDS[] = {[EFFORT_QUICK] = 5, [EFFORT_DEFAULT] = 13, [EFFORT_THOROUGH] = 41};

typedef struct {
    JobSet shared; /* closed where the devices allow no shared context */
    JobSet separate;
    SubmitMode modes[MODE_COUNT]; /* those that can be run */
    size_t mode_count;
} Experiment;

static JobSet *job_set_for(Experiment *experiment, SubmitMode mode)
{
    bool separate = mode == MODE_CONTEXTS || experiment->shared.count == 0;
    return separate ? &experiment->separate : &experiment->shared;
}

/* The context is an array of jobs. */
static bool try_job(void *context, size_t index, double *time_us, Error *error)
{
    Job *jobs = context;
    return job_set_run((JobSet){&jobs[index], 1}, MODE_ONE_THREAD, time_us, error);
}

static bool try_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    Job *job = context;
    job->rounds = (uint32_t)rounds;
    return try_job(job, 0, time_us, error);
}

/* The sampler's calibration is rough and the jobs must be equal, so it is refined by scaling. */
static bool calibrate(Sampler *sampler, Job *job, Error *error)
{
    const int corrections = 2;
    const Sampling few_rounds = {.min_rounds = 3};

    if (!sampler_calibrate(sampler, try_rounds, job, JOB_US, JOB_MAX_ROUNDS, &job->rounds, error))
        return false;
    for (int i = 0; i < corrections; i++) {
        Timing timing;
        if (!sampler_measure(sampler, try_job, job, 1, few_rounds, &timing, error))
            return false;

        double wanted = round(job->rounds * JOB_US / timing.fastest_us);
        job->rounds = (uint32_t)fmin(fmax(wanted, 1), JOB_MAX_ROUNDS);
    }
    return true;
}

/* The cases are each job alone, and then all jobs together in each mode. */
static bool try_case(void *context, size_t index, double *time_us, Error *error)
{
    Experiment *experiment = context;
    JobSet *usual = job_set_for(experiment, MODE_ONE_THREAD);
    if (index < usual->count)
        return try_job(usual->jobs, index, time_us, error);

    SubmitMode mode = experiment->modes[index - usual->count];
    return job_set_run(*job_set_for(experiment, mode), mode, time_us, error);
}

static bool needs_shared_context(SubmitMode mode)
{
    return mode == MODE_CONTEXTS || mode == MODE_SUB_BUFFERS || mode == MODE_ONE_BUFFER;
}

/* Runs each mode once, as a warm-up. `not_shared` says why there is no shared context. */
static bool plan_modes(Experiment *experiment, const Error *not_shared, ProbeResult *result,
                       Error *error)
{
    for (SubmitMode mode = 0; mode < MODE_COUNT; mode++) {
        JobSet *all = job_set_for(experiment, mode);
        double time_us = 0;

        if (needs_shared_context(mode) && experiment->shared.count == 0)
            variant_skip(result, MODE_NAMES[mode], not_shared);
        else if (job_set_prepare(all, mode, error) && job_set_run(*all, mode, &time_us, error))
            experiment->modes[experiment->mode_count++] = mode;
        else if (!variant_skip(result, MODE_NAMES[mode], error))
            return false;
    }
    return true;
}

static bool time_cases(Experiment *experiment, Sampler *sampler, const DeviceSet *set,
                       ProbeResult *result, Error *error)
{
    size_t cases = set->count + experiment->mode_count;
    Timing *timings = temp_array(cases, sizeof *timings);
    Sampling sampling = {.min_rounds = ROUNDS[set->options->effort]};

    CpuLoadStart start = cpu_load_start();
    bool ok = sampler_measure(sampler, try_case, experiment, cases, sampling, timings, error);
    CpuLoad load = cpu_load_since(start);

    Series *alone = probe_add_series(result, "alone");
    for (size_t i = 0; ok && i < set->count; i++) {
        variant_add_row(alone, (double)i, timings[i]);
        if (set->infos[i]->type == DEVICE_CPU)
            cpu_load_record(load, result);
    }
    for (size_t i = 0; ok && i < experiment->mode_count; i++)
        variant_add_row(probe_add_series(result, MODE_NAMES[experiment->modes[i]]),
                        (double)set->count, timings[set->count + i]);

    /* Each case has run before, so a refusal now is a fault. */
    return ok || error_set(error, "%s", error->message);
}

static bool measure_jobs(Experiment *experiment, const DeviceSet *set, const Error *not_shared,
                         ProbeResult *result, Error *error)
{
    Job *jobs = job_set_for(experiment, MODE_ONE_THREAD)->jobs;
    Sampler *sampler =
        temp_own(sampler_new(jobs[0].device, jobs[0].queues[0], set->options->effort), free);
    Series *sizes = probe_add_series(result, "jobs");

    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        ok = calibrate(sampler, &jobs[i], error);
        experiment->separate.jobs[i].rounds = jobs[i].rounds;
        SERIES_ROW(sizes, {"member", (double)i}, {"items", (double)jobs[i].items},
                   {"rounds", jobs[i].rounds});
    }

    return ok && plan_modes(experiment, not_shared, result, error) &&
           time_cases(experiment, sampler, set, result, error);
}

static bool ask_peer_access(const DeviceSet *set, ProbeResult *result, Error *error)
{
    Series *peers = NULL;
    for (size_t from = 0; from < set->count; from++) {
        for (size_t to = 0; to < set->count; to++) {
            bool possible = false;
            if (from == to)
                continue;

            if (device_peer_access(set->infos[from], set->infos[to], &possible, error)) {
                peers = peers ? peers : probe_add_series(result, "peers");
                SERIES_ROW(peers, {"from", (double)from}, {"to", (double)to},
                           {"reported", possible});
            } else if (!variant_skip(result, "peers", error)) {
                return false;
            }
        }
    }
    return true;
}

bool multi_measure(const DeviceSet *set, ProbeResult *result, Error *error)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->infos[i]->type == DEVICE_CPU)
            cpu_quota_respect();
    }

    Experiment experiment = {0};
    bool shared = job_set_open(&experiment.shared, set, true, error);
    if (!shared && !error->unsupported)
        return false;

    Error not_shared = shared ? (Error){0} : *error;
    json_set_text(result->parameters, "context", shared ? "shared" : "separate");
    json_set_text(result->parameters, "clock", "host");

    bool ok = job_set_open(&experiment.separate, set, false, error) &&
              measure_jobs(&experiment, set, &not_shared, result, error) &&
              ask_peer_access(set, result, error);
    job_set_close(&experiment.separate);
    job_set_close(&experiment.shared);
    return ok;
}
