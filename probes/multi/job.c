#include "probes/multi/job.h"

#include <stdlib.h>

#include "core/integers.h"

extern const ProgramSource multi_program;

/* Enough groups to keep every unit busy. The driver's count of units sizes the job, and no more:
 * the job's time is then calibrated. */
enum {
    WANTED_GROUP_SIZE = 32,
    GROUPS_PER_UNIT = 4
};

bool job_prepare(Job *job, Error *error)
{
    Device *device = job->device;
    Program *program = program_build(device, &(ProgramParams){.source = &multi_program}, error);
    job->kernel = program ? kernel_create(program, "multi_work", error) : NULL;
    if (!job->kernel)
        return false;

    for (size_t i = 0; i < COUNT_OF(job->queues); i++) {
        job->queues[i] = queue_create(device, (QueueParams){0}, error);
        if (!job->queues[i])
            return false;
    }

    job->group_size = largest_divisor(WANTED_GROUP_SIZE, job->kernel->limits.max_group_size);
    job->items =
        max_u64(device_info(device)->limits.compute_units, 1) * GROUPS_PER_UNIT * job->group_size;
    job->rounds = 1;
    job->event = event_create(device, error);
    job->own = job->event ? buffer_create(device, job->items * sizeof(uint32_t), error) : NULL;
    return job->own != NULL;
}

static Buffer *output_of(const Job *job, SubmitMode mode)
{
    if (mode == MODE_ONE_BUFFER)
        return job->whole;
    return mode == MODE_SUB_BUFFERS ? job->part : job->own;
}

static Queue *last_queue(const Job *job, SubmitMode mode)
{
    return job->queues[mode == MODE_EVENTS ? 1 : 0];
}

static Launch launch_of(const Job *job, SubmitMode mode, bool is_first)
{
    uint64_t first_item = mode == MODE_ONE_BUFFER ? job->first_item : 0;
    return (Launch){
        .kernel = job->kernel,
        .global = shape_1d(job->items),
        .local = shape_1d(job->group_size),
        .args = {arg_buffer(output_of(job, mode)), arg_uint((uint32_t)first_item),
                 arg_uint(job->rounds), arg_uint(is_first), arg_uint(job->stamp), arg_float(1)},
        .signal = mode == MODE_EVENTS && is_first ? job->event : NULL,
        .after = mode == MODE_EVENTS && !is_first ? job->event : NULL,
    };
}

bool job_start(Job *job, SubmitMode mode, Error *error)
{
    job->stamp++;
    Launch first = launch_of(job, mode, true);
    Launch second = launch_of(job, mode, false);
    bool waits = mode == MODE_HOST_WAIT;

    Queue *last = last_queue(job, mode);
    return queue_launch(job->queues[0], &first, error) &&
           (!waits || queue_finish(job->queues[0], error)) && queue_launch(last, &second, error) &&
           (waits ? queue_finish(last, error) : queue_flush(last, error));
}

bool job_finish(const Job *job, SubmitMode mode, Error *error)
{
    return queue_finish(last_queue(job, mode), error);
}

bool job_check(const Job *job, SubmitMode mode, Error *error)
{
    if (mode == MODE_ONE_BUFFER)
        return true;

    uint32_t *output = alloc_array(job->items, sizeof *output);
    bool ok = buffer_read(job->queues[0], output_of(job, mode), output, job->items * sizeof *output,
                          error);

    for (uint32_t id = 0; ok && id < job->items; id++) {
        uint32_t after_first = 3 * (job->stamp + id) + job->rounds;
        if (output[id] != 3 * after_first + job->rounds)
            ok = error_set(error, "%s gave a wrong result (%s)", device_info(job->device)->name,
                           MODE_NAMES[mode]);
    }
    free(output);
    return ok;
}
