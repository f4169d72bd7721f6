#include "harness/timing/work.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/search.h"

extern const ProgramSource work_program;

static const char *const KIND_NAME[WORK_KIND_COUNT] = {"fma",  "fma2",  "fma4", "fma8", "fma16",
                                                       "fmac", "chain", "tanh", "local"};

typedef struct {
    uint32_t rounds; /* the sum, over the reporting items, of rounds done + 1 */
    uint32_t wrong_items;
    uint32_t group_size;
} Checksums;

struct Work {
    Queue *queue;
    Sampler *sampler;
    Kernel *kernels[WORK_KIND_COUNT];
    Buffer *checksum_buffer;
    Checksums checksums;      /* as last read */
    uint32_t expected_rounds; /* wraps, as the device's sum does */
};

ProgramParams work_program_params(bool few_kernels)
{
    return (ProgramParams){&work_program, .opencl_options = few_kernels ? "-DFEW_KERNELS" : NULL};
}

static bool create_kernels(Work *work, Device *device, bool few, Error *error)
{
    ProgramParams params = work_program_params(few);
    Program *program = program_build(device, &params, error);
    if (!program)
        return false;

    for (size_t kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (few && kind != WORK_FMA && kind != WORK_CHAIN && kind != WORK_LOCAL)
            continue;

        const char *name = temp_format("work_%s", KIND_NAME[kind]);
        work->kernels[kind] = kernel_create(program, name, error);
        if (!work->kernels[kind])
            return false;
    }

    work->checksum_buffer = buffer_create(device, sizeof(Checksums), error);
    return work->checksum_buffer != NULL;
}

Work *work_new(Device *device, Queue *queue, Sampler *sampler, bool few_kernels, Error *error)
{
    Work *work = alloc_array(1, sizeof *work);
    work->queue = queue;
    work->sampler = sampler;
    if (create_kernels(work, device, few_kernels, error))
        return work;

    free(work);
    return NULL;
}

const char *work_kind_name(WorkKind kind)
{
    return KIND_NAME[kind];
}

/* Only items whose id is a multiple of this power of two add to the checksum. */
static uint32_t report_stride(const WorkJob *job)
{
    const uint64_t max_reporting = 64;
    return (uint32_t)power_of_two_at_least(divide_up(job->items, max_reporting));
}

Launch work_launch(const Work *work, const WorkJob *job)
{
    return (Launch){
        .kernel = work->kernels[job->kind],
        .global = shape_1d(round_up(job->items, max_u64(job->group_size, 1))),
        .local = job->group_size ? shape_1d(job->group_size) : (Shape){0},
        .args = {arg_buffer(work->checksum_buffer), arg_uint((uint32_t)job->items),
                 arg_uint(job->rounds), arg_uint(report_stride(job) - 1), arg_float(1)},
    };
}

bool work_begin(Work *work, Error *error)
{
    work->expected_rounds = 0;
    return buffer_clear(work->queue, work->checksum_buffer, error);
}

void work_expect(Work *work, const WorkJob *job)
{
    work->expected_rounds +=
        (uint32_t)divide_up(job->items, report_stride(job)) * (job->rounds + 1);
}

bool work_verify(Work *work, Error *error)
{
    if (!buffer_read(work->queue, work->checksum_buffer, &work->checksums, sizeof work->checksums,
                     error))
        return false;

    if (work->checksums.wrong_items > 0)
        return error_set(error,
                         "%u work-items gave a wrong result: the driver cut a loop short or "
                         "miscomputed it",
                         work->checksums.wrong_items);
    if (work->checksums.rounds != work->expected_rounds)
        return error_set(error,
                         "a kernel did not do the work asked of it: its checksum is %u, not %u",
                         work->checksums.rounds, work->expected_rounds);
    return true;
}

typedef struct {
    Work *work;
    const WorkJob *jobs;
} JobTrial;

static bool try_job(void *context, size_t index, double *time_us, Error *error)
{
    const JobTrial *trial = context;
    Launch launch = work_launch(trial->work, &trial->jobs[index]);

    work_expect(trial->work, &trial->jobs[index]);
    return sampler_time_launch(trial->work->sampler, &launch, time_us, error);
}

static bool try_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    const JobTrial *trial = context;
    WorkJob job = *trial->jobs;
    job.rounds = (uint32_t)rounds;
    return try_job(&(JobTrial){trial->work, &job}, 0, time_us, error);
}

bool work_calibrate(Work *work, WorkJob *job, double target_us, Error *error)
{
    return work_begin(work, error) &&
           sampler_calibrate(work->sampler, try_rounds, &(JobTrial){work, job}, target_us,
                             WORK_MAX_ROUNDS, &job->rounds, error) &&
           work_verify(work, error);
}

bool work_measure(Work *work, const WorkJob *jobs, size_t count, Sampling sampling, Timing *timings,
                  Error *error)
{
    if (!work_begin(work, error) ||
        !sampler_measure(work->sampler, try_job, &(JobTrial){work, jobs}, count, sampling, timings,
                         error))
        return false;

    for (size_t i = 0; i < count; i++)
        timings[i] = sampler_less_overhead(work->sampler, timings[i]);
    return work_verify(work, error);
}

bool work_run(Work *work, const WorkJob *job, uint64_t *group_size, Error *error)
{
    double time_us = 0;
    if (!work_begin(work, error) || !try_job(&(JobTrial){work, job}, 0, &time_us, error) ||
        !work_verify(work, error))
        return false;

    *group_size = work->checksums.group_size;
    return true;
}

static bool attempt_group(void *context, uint64_t group_size, Error *error)
{
    const JobTrial *trial = context;
    WorkJob job = {trial->jobs->kind, group_size, group_size, 1};

    uint64_t ran_with = 0;
    return work_run(trial->work, &job, &ran_with, error) &&
           (ran_with == group_size ||
            error_unsupported(error, "the driver changed the group size"));
}

bool work_largest_group(Work *work, WorkKind kind, uint64_t *group_size, Error *error)
{
    const DeviceInfo *info = device_info(work->queue->base.device);
    return search_largest(attempt_group, &(JobTrial){work, &(WorkJob){.kind = kind}},
                          info->limits.max_group_size, group_size, error);
}
