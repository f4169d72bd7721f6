/* Time launches of many empty work-groups, by their size and their local memory; then of
 * work-groups with more and more arithmetic, to find how much of it outweighs their start. */
#include "probes/dispatch/dispatch.h"

#include "core/integers.h"

extern const ProgramSource dispatch_program;

enum {
    KIB = 1024,
    MAX_POINTS = 64,
    MAX_REPORTS = 64,
    MAX_LAUNCH_ITEMS = 1 << 30,
    MAX_GROUP_SIZE = 4096,
    MAX_LOCAL_BYTES = 1024 * KIB,

    /* While local memory or work varies: whole subgroups on every GPU, and still small. */
    BASE_GROUP_SIZE = 64,
    MAX_ROUNDS = 32,
};

/* Longer than the sampler asks for, since the last groups leave the device partly idle. */
static const double TARGETS_PER_LAUNCH = 2;

static const Sampling SAMPLING = {.budget_ms = 30, .outlasts_outliers = true};

/* One launch to time, and the series that gets its row. */
typedef struct {
    Series *series;
    uint64_t group_size;
    uint64_t local_bytes;
    uint32_t rounds; /* of the shared FMA kernel; 0 for the empty kernel */
    uint64_t groups;
} Point;

typedef struct {
    Lab *lab;
    Kernel *kernel;
    Buffer *reports;
    uint32_t expected_reports;
    Point points[MAX_POINTS];
    size_t count;
} Experiment;

/* One group in this many reports that it ran. The kernel needs a power of two. */
static uint64_t report_stride(uint64_t groups)
{
    return power_of_two_at_least(divide_up(groups, MAX_REPORTS));
}

/* Rounded down, so that the last group reports. */
static uint64_t whole_strides(uint64_t groups)
{
    return groups - groups % report_stride(groups);
}

static bool time_point(void *context, size_t index, double *time_us, Error *error)
{
    Experiment *experiment = context;
    const Point *point = &experiment->points[index];
    Lab *lab = experiment->lab;
    uint64_t items = point->groups * point->group_size;

    if (point->rounds > 0) {
        WorkJob job = {WORK_FMA, items, point->group_size, point->rounds};
        Launch launch = work_launch(lab->work, &job);
        if (!sampler_time_launch(lab->sampler, &launch, time_us, error))
            return false;

        work_expect(lab->work, &job);
        return true;
    }

    uint64_t stride = report_stride(point->groups);
    Launch launch = {
        .kernel = experiment->kernel,
        .global = shape_1d(items),
        .local = shape_1d(point->group_size),
        .args = {arg_buffer(experiment->reports), arg_uint((uint32_t)stride - 1),
                 arg_local(max_u64(point->local_bytes, sizeof(uint32_t)))},
    };
    if (!sampler_time_launch(lab->sampler, &launch, time_us, error))
        return false;

    experiment->expected_reports += (uint32_t)(point->groups / stride);
    return true;
}

static bool time_new_point(void *context, size_t groups, double *time_us, Error *error)
{
    Experiment *experiment = context;
    experiment->points[experiment->count].groups = whole_strides(groups);
    return time_point(experiment, experiment->count, time_us, error);
}

/* Finds the number of groups that makes a launch long enough. A point that the driver refuses is
 * left out, unless it is the first. */
static bool add_point(Experiment *experiment, Point point, Error *error)
{
    Sampler *sampler = experiment->lab->sampler;
    experiment->points[experiment->count] = point;

    uint32_t groups = 0;
    if (!sampler_calibrate(sampler, time_new_point, experiment,
                           TARGETS_PER_LAUNCH * sampler_target_us(sampler),
                           (uint32_t)(MAX_LAUNCH_ITEMS / point.group_size), &groups, error))
        return error->unsupported && experiment->count > 0;

    experiment->points[experiment->count++].groups = whole_strides(groups);
    return true;
}

static bool add_points(Experiment *experiment, ProbeResult *result, Error *error)
{
    const Lab *lab = experiment->lab;
    uint64_t step = lab->options->effort == EFFORT_QUICK ? 4 : 2;
    uint64_t base = 0;
    if (!work_largest_group(lab->work, WORK_FMA, &base, error) || !work_begin(lab->work, error))
        return false;
    base = min_u64(base, BASE_GROUP_SIZE);

    bool ok = true;
    Series *by_size = probe_add_series(result, "by_group_size");
    for (uint64_t size = 1; ok && size <= MAX_GROUP_SIZE; size *= step)
        ok = add_point(experiment, (Point){by_size, .group_size = size}, error);

    Series *by_memory = probe_add_series(result, "by_local_memory");
    uint64_t most = min_u64(lab->info->limits.local_memory_bytes, MAX_LOCAL_BYTES);
    for (uint64_t bytes = KIB; ok && bytes + KIB < most; bytes *= step)
        ok = add_point(experiment, (Point){by_memory, base, .local_bytes = bytes}, error);

    /* A driver may keep a little of what it reports for itself. */
    if (ok && most > KIB)
        ok = add_point(experiment, (Point){by_memory, base, .local_bytes = most - KIB}, error);

    Series *by_work = probe_add_series(result, "by_work");
    ok = ok && add_point(experiment, (Point){by_work, .group_size = base}, error);
    ok = ok && add_point(experiment, (Point){by_work, divide_up(base, 2), .rounds = 1}, error);
    for (uint32_t rounds = 1; ok && rounds <= MAX_ROUNDS; rounds *= 2)
        ok = add_point(experiment, (Point){by_work, base, .rounds = rounds}, error);
    return ok;
}

static bool check_reports(const Experiment *experiment, Error *error)
{
    uint32_t seen = 0;
    if (!buffer_read(experiment->lab->queue, experiment->reports, &seen, sizeof seen, error))
        return false;

    return seen == experiment->expected_reports ||
           error_set(error, "%u work-groups reported that they ran, where %u should have", seen,
                     experiment->expected_reports);
}

bool dispatch_measure(Lab *lab, ProbeResult *result, Error *error)
{
    Experiment experiment = {.lab = lab};
    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &dispatch_program}, error);
    experiment.kernel = program ? kernel_create(program, "start_groups", error) : NULL;
    experiment.reports =
        experiment.kernel ? buffer_create(lab->device, sizeof(uint32_t), error) : NULL;
    if (!experiment.reports || !buffer_clear(lab->queue, experiment.reports, error))
        return false;

    Timing timings[MAX_POINTS];
    if (!add_points(&experiment, result, error) ||
        !sampler_measure(lab->sampler, time_point, &experiment, experiment.count, SAMPLING, timings,
                         error) ||
        !check_reports(&experiment, error) || !work_verify(lab->work, error))
        return false;

    for (size_t i = 0; i < experiment.count; i++) {
        const Point *point = &experiment.points[i];
        Estimate time_us = sampler_less_overhead(lab->sampler, timings[i]).median_us;
        SERIES_ROW(point->series, {"group_size", (double)point->group_size},
                   {"local_bytes", (double)point->local_bytes},
                   {"fmas", (double)(point->group_size * point->rounds * WORK_FMAS_PER_ROUND)},
                   {"groups", (double)point->groups}, TIME_CELLS(time_us));
    }
    return true;
}
