/* Without unit ids, check that the staircase's period leaves no unit out. A dispatcher that deals
 * evenly to shader engines of unequal size fills the smallest first, so the time steps while the
 * larger ones still have room. Groups that draw their work from one counter use that room, and
 * then end sooner than groups that do equal shares. */
#include "probes/saturation/saturation.h"

#include <math.h>

#include "probes/saturation/units.h"

enum {
    /* So many for each group that the last turn adds less than half a percent. */
    TURNS = 128,
    /* The kernel's sums stay exact in a float. */
    MAX_TURN_ROUNDS = 256,
    /* The fastest times must be good to a fraction of a percent, which takes more under noise. */
    SAMPLES_AT_A_TIME = 30,
    MAX_SAMPLES = 420
};

typedef struct {
    Lab *lab;
    Kernel *kernel;
    Buffer *counters; /* the turns done, and then a counter for each group */
    uint32_t groups;
    uint64_t group_size;
    uint32_t rounds; /* in each turn */
} Experiment;

/* Variant 1 shares one counter. */
static bool time_turns(void *context, size_t shared, double *time_us, Error *error)
{
    const Experiment *experiment = context;
    const Lab *lab = experiment->lab;
    uint32_t all_turns = TURNS * experiment->groups;
    Launch launch = {
        experiment->kernel,
        shape_1d(experiment->groups * experiment->group_size),
        shape_1d(experiment->group_size),
        .args = {arg_buffer(experiment->counters), arg_uint(!shared),
                 arg_uint(shared ? all_turns : TURNS), arg_uint(experiment->rounds), arg_float(1)},
    };

    uint32_t done = 0;
    return buffer_clear(lab->queue, experiment->counters, error) &&
           sampler_time_launch(lab->sampler, &launch, time_us, error) &&
           buffer_read(lab->queue, experiment->counters, &done, sizeof done, error) &&
           (done == all_turns ||
            error_set(error, "the kernel that takes turns gave a wrong result"));
}

/* Half of the samples lie between the fastest and the median. The true time is hardly ever more
 * than twelve of the gaps between them below the fastest. */
static double least_true_us(double fastest_us, double median_us, size_t samples)
{
    return fastest_us - 12 * (median_us - fastest_us) / ((double)samples / 2);
}

/* Samples until noise can no longer hide a speedup. */
static bool sample(Experiment *experiment, uint64_t period, ProbeResult *result, Error *error)
{
    double equal_us = (double)INFINITY;
    double shared_us = (double)INFINITY;
    double shared_low_us = 0;
    size_t samples = 0;
    do {
        Timing timings[2];
        if (!sampler_measure(experiment->lab->sampler, time_turns, experiment, COUNT_OF(timings),
                             (Sampling){.min_rounds = SAMPLES_AT_A_TIME}, timings, error))
            return false;

        samples += SAMPLES_AT_A_TIME;
        equal_us = fmin(equal_us, timings[0].fastest_us);
        shared_us = fmin(shared_us, timings[1].fastest_us);
        shared_low_us = least_true_us(shared_us, timings[1].median_us.value, samples);
    } while (samples < MAX_SAMPLES &&
             units_may_be_hidden(period, equal_us, shared_us, shared_low_us));

    SERIES_ROW(probe_add_series(result, "idle_check"), {"groups", experiment->groups},
               {"equal_us", equal_us}, {"shared_us", shared_us}, {"shared_low_us", shared_low_us});
    return true;
}

bool saturation_check_idle_units(Lab *lab, const UnitCount *count, ProbeResult *result,
                                 Error *error)
{
    /* It takes two steps' worth of items to fill a unit that issues FMAs in pairs. Each unit gets
     * four, so that one with half its share is still full. More might not be resident. */
    uint64_t waves = count->group_size == count->step_items ? 4 : 2;

    /* One group takes the sampler's target over `count->rounds`. */
    double target_us = sampler_target_us(lab->sampler);
    double turn_us =
        fmin(target_us / 2, sampler_limit_us(lab->sampler) / 2 / (double)waves / TURNS);
    double rounds = ceil(count->rounds * turn_us / target_us / (double)count->batch);

    Experiment experiment = {lab, .groups = (uint32_t)(waves * count->period * count->batch),
                             .group_size = count->group_size,
                             .rounds = (uint32_t)fmin(rounds, MAX_TURN_ROUNDS)};
    size_t bytes = (1 + experiment.groups) * sizeof(uint32_t);

    return ((experiment.kernel = kernel_create(count->program, "take_turns", error)) &&
            (experiment.counters = buffer_create(lab->device, bytes, error)) &&
            sample(&experiment, count->period, result, error)) ||
           error->unsupported;
}
