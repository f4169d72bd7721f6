/* What a kernel can read of its own unit, where the vendor offers it: the id and the cycles. */
#include "probes/saturation/saturation.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/builtins.h"

extern const ProgramSource saturation_program;

/* The words of `out`, as in kernel.cl. */
enum {
    OUT_CYCLES,
    OUT_WRONG_ITEMS,
    OUT_GROUPS,
    OUT_UNITS
};

enum {
    CYCLE_SAMPLES = 5
};

static const Sampling STEADY = {.budget_ms = 10, .outlasts_outliers = true};

typedef struct {
    Lab *lab;
    Launch launch;
    Buffer *buffer;
    uint32_t *out; /* as last read; temporary */
} Counting;

static bool counting_prepare(Counting *counting, Lab *lab, Kernel *kernel, WorkJob job,
                             Error *error)
{
    size_t words = OUT_UNITS + job.items / job.group_size;
    Buffer *buffer = buffer_create(lab->device, words * sizeof(uint32_t), error);
    *counting = (Counting){
        lab,
        {kernel, shape_1d(job.items), shape_1d(job.group_size),
         .args = {arg_buffer(buffer), arg_uint(job.rounds), arg_float(1)}},
        buffer,
        temp_array(words, sizeof(uint32_t)),
    };
    return buffer != NULL;
}

static bool counting_run(Counting *counting, double *time_us, Error *error)
{
    Lab *lab = counting->lab;
    const Launch *launch = &counting->launch;
    if (!buffer_clear(lab->queue, counting->buffer, error) ||
        !sampler_time_launch(lab->sampler, launch, time_us, error) ||
        !buffer_read(lab->queue, counting->buffer, counting->out, counting->buffer->bytes, error))
        return false;

    return (counting->out[OUT_WRONG_ITEMS] == 0 &&
            counting->out[OUT_GROUPS] == shape_groups(launch->global, launch->local)) ||
           error_set(error, "the cycle-counting kernel gave a wrong result");
}

/* The staircase's largest launch is several waves, so it reaches every unit. */
bool saturation_read_ids(Lab *lab, UnitCount *count, ProbeResult *result, Error *error)
{
    Builtins found;
    Program *program = builtins_build(lab, &saturation_program, NULL,
                                      BUILTIN_UNIT_ID | BUILTIN_CYCLES, &found, error);
    Kernel *kernel = program ? kernel_create(program, "count_cycles", error) : NULL;
    if (!kernel)
        return false;

    count->cycle_kernel = found.cycles ? kernel : NULL;
    count->program = program;
    if (!found.unit_id)
        return true;

    WorkJob job = {.items = count->most_groups * count->group_size,
                   .group_size = count->group_size,
                   .rounds = (uint32_t)divide_up(count->rounds, count->batch)};
    Counting counting;
    double time_us = 0;
    if (!counting_prepare(&counting, lab, kernel, job, error) ||
        !counting_run(&counting, &time_us, error))
        return error->unsupported;

    double *ids = temp_array(count->most_groups, sizeof *ids);
    for (size_t group = 0; group < count->most_groups; group++)
        ids[group] = counting.out[OUT_UNITS + group];
    probe_result_set_parameter(result, "unit_ids_seen",
                               (double)stats_count_distinct(ids, count->most_groups));
    return true;
}

static bool add_cycles(Lab *lab, const UnitCount *count, uint64_t size, Series *series,
                       Error *error)
{
    Counting counting;
    bool ok = counting_prepare(
        &counting, lab, count->cycle_kernel,
        (WorkJob){.items = size, .group_size = size, .rounds = count->rounds}, error);

    double fewest = HUGE_VAL;
    for (int sample = 0; ok && sample < CYCLE_SAMPLES; sample++) {
        double time_us = 0;
        ok = counting_run(&counting, &time_us, error);
        fewest = fmin(fewest, counting.out[OUT_CYCLES]);
    }

    if (ok)
        SERIES_ROW(series, {"items", (double)size},
                   {"fmas", (double)size * count->rounds * WORK_FMAS_PER_ROUND},
                   {"cycles", fewest});
    return ok || error->unsupported;
}

/* The sample is the time of a million cycles. */
static bool try_clock(void *context, size_t index, double *time_us, Error *error)
{
    (void)index;
    Counting *counting = context;
    if (!counting_run(counting, time_us, error))
        return false;

    *time_us = (*time_us - sampler_overhead_us(counting->lab->sampler)) * 1e6 /
               fmax(counting->out[OUT_CYCLES], 1);
    return true;
}

/* One group on each unit, so that each runs from the launch's start to its end. Where groups come
 * in batches or the units are not counted, only a single group is sure to. `targets` is the length
 * of the launch, in the sampler's targets. */
static bool add_clock(Lab *lab, const UnitCount *count, double targets, const char *name,
                      ProbeResult *result, Error *error)
{
    uint64_t groups = count->batch == 1 ? max_u64(min_u64(count->period, count->units), 1) : 1;
    WorkJob job = {.items = groups * count->group_size,
                   .group_size = count->group_size,
                   .rounds = (uint32_t)fmin(ceil(targets * count->rounds), WORK_MAX_ROUNDS)};

    Counting counting;
    Timing timing;
    if (!counting_prepare(&counting, lab, count->cycle_kernel, job, error) ||
        !sampler_measure(lab->sampler, try_clock, &counting, 1, STEADY, &timing, error))
        return error->unsupported;

    Estimate mhz = estimate_ratio(estimate_exact(1e6), timing.median_us);
    SERIES_ROW(probe_add_series(result, name), {"groups", (double)groups},
               ESTIMATE_CELLS("mhz", mhz));
    return true;
}

bool saturation_cycles(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error)
{
    const double longest = 16;

    if (!count->cycle_kernel)
        return true;

    Series *series = probe_add_series(result, "cycles");
    for (uint64_t size = 2 * count->step_items; size && size <= count->largest_group; size *= 2) {
        if (!add_cycles(lab, count, size, series, error))
            return false;
    }

    double targets =
        fmin(longest, sampler_limit_us(lab->sampler) / 4 / sampler_target_us(lab->sampler));
    return add_clock(lab, count, targets, "clock", result, error) &&
           add_clock(lab, count, fmin(targets / 4, 1), "clock_check", result, error);
}
