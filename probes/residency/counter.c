#include "probes/residency/counter.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/temp.h"

extern const ProgramSource residency_program;

enum {
    MAX_LIVE_VALUES = 128,
    STEPS_PER_ITERATION = 64,
    /* A lower bound, since on a busy device even a tiny launch meets the target time. */
    MIN_ITERATIONS = 48,
    /* The longest wait stays under the 65,535 iterations at which llvmpipe cuts loops short. */
    MAX_ITERATIONS = 60000 / MAX_WAIT_FACTOR,
    MODULUS = INT32_MAX,
    CHECKSUM_FACTOR = 31
};

typedef struct {
    uint32_t arrivals;
    uint32_t alive;
    uint32_t steps;
    uint32_t finished;
    uint32_t wrong;
} Counts;

typedef struct {
    uint32_t factor;
    uint32_t pairs[MAX_LIVE_VALUES][2]; /* for even and for odd items */
} Values;

typedef struct {
    const Counter *counter;
    Demand demand;
    Kernel *kernel;
} HoldKernel;

static uint32_t live_value(uint32_t index)
{
    return index + 1;
}

static bool hold_create(const Counter *counter, Demand demand, HoldKernel *hold, Error *error)
{
    const char *name = temp_format("hold_%" PRIu32, demand.live_values);
    *hold = (HoldKernel){counter, demand, kernel_create(counter->program, name, error)};
    return hold->kernel != NULL;
}

static Launch hold_launch(const HoldKernel *hold, uint64_t groups, uint32_t iterations)
{
    uint32_t checksum = 0;
    for (uint32_t i = 0; i < hold->demand.live_values; i++)
        checksum = (checksum + live_value(i)) * CHECKSUM_FACTOR;

    uint64_t words = max_u64(hold->demand.local_bytes / sizeof(uint32_t), 1);
    return (Launch){
        hold->kernel,
        shape_1d(groups * hold->demand.group_size),
        shape_1d(hold->demand.group_size),
        .args = {arg_buffer(hold->counter->counts), arg_uint(iterations), arg_uint(1),
                 arg_uint(MODULUS), arg_buffer(hold->counter->values), arg_uint(checksum),
                 arg_uint((uint32_t)words), arg_local(words * sizeof(uint32_t))},
    };
}

static bool run(const Counter *counter, const Launch *launch, uint32_t iterations,
                uint64_t expected, Counts *counts, Error *error)
{
    Queue *queue = counter->lab->queue;
    if (!buffer_clear(queue, counter->counts, error) || !queue_launch(queue, launch, error) ||
        !buffer_read(queue, counter->counts, counts, sizeof *counts, error))
        return false;

    return (counts->finished == expected && counts->wrong == 0 && counts->alive > 0 &&
            counts->alive <= expected && counts->steps == iterations * STEPS_PER_ITERATION) ||
           error_set(error, "the counting kernel gave a wrong result in groups of %" PRIu64,
                     launch->local.size[0]);
}

static bool count_alive(void *context, uint64_t groups, uint32_t wait_factor, uint64_t *alive,
                        Error *error)
{
    const HoldKernel *hold = context;
    uint32_t iterations = wait_factor * hold->counter->iterations;
    Launch launch = hold_launch(hold, groups, iterations);

    Counts counts = {0};
    bool ok = run(hold->counter, &launch, iterations, groups, &counts, error);
    *alive = counts.alive;
    return ok;
}

static bool time_wait(void *context, size_t iterations, double *time_us, Error *error)
{
    const HoldKernel *hold = context;
    const Lab *lab = hold->counter->lab;
    Launch launch = hold_launch(hold, 1, (uint32_t)iterations);
    return buffer_clear(lab->queue, hold->counter->counts, error) &&
           sampler_time_launch(lab->sampler, &launch, time_us, error);
}

/* The occupancy API's groups per unit; NaN if there is none. */
static double reported_per_unit(const HoldKernel *hold)
{
    Error refusal;
    Launch launch = hold_launch(hold, 1, 1);
    uint32_t per_unit = 0;
    return launch_occupancy(&launch, &per_unit, &refusal) ? (double)per_unit : (double)NAN;
}

bool counter_open(Counter *counter, Lab *lab, Error *error)
{
    Values values = {.factor = CHECKSUM_FACTOR};
    for (uint32_t i = 0; i < MAX_LIVE_VALUES; i++)
        values.pairs[i][0] = values.pairs[i][1] = live_value(i);

    *counter = (Counter){.lab = lab};
    ProgramParams params = {.source = &residency_program,
                            .opencl_options = lab->options->few_kernels ? "-DFEW_KERNELS" : NULL};
    counter->program = program_build(lab->device, &params, error);
    counter->counts = counter->program ? buffer_create(lab->device, sizeof(Counts), error) : NULL;
    counter->values = counter->counts ? buffer_create(lab->device, sizeof values, error) : NULL;

    HoldKernel hold;
    uint32_t iterations = 0;
    bool ok = counter->values &&
              buffer_write(lab->queue, counter->values, &values, sizeof values, error) &&
              work_largest_group(lab->work, WORK_CHAIN, &counter->largest_group, error) &&
              hold_create(counter, (Demand){.group_size = 1, .live_values = 1}, &hold, error) &&
              sampler_calibrate(lab->sampler, time_wait, &hold, sampler_target_us(lab->sampler),
                                MAX_ITERATIONS, &iterations, error);
    counter->iterations = (uint32_t)max_u64(iterations, MIN_ITERATIONS);
    counter->has_occupancy_api = ok && !isnan(reported_per_unit(&hold));
    return ok;
}

bool counter_residents(const Counter *counter, Demand demand, uint64_t expected,
                       Residents *residents, Error *error)
{
    HoldKernel hold;
    if (!hold_create(counter, demand, &hold, error) ||
        !resident_count_find(count_alive, &hold, expected, &residents->count, error))
        return false;

    residents->registers = count_or_nan(hold.kernel->limits.registers);
    residents->reported_per_unit = reported_per_unit(&hold);
    resource_release(&hold.kernel->base);
    return true;
}

bool counter_lockstep_items(const Counter *counter, uint64_t group_size, uint64_t *items,
                            Error *error)
{
    Kernel *kernel = kernel_create(counter->program, "lockstep", error);
    Launch launch = {kernel, shape_1d(group_size), shape_1d(group_size),
                     .args = {arg_buffer(counter->counts), arg_uint(counter->iterations),
                              arg_uint(1), arg_uint(MODULUS)}};
    Counts counts;
    if (!kernel || !run(counter, &launch, counter->iterations, group_size, &counts, error))
        return false;

    *items = counts.alive;
    resource_release(&kernel->base);
    return true;
}
