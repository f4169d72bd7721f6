/* The shared work kernels and those of the unit count, on the simulated device. */
#include "tests/support/simulated.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "tests/support/testing.h"

/* For each round. */
static const struct {
    const char *kernel;
    SimulatedCost cost;
    bool dual_issued;
} COSTS[] = {
    {"work_fma", .cost = {.latency = 270, .instructions = 256}},
    {"work_fma2", .cost = {.latency = 520, .instructions = 512}},
    {"work_fma4", .cost = {.latency = 1030, .instructions = 1024}},
    {"work_fma8", .cost = {.latency = 2050, .instructions = 2048}},
    {"work_fma16", .cost = {.latency = 4100, .instructions = 4096}},
    {"work_fmac", .cost = {.latency = 270, .instructions = 256}, .dual_issued = true},
    {"work_chain", .cost = {.latency = 1024, .instructions = 256}},
    {"work_tanh", .cost = {.latency = 600, .instructions = 160}},
    {"work_local", .cost = {.latency = 2048, .instructions = 64, .shared = 1024}},
    {"count_cycles", .cost = {.latency = 270, .instructions = 259}, .dual_issued = true},
    {"take_turns", .cost = {.latency = 270, .instructions = 259}, .dual_issued = true},
    {"batch_kernel", .cost = {.latency = 1024, .instructions = 256}},
};

static SimulatedCost round_cost(const SimulatedLaunch *launch)
{
    size_t i = 0;
    while (i < COUNT_OF(COSTS) && !text_equal(COSTS[i].kernel, launch->kernel))
        i++;
    assert_in_range(i, 0, COUNT_OF(COSTS) - 1);

    SimulatedCost cost = COSTS[i].cost;
    if (launch->simulation->dual_issue && !COSTS[i].dual_issued)
        cost.instructions *= 2;
    return cost;
}

static double run_work(const SimulatedLaunch *launch)
{
    const Arg *args = launch->launch->args;
    uint32_t *checksums = simulated_buffer(launch, 0);
    uint32_t rounds = args[2].as.u32;

    for (uint64_t id = 0; id < args[1].as.u32; id += args[3].as.u32 + 1)
        checksums[0] += rounds + 1;
    checksums[2] = (uint32_t)launch->launch->local.size[0];
    return rounds * simulated_schedule(launch, round_cost(launch), NULL);
}

/* What a kernel gets when it subtracts two readings of the counter in 32 bits. */
static uint32_t counted_cycles(const SimulatedLaunch *launch, double start, double end)
{
    uint32_t bits = launch->simulation->cycle_counter_bits;
    uint64_t mask = bits ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    uint64_t before = (uint64_t)(launch->start_us * launch->clock_mhz);
    return (uint32_t)(((before + (uint64_t)end) & mask) - ((before + (uint64_t)start) & mask));
}

static double run_count_cycles(const SimulatedLaunch *launch)
{
    uint32_t *out = simulated_buffer(launch, 0);
    uint32_t rounds = launch->launch->args[1].as.u32;
    uint64_t count = shape_groups(launch->launch->global, launch->launch->local);
    SimulatedGroup *groups = alloc_array(count, sizeof *groups);
    double cycles = rounds * simulated_schedule(launch, round_cost(launch), groups);

    for (size_t i = 0; i < count; i++) {
        uint32_t counted = counted_cycles(launch, rounds * groups[i].start, rounds * groups[i].end);
        out[0] = (uint32_t)max_u64(out[0], counted);
        out[2]++;
        out[3 + i] = simulated_unit_id(launch, groups[i].unit);
    }
    free(groups);
    return cycles;
}

/* With a counter each, the groups do equal shares. With one counter, every unit that holds a group
 * works until the turns run out, and the last turn ends a little later on some. */
static double run_take_turns(const SimulatedLaunch *launch)
{
    const Arg *args = launch->launch->args;
    bool shared = args[1].as.u32 == 0;
    uint64_t count = shape_groups(launch->launch->global, launch->launch->local);
    uint64_t turns = args[2].as.u32 * (shared ? 1 : count);
    *(uint32_t *)simulated_buffer(launch, 0) += (uint32_t)turns;

    SimulatedGroup *groups = alloc_array(count, sizeof *groups);
    double round_cycles = simulated_schedule(launch, round_cost(launch), groups);
    double turns_per_cycle = 0;
    for (size_t i = 0; i < count && groups[i].start == 0; i++)
        turns_per_cycle += 1 / groups[i].end;

    double cycles = shared ? (double)turns / turns_per_cycle + groups[0].end / 2
                           : args[2].as.u32 * round_cycles;
    free(groups);
    return args[3].as.u32 * cycles;
}

static double run_find_vendors(const SimulatedLaunch *launch)
{
    static const uint32_t BITS[] = {
        [SIMULATED_AMD] = 1, [SIMULATED_INTEL] = 2, [SIMULATED_ARM] = 4};
    *(uint32_t *)simulated_buffer(launch, 0) = BITS[launch->simulation->vendor];
    return 0;
}

double simulated_loop(const SimulatedLaunch *launch, SimulatedCost round)
{
    const double set_up_cycles = 3000;

    uint32_t rounds = launch->launch->args[1].as.u32;
    uint32_t *tally = simulated_buffer(launch, 0);
    tally[0] +=
        (uint32_t)shape_groups(launch->launch->global, launch->launch->local) * (rounds + 1);
    return set_up_cycles + rounds * simulated_schedule(launch, round, NULL);
}

uint32_t simulated_type_lanes(const Simulation *chip, const char *kernel)
{
    return strstr(kernel, "fp64")   ? chip->fp64_lanes
           : strstr(kernel, "fp16") ? chip->fp16_lanes
                                    : chip->int32_lanes;
}

/* The name ends in the width of its vectors. A round has 33 steps in each of 8 chains. */
static double run_mad(const SimulatedLaunch *launch)
{
    const Simulation *chip = launch->simulation;
    double mads = 33 * 8 * strtod(strrchr(launch->kernel, '_') + 1, NULL);
    double slowdown = (double)chip->lanes / simulated_type_lanes(chip, launch->kernel);
    return simulated_loop(launch, (SimulatedCost){.latency = 300, .instructions = mads * slowdown});
}

const SimulatedKernel SIMULATED_WORK[] = {
    {"work_", run_work},
    {"mad_", run_mad},
    {"batch_kernel", run_work},
    {"count_cycles", run_count_cycles},
    {"take_turns", run_take_turns},
    {"find_vendors", run_find_vendors},
    {0},
};
