#include "tune/advise/model.h"

#include <math.h>

#include "probes/dispatch/rate.h"
#include "probes/memory/memory.h"

const char *const LIMIT_NAMES[] = {NULL, "dispatch", "latency", "bandwidth", "arithmetic"};

const Prediction NO_PREDICTION = {(double)NAN, LIMIT_UNKNOWN, (double)NAN, (double)NAN, false};

bool workload_is_light(Workload workload)
{
    /* With this many, even a group of one subgroup computes for longer than a GPU takes to start
     * it. */
    const double enough_fmas = 256;

    return workload.bytes > 0 || workload.fmas < enough_fmas;
}

/* This many floats fill a cache line of 128 bytes, and a sector of 32. */
static const uint64_t LINE_ITEMS = 32;
static const uint64_t SECTOR_ITEMS = 8;

bool rows_are_aligned(Shape global)
{
    return global.size[0] % LINE_ITEMS == 0;
}

double row_slowdown(const Profile *profile, Shape global, Shape local)
{
    if (global.size[0] == shape_items(global))
        return 1;

    /* A work-group that spans the array's width covers one run of memory. */
    uint64_t width = global.size[0];
    uint64_t row = local.size[0] >= width ? width * local.size[1] : local.size[0];

    /* Where the array's rows are shorter than a line, a work-group's own rows share lines. Rows
     * under a sector still waste part of each. */
    if (width < LINE_ITEMS && row >= SECTOR_ITEMS && row < width)
        row = width;
    if (profile->has_row_costs)
        return memory_row_slowdown(profile->memory, (double)row, rows_are_aligned(global));
    return row >= LINE_ITEMS || local.size[0] >= width || row == shape_items(local) ? 1
                                                                                    : (double)NAN;
}

/* 0 where the work is sure to take longer, and the rate was not measured. */
static double dispatch_us(const Profile *profile, ModelLaunch launch, Workload workload)
{
    double time_us =
        (double)shape_groups(launch.global, launch.local) /
        dispatch_groups_per_us(profile->dispatch, shape_items(launch.local), launch.local_bytes);
    return isnan(time_us) && !workload_is_light(workload) ? 0 : time_us;
}

static double arithmetic_us(const Profile *profile, ModelLaunch launch, Workload workload)
{
    WaveLaunch waves = {launch.global, launch.local, launch.resident, workload.fmas};
    return workload.fmas > 0 ? wave_model_time_us(&profile->arithmetic, waves) : 0;
}

static StreamTime memory_time(const Profile *profile, ModelLaunch launch, Workload workload)
{
    if (workload.bytes == 0)
        return (StreamTime){0};
    if (!profile->streaming.known || !launch.resident || launch.resident_is_bound)
        return (StreamTime){.time_us = (double)NAN};

    double waves = (double)shape_groups(launch.global, launch.local) / (double)launch.resident;
    StreamTime time = stream_time(&profile->streaming,
                                  (StreamLaunch){(double)shape_items(launch.global), workload.bytes,
                                                 (double)shape_items(launch.local), waves});
    time.time_us *= row_slowdown(profile, launch.global, launch.local);
    return time;
}

Prediction model_predict(const Profile *profile, ModelLaunch launch, Workload workload)
{
    /* A group computes only once its loads are in, so other groups hide just a part of that. */
    const double mixing_sharpness = 1.5;
    /* A slot that waits for the dispatcher is empty, which matters only where both are near. */
    const double starting_sharpness = 12;
    /* From this share of the peak, more loads in flight gain little. */
    const double near_the_peak = 0.7;

    double starting_us = dispatch_us(profile, launch, workload);
    double computing_us = arithmetic_us(profile, launch, workload);
    StreamTime memory = memory_time(profile, launch, workload);
    double working_us = overlapped_us(computing_us, memory.time_us, mixing_sharpness);
    if (!isfinite(starting_us + working_us))
        return NO_PREDICTION;

    Limit limit = LIMIT_LATENCY;
    if (starting_us > working_us)
        limit = LIMIT_DISPATCH;
    else if (computing_us > memory.time_us)
        limit = LIMIT_ARITHMETIC;
    else if (memory.bandwidth_us >= near_the_peak * memory.time_us)
        limit = LIMIT_BANDWIDTH;

    const WaveModel *model = &profile->arithmetic;
    double time_us = overlapped_us(starting_us + memory.group_us, working_us, starting_sharpness);
    double at_peak_us = (double)shape_items(launch.global) * workload.fmas *
                        model->step_us_per_fma / (double)(model->units * model->items_per_step);
    return (Prediction){time_us, limit, memory.bandwidth_us / time_us, at_peak_us / time_us,
                        memory.cached};
}
