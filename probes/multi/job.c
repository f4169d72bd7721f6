#include "probes/multi/job.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/device_set.h"
#include "core/integers.h"
#include "core/temp.h"

extern const ProgramSource multi_program;

/* Enough groups to keep every unit busy. The driver's count of units sizes the job, and no more:
 * the job's time is then calibrated. */
enum {
    WANTED_GROUP_SIZE = 32,
    GROUPS_PER_UNIT = 4
};

/* Given `device`, builds the kernel and creates the queues, the event and `own`. */
static bool job_prepare(Job *job, Error *error)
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

/* Submits both launches. */
static bool job_start(Job *job, SubmitMode mode, Error *error)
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

/* Checks the output of the latest run, unless the mode leaves it undefined. */
static bool job_check(const Job *job, SubmitMode mode, Error *error)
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

bool job_set_open(JobSet *all, const DeviceSet *set, bool shared, Error *error)
{
    Device **devices = temp_array(set->count, sizeof(Device *));
    bool ok = !shared || devices_open_shared(set->infos, set->count, devices, error);
    for (size_t i = 0; ok && !shared && i < set->count; i++) {
        devices[i] = device_open(set->infos[i], error);
        ok = devices[i] != NULL;
    }

    *all = (JobSet){temp_array(set->count, sizeof(Job)), set->count};
    for (size_t i = 0; i < set->count; i++) {
        all->jobs[i].device = devices[i];
        ok = ok && job_prepare(&all->jobs[i], error);
    }

    if (!ok)
        job_set_close(all);
    return ok;
}

/* The first device is closed last, since it owns the common buffers. */
void job_set_close(JobSet *all)
{
    for (size_t i = all->count; i > 0; i--)
        device_close(all->jobs[i - 1].device);
    *all = (JobSet){0};
}

bool job_set_prepare(JobSet *all, SubmitMode mode, Error *error)
{
    if (mode != MODE_SUB_BUFFERS && mode != MODE_ONE_BUFFER)
        return true;

    const size_t item_bytes = sizeof(uint32_t);
    uint64_t items = 0;
    for (Job *job = all->jobs; job < all->jobs + all->count; job++) {
        job->first_item = items;
        items += round_up(job->items, SUB_BUFFER_ALIGNMENT / item_bytes);
    }

    Buffer *whole = buffer_create(all->jobs[0].device, items * item_bytes, error);
    if (!whole)
        return false;

    for (Job *job = all->jobs; job < all->jobs + all->count; job++) {
        if (mode == MODE_ONE_BUFFER) {
            job->whole = whole;
            continue;
        }

        job->part =
            sub_buffer_create(whole, job->first_item * item_bytes, job->items * item_bytes, error);
        if (!job->part)
            return false;
    }
    return true;
}

static bool run_from_one_thread(JobSet all, SubmitMode mode, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < all.count; i++)
        ok = job_start(&all.jobs[i], mode, error);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = queue_finish(last_queue(&all.jobs[i], mode), error);
    return ok;
}

typedef struct {
    pthread_t thread;
    Job *job;
    bool ok;
    Error error;
} JobThread;

static void *run_job_thread(void *context)
{
    JobThread *each = context;
    each->ok = run_from_one_thread((JobSet){each->job, 1}, MODE_THREADS, &each->error);
    return NULL;
}

/* Thread creation is timed too; it takes about a thousandth of a job's time. */
static bool run_from_threads(JobSet all, Error *error)
{
    JobThread *threads = temp_array(all.count, sizeof *threads);
    bool ok = true;
    size_t started = 0;
    while (ok && started < all.count) {
        JobThread *each = &threads[started];
        each->job = &all.jobs[started];

        int status = pthread_create(&each->thread, NULL, run_job_thread, each);
        ok = status == 0 || error_set(error, "cannot start a thread: %s", strerror(status));
        started += ok;
    }

    for (size_t i = 0; i < started; i++) {
        pthread_join(threads[i].thread, NULL);
        if (!threads[i].ok) {
            *error = threads[i].error;
            ok = false;
        }
    }
    return ok;
}

bool job_set_run(JobSet all, SubmitMode mode, double *time_us, Error *error)
{
    const Device *clock = all.jobs[0].device;
    double started_us = device_host_clock_us(clock);
    bool ok =
        mode == MODE_THREADS ? run_from_threads(all, error) : run_from_one_thread(all, mode, error);
    *time_us = device_host_clock_us(clock) - started_us;

    for (size_t i = 0; ok && i < all.count; i++)
        ok = job_check(&all.jobs[i], mode, error);
    return ok;
}
