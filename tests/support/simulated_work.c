/* The shared work kernels and those of the unit count, on the simulated device. */
#include "tests/support/simulated.h"

#include <stdlib.h>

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
    {"work_local", .cost = {.latency = 1100, .instructions = 64, .shared = 1024}},
    {"count_cycles", .cost = {.latency = 270, .instructions = 259}, .dual_issued = true},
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

static double run_count_cycles(const SimulatedLaunch *launch)
{
    uint32_t *out = simulated_buffer(launch, 0);
    out[0] = (uint32_t)(launch->launch->args[1].as.u32 *
                        simulated_schedule(launch, round_cost(launch), NULL));
    out[1] += (uint32_t)launch->launch->global.size[0];
    return out[0];
}

const SimulatedKernel SIMULATED_WORK[] = {
    {"work_", run_work},
    {"batch_kernel", run_work},
    {"count_cycles", run_count_cycles},
    {0},
};
