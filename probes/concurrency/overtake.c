/* Does one kernel wait for another that shares no buffer with it? Times two of them on an
 * out-of-order queue, and a small kernel behind one that fills the device, by queue priority. */
#include "probes/concurrency/concurrency.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/variants.h"

enum {
    MAX_ROUNDS = 60000, /* exact in a float, and under llvmpipe's limit on loops */
    WANTED_GROUP_SIZE = 256,
    GROUPS_PER_UNIT = 160, /* 20 waves where a unit holds 2,048 work-items */
    MAX_PRIORITIES = 16,
};

static const Sampling FOR_WAITS = {.budget_ms = 10};
static const Sampling FOR_YES_OR_NO = {.budget_ms = 1, .min_rounds = 3};

/* One launch of busy_kernel, with a buffer of its own. */
typedef struct {
    Buffer *done;
    uint32_t expected;
    uint64_t groups;
    uint64_t group_size;
    uint32_t rounds;
} BusyJob;

typedef struct {
    Lab *lab;
    Kernel *kernel;
    BusyJob first;
    BusyJob second;
    Queue *out_of_order;

    /* For each priority, from 0, the default: a queue for the long kernel and one for the small. */
    Queue *long_queues[MAX_PRIORITIES + 1];
    Queue *small_queues[MAX_PRIORITIES + 1];
    double alone_us; /* the small kernel's launch and wait on an idle device */
} Overtaking;

static Launch busy_launch(const Overtaking *test, BusyJob *job)
{
    job->expected += (uint32_t)job->groups * job->rounds;
    return (Launch){
        .kernel = test->kernel,
        .global = shape_1d(job->groups * job->group_size),
        .local = shape_1d(job->group_size),
        .args = {arg_buffer(job->done), arg_uint(job->rounds), arg_float(1)},
    };
}

static bool start(const Overtaking *test, BusyJob *job, Queue *queue, Error *error)
{
    Launch launch = busy_launch(test, job);
    return queue_launch(queue, &launch, error) && queue_flush(queue, error);
}

static bool check_work(const Overtaking *test, const BusyJob *job, Error *error)
{
    uint32_t done = 0;
    return buffer_read(test->lab->queue, job->done, &done, sizeof done, error) &&
           (done == job->expected || error_set(error, "a kernel did not do the work asked of it"));
}

static bool try_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    Overtaking *test = context;
    test->first.rounds = (uint32_t)rounds;
    Launch launch = busy_launch(test, &test->first);
    return sampler_time_launch(test->lab->sampler, &launch, time_us, error);
}

static bool calibrate_first(Overtaking *test, double target_us, Error *error)
{
    return sampler_calibrate(test->lab->sampler, try_rounds, test, target_us, MAX_ROUNDS,
                             &test->first.rounds, error);
}

/* One kernel for index 0, and two for 1. */
static bool try_out_of_order(void *context, size_t index, double *time_us, Error *error)
{
    Overtaking *test = context;
    Launch first = busy_launch(test, &test->first);
    Launch second = index == 1 ? busy_launch(test, &test->second) : first;

    double started_us = device_host_clock_us(test->lab->device);
    bool ok = queue_launch(test->out_of_order, &first, error) &&
              (index == 0 || queue_launch(test->out_of_order, &second, error)) &&
              queue_finish(test->out_of_order, error);
    *time_us = device_host_clock_us(test->lab->device) - started_us;
    return ok;
}

static bool time_separate_buffers(Overtaking *test, ProbeResult *result, Error *error)
{
    test->out_of_order =
        queue_create(test->lab->device, (QueueParams){.out_of_order = true}, error);
    if (!test->out_of_order)
        return error->unsupported;
    if (!calibrate_first(test, sampler_host_target_us(test->lab->sampler), error))
        return false;

    test->second.rounds = test->first.rounds;
    double first_us = 0;
    Timing timings[2];
    if (!try_out_of_order(test, 1, &first_us, error) ||
        !sampler_measure(test->lab->sampler, try_out_of_order, test, COUNT_OF(timings),
                         FOR_YES_OR_NO, timings, error))
        return false;

    Series *series = probe_add_series(result, "separate_buffers");
    for (size_t i = 0; i < COUNT_OF(timings); i++)
        SERIES_ROW(series, {"kernels", (double)i + 1}, {"fastest_us", timings[i].fastest_us});
    return true;
}

/* The cases that are timed against each other. A priority of NO_KERNEL leaves that kernel out. */
enum {
    NO_KERNEL = MAX_PRIORITIES + 1
};

typedef struct {
    Overtaking *test;
    size_t count;
    struct {
        uint32_t of_long;
        uint32_t of_small;
    } priorities[MAX_PRIORITIES + 3];
} Cases;

/* The time from the small kernel's launch to its end; without it, that of the long one. */
static bool try_case(void *context, size_t index, double *time_us, Error *error)
{
    const Cases *cases = context;
    Overtaking *test = cases->test;
    uint32_t of_long = cases->priorities[index].of_long;
    uint32_t of_small = cases->priorities[index].of_small;
    Queue *long_queue = of_long == NO_KERNEL ? NULL : test->long_queues[of_long];
    Queue *small_queue = of_small == NO_KERNEL ? NULL : test->small_queues[of_small];
    Device *device = test->lab->device;

    double started_us = device_host_clock_us(device);
    if (long_queue && !start(test, &test->first, long_queue, error))
        return false;

    if (small_queue) {
        /* The long kernel gets the time of a whole round trip to take the device. */
        while (long_queue && device_host_clock_us(device) < started_us + test->alone_us)
            continue;
        started_us = device_host_clock_us(device);
        if (!start(test, &test->second, small_queue, error))
            return false;
    }

    bool ok = queue_finish(small_queue ? small_queue : long_queue, error);
    *time_us = device_host_clock_us(device) - started_us;
    return ok && (!long_queue || queue_finish(long_queue, error));
}

static bool create_queues(Overtaking *test, uint32_t priorities, Error *error)
{
    for (uint32_t priority = 0; priority <= priorities; priority++) {
        QueueParams params = {.priority = priority};
        test->long_queues[priority] = queue_create(test->lab->device, params, error);
        test->small_queues[priority] =
            test->long_queues[priority] ? queue_create(test->lab->device, params, error) : NULL;

        /* A queue's first launch is slow. */
        double ignored_us = 0;
        Cases both = {test, 1, {{priority, priority}}};
        if (!test->small_queues[priority] || !try_case(&both, 0, &ignored_us, error))
            return false;
    }
    return true;
}

static double priority_or_null(uint32_t priority)
{
    return priority == NO_KERNEL ? (double)NAN : priority;
}

static bool time_cases(Cases *cases, Sampling sampling, Series *series, Error *error)
{
    Timing timings[COUNT_OF(cases->priorities)];
    if (!sampler_measure(cases->test->lab->sampler, try_case, cases, cases->count, sampling,
                         timings, error))
        return false;

    for (size_t i = 0; i < cases->count; i++) {
        Estimate time_us = timings[i].median_us;
        SERIES_ROW(series, {"long_priority", priority_or_null(cases->priorities[i].of_long)},
                   {"small_priority", priority_or_null(cases->priorities[i].of_small)},
                   TIME_CELLS(time_us));
    }
    return true;
}

/* Each priority against the one below it, behind a shorter kernel, since only the order matters. */
static bool time_priority_steps(Overtaking *test, uint32_t priorities, ProbeResult *result,
                                Error *error)
{
    const double shortest_in_round_trips = 50;

    double share = fmin(1, shortest_in_round_trips * test->alone_us / LONG_KERNEL_US);
    test->first.rounds = (uint32_t)ceil(share * test->first.rounds);

    Cases steps = {test, 1, {{1, 1}}};
    for (uint32_t priority = 1; priority < priorities; priority++, steps.count++) {
        steps.priorities[steps.count].of_long = priority;
        steps.priorities[steps.count].of_small = priority + 1;
    }
    return time_cases(&steps, FOR_YES_OR_NO, probe_add_series(result, "priority_steps"), error);
}

static bool time_priorities(Overtaking *test, ProbeResult *result, Error *error)
{
    Lab *lab = test->lab;
    if (lab->info->type == DEVICE_CPU)
        return error_unsupported(error, "on a CPU, the operating system decides who waits");

    uint32_t priorities = (uint32_t)min_u64(device_priority_count(lab->device), MAX_PRIORITIES);
    probe_result_set_parameter(result, "reported_priorities", priorities);

    test->first.group_size = min_u64(WANTED_GROUP_SIZE, test->kernel->limits.max_group_size);
    test->second.group_size = test->first.group_size;
    test->first.rounds = test->second.rounds = 1;

    Timing alone;
    if (!create_queues(test, priorities, error) ||
        !sampler_measure(lab->sampler, try_case, &(Cases){test, 1, {{NO_KERNEL, 0}}}, 1,
                         FOR_YES_OR_NO, &alone, error))
        return false;

    test->alone_us = alone.median_us.value;
    test->first.groups = GROUPS_PER_UNIT * max_u64(lab->info->limits.compute_units, 1);
    Cases waits = {
        test, priorities ? 4 : 3, {{NO_KERNEL, 0}, {0, NO_KERNEL}, {0, 0}, {0, priorities}}};
    return calibrate_first(test, LONG_KERNEL_US, error) &&
           time_cases(&waits, FOR_WAITS, probe_add_series(result, "priority_waits"), error) &&
           (priorities < 2 || time_priority_steps(test, priorities, result, error));
}

static bool create_job(Lab *lab, BusyJob *job, Error *error)
{
    *job = (BusyJob){buffer_create(lab->device, sizeof(uint32_t), error), .groups = 1,
                     .group_size = 1};
    return job->done && buffer_clear(lab->queue, job->done, error);
}

bool concurrency_time_overtaking(Lab *lab, Program *program, ProbeResult *result, Error *error)
{
    Overtaking test = {.lab = lab, .kernel = kernel_create(program, "busy_kernel", error)};
    return test.kernel && create_job(lab, &test.first, error) &&
           create_job(lab, &test.second, error) && time_separate_buffers(&test, result, error) &&
           (time_priorities(&test, result, error) || variant_skip(result, "priorities", error)) &&
           check_work(&test, &test.first, error) && check_work(&test, &test.second, error);
}
