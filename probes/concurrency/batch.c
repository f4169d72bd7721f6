#include "probes/concurrency/batch.h"

#include "harness/timing/builtins.h"

#include <math.h>

extern const ProgramSource concurrency_program;

typedef struct {
    uint32_t ticket;
    uint32_t arrived;
} Counters;

typedef struct {
    uint32_t start_ticket;
    uint32_t end_ticket;
    uint32_t start_ns;
    uint32_t end_ns;
    uint32_t iterations_waited;
    uint32_t iterations_done;
} Record;

struct Batch {
    Lab *lab;
    Kernel *kernel;
    bool has_clock;
    Buffer *counters;
    Buffer *record_buffer;
    Queue *queues[QUEUEING_COUNT][MAX_KERNELS]; /* the queue of each kernel */
    Record records[MAX_KERNELS];                /* of the latest job */
};

/* Without the device's clock, the timeline has the order of events but no times. */
static bool build(Batch *batch, Error *error)
{
    Program *program =
        builtins_build_ptx(batch->lab, &concurrency_program, &batch->has_clock, error);
    batch->kernel = program ? kernel_create(program, "batch_kernel", error) : NULL;
    return batch->kernel != NULL;
}

Batch *batch_new(Lab *lab, Error *error)
{
    Batch *batch = temp_array(1, sizeof *batch);
    batch->lab = lab;
    batch->counters = buffer_create(lab->device, sizeof(Counters), error);
    batch->record_buffer =
        batch->counters ? buffer_create(lab->device, sizeof batch->records, error) : NULL;
    return batch->record_buffer && build(batch, error) ? batch : NULL;
}

static bool create_queues(Batch *batch, const BatchJob *job, Error *error)
{
    QueueParams params = {.out_of_order = job->queueing == QUEUEING_OUT_OF_ORDER};
    Queue **queues = batch->queues[job->queueing];

    for (uint32_t i = 0; i < job->kernels; i++) {
        bool own = i == 0 || job->queueing == QUEUEING_EACH;
        if (!queues[i])
            queues[i] = own ? queue_create(batch->lab->device, params, error) : queues[0];
        if (!queues[i])
            return false;
    }
    return true;
}

/* No offset is 0: PoCL can abort when one kernel is in flight both with an offset and without. */
Launch batch_launch(const Batch *batch, const BatchJob *job, uint32_t index)
{
    return (Launch){
        .kernel = batch->kernel,
        .global = shape_1d(1),
        .local = shape_1d(1),
        .offset = {1, {index + 1, 0, 0}},
        .args = {arg_buffer(batch->counters), arg_buffer(batch->record_buffer),
                 arg_uint(job->kernels), arg_uint(job->wait_iterations),
                 arg_uint(job->work_iterations), arg_float(1)},
    };
}

/* Every queue is flushed before any is waited for, or the waits would run them in turn. */
static bool launch_and_wait(Batch *batch, const BatchJob *job, Error *error)
{
    Queue *const *queues = batch->queues[job->queueing];
    bool own_queues = job->queueing == QUEUEING_EACH;

    for (uint32_t i = 0; i < job->kernels; i++) {
        Launch launch = batch_launch(batch, job, i);
        if (!queue_launch(queues[i], &launch, error) ||
            (own_queues && !queue_flush(queues[i], error)))
            return false;
    }

    for (uint32_t i = 0; i < (own_queues ? job->kernels : 1); i++) {
        if (!queue_finish(queues[i], error))
            return false;
    }
    return true;
}

/* Only an in-order queue must make one kernel's writes visible to the next. */
static bool tickets_clash(const BatchJob *job, Error *error)
{
    if (job->queueing == QUEUEING_IN_ORDER)
        return error_set(error, "kernels on one queue were lost, repeated or had wrong ids");
    return error_unsupported(error,
                             "the kernels did not see one counter, so their order is not known");
}

/* A wait may end only when all kernels have started or one has reached its limit. */
static bool check_waits(const Record *records, const BatchJob *job, uint32_t peak, Error *error)
{
    bool explained = peak == job->kernels;
    for (uint32_t i = 0; i < job->kernels; i++)
        explained = explained || records[i].iterations_waited == job->wait_iterations;
    return explained || error_set(error, "the driver cut a kernel's wait short");
}

/* Each ticket must have been taken once. Walking them in order gives the number running. */
static bool find_peak(const Record *records, const BatchJob *job, uint32_t *peak, Error *error)
{
    int change[2 * MAX_KERNELS] = {0};
    for (uint32_t i = 0; i < job->kernels; i++) {
        Record record = records[i];
        if (record.iterations_waited > job->wait_iterations ||
            record.iterations_done != record.iterations_waited + job->work_iterations)
            return error_set(error, "kernel %u of %u did not do the work asked of it", i + 1,
                             job->kernels);

        if (record.start_ticket >= record.end_ticket || record.end_ticket >= 2 * job->kernels ||
            change[record.start_ticket] || change[record.end_ticket])
            return tickets_clash(job, error);
        change[record.start_ticket] = 1;
        change[record.end_ticket] = -1;
    }

    int running = 0;
    *peak = 0;
    for (uint32_t ticket = 0; ticket < 2 * job->kernels; ticket++) {
        running += change[ticket];
        *peak = running > (int)*peak ? (uint32_t)running : *peak;
    }
    return true;
}

bool batch_run(Batch *batch, const BatchJob *job, BatchOutcome *outcome, Error *error)
{
    Lab *lab = batch->lab;
    if (!create_queues(batch, job, error) || !buffer_clear(lab->queue, batch->counters, error) ||
        !buffer_clear(lab->queue, batch->record_buffer, error))
        return false;

    double started_us = device_host_clock_us(lab->device);
    if (!launch_and_wait(batch, job, error))
        return false;
    outcome->time_us = device_host_clock_us(lab->device) - started_us;

    return buffer_read(lab->queue, batch->record_buffer, batch->records,
                       job->kernels * sizeof(Record), error) &&
           find_peak(batch->records, job, &outcome->peak, error) &&
           check_waits(batch->records, job, outcome->peak, error);
}

/* The 32-bit difference is right even if the clock's low word has wrapped. */
static double since_us(const Batch *batch, uint32_t origin_ns, uint32_t time_ns)
{
    return batch->has_clock ? (int32_t)(time_ns - origin_ns) / 1e3 : (double)NAN;
}

void batch_add_timeline(const Batch *batch, const BatchJob *job, Series *timeline)
{
    const Record *first = batch->records;
    while (first->start_ticket != 0)
        first++;

    for (uint32_t i = 0; i < job->kernels; i++) {
        const Record *record = &batch->records[i];
        SERIES_ROW(timeline, {"kernel", i}, {"start_ticket", record->start_ticket},
                   {"end_ticket", record->end_ticket},
                   {"start_us", since_us(batch, first->start_ns, record->start_ns)},
                   {"end_us", since_us(batch, first->start_ns, record->end_ns)});
    }
}
