#include "harness/timing/loop.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"

enum {
    CONTROL_SHARE = 8, /* the control has this many times fewer rounds */
    SAMPLES = 5
};

/* A launch's start and end vary by a microsecond, and filling a device takes a few. */
static const double LAUNCH_US[] = {[LOOP_STEP] = 120, [LOOP_PEAK] = 1200};

typedef struct {
    uint32_t rounds_done;
    uint32_t wrong_items;
} Tally;

typedef struct {
    LoopTimer *timer;
    Launch launch;
    uint32_t rounds;
    uint32_t expected_rounds; /* wraps, as the device's sum does */
} Loop;

bool loop_timer_open(LoopTimer *timer, Lab *lab, Error *error)
{
    *timer = (LoopTimer){lab, buffer_create(lab->device, sizeof(Tally), error),
                         .max_rounds = WORK_MAX_ROUNDS};
    return timer->tally != NULL;
}

static bool try_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    Loop *loop = context;
    Launch *launch = &loop->launch;
    launch->args[1] = arg_uint((uint32_t)rounds);

    loop->timer->rounds_run += rounds;
    loop->expected_rounds += (uint32_t)(shape_groups(launch->global, launch->local) * (rounds + 1));
    return sampler_time_launch(loop->timer->lab->sampler, launch, time_us, error);
}

static bool try_full_or_control(void *context, size_t is_control, double *time_us, Error *error)
{
    const Loop *loop = context;
    return try_rounds(context, is_control ? loop->rounds / CONTROL_SHARE : loop->rounds, time_us,
                      error);
}

static bool check_tally(const Loop *loop, Error *error)
{
    Tally tally;
    if (!buffer_read(loop->timer->lab->queue, loop->timer->tally, &tally, sizeof tally, error))
        return false;
    if (tally.wrong_items > 0)
        return error_set(error, "%" PRIu32 " work-items gave a wrong result", tally.wrong_items);
    return tally.rounds_done == loop->expected_rounds ||
           error_set(error, "a kernel did not do the work asked of it");
}

bool loop_time(LoopTimer *timer, Launch launch, LoopMethod method, Estimate *round_us, Error *error)
{
    Lab *lab = timer->lab;
    Loop loop = {timer, .launch = launch};
    loop.launch.args[0] = arg_buffer(timer->tally);
    timer->rounds_run = 0;

    bool controlled = method == LOOP_STEP;
    double target_us = fmax(LAUNCH_US[method], sampler_target_us(lab->sampler));
    bool hurries = lab->info->type == DEVICE_CPU && lab->options->effort == EFFORT_QUICK;
    Sampling sampling = {1, controlled ? SAMPLES : 0, .outlasts_outliers = !hurries};

    Timing timings[2];
    if (!buffer_clear(lab->queue, timer->tally, error) ||
        !sampler_calibrate(lab->sampler, try_rounds, &loop, target_us, timer->max_rounds,
                           &loop.rounds, error) ||
        !sampler_measure(lab->sampler, try_full_or_control, &loop, controlled ? 2 : 1, sampling,
                         timings, error) ||
        !check_tally(&loop, error))
        return false;

    uint32_t net_rounds = loop.rounds - (controlled ? loop.rounds / CONTROL_SHARE : 0);
    Estimate least_overhead_us =
        estimate_exact(stopwatch_overhead(sampler_stopwatch(lab->sampler)).fastest_us);
    Estimate net_us = estimate_difference(timings[0].median_us,
                                          controlled ? timings[1].median_us : least_overhead_us);
    bool stands_out = net_us.low > 0 && net_us.value > sampler_overhead_us(lab->sampler);
    *round_us = stands_out ? estimate_scaled(net_us, 1.0 / net_rounds) : NO_ESTIMATE;
    return true;
}

Launch loop_filling_launch(const Lab *lab, Kernel *kernel)
{
    /* On a GPU these are whole waves, whether a unit holds 2, 3, 4, 6, 8 or 12 groups. */
    bool on_cpu = lab->info->type == DEVICE_CPU;
    uint64_t groups_per_unit = on_cpu ? 8 : 24;
    uint64_t size =
        power_of_two_at_most(min_u64(lab_reported_group_size(lab, kernel), on_cpu ? 32 : 256));

    uint64_t units = lab_units_to_fill(lab);
    return (Launch){kernel, shape_1d(units * groups_per_unit * size), .local = shape_1d(size)};
}
