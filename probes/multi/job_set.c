#include "probes/multi/job_set.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "backends/device_set.h"
#include "core/integers.h"
#include "core/temp.h"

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
        ok = job_finish(&all.jobs[i], mode, error);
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
