#include "tests/support/simulated_groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "probes/placement/recorder.h"
#include "tests/support/testing.h"

/* In cycles. */
static const double GROUP_START = 12;
static const double DIVISION = 30;
static const double FMA = 4;
static const double MEMORY_ACCESS = 500;

static uint32_t argument(const SimulatedLaunch *launch, size_t index)
{
    return launch->launch->args[index].as.u32;
}

static uint32_t groups_of(const SimulatedLaunch *launch)
{
    return (uint32_t)shape_groups(launch->launch->global, launch->launch->local);
}

/* The groups that have started by the time that the first has waited this long. */
static uint32_t started_together(const SimulatedLaunch *launch, uint32_t registers, double wait)
{
    const Simulation *chip = launch->simulation;
    uint32_t units =
        chip->units - (chip->units > 1 && random_unit(launch->random) < chip->outlier_share);
    double room = (double)units * simulated_resident_groups(launch, registers);
    double start = GROUP_START * (1 + chip->noise * random_unit(launch->random));
    return (uint32_t)fmin(fmin(groups_of(launch), room), 1 + wait / start);
}

/* The words of `counts` are as in probes/residency/kernel.cl. */
static double run_hold(const SimulatedLaunch *launch)
{
    uint32_t *counts = simulated_buffer(launch, 0);
    uint32_t steps = 64 * argument(launch, 1);

    counts[1] = started_together(launch, simulated_registers(launch->kernel), steps * DIVISION);
    counts[2] = steps;
    counts[3] = groups_of(launch);
    return steps * DIVISION + groups_of(launch) * GROUP_START;
}

static double run_lockstep(const SimulatedLaunch *launch)
{
    uint32_t *counts = simulated_buffer(launch, 0);
    uint32_t items = (uint32_t)shape_items(launch->launch->local);

    counts[1] = (items - 1) % launch->simulation->subgroup_size + 1;
    counts[2] = 64 * argument(launch, 1);
    counts[3] = items;
    return counts[2] * DIVISION;
}

static uint32_t intel_unit_id(const SimulatedLaunch *launch, IntelGeneration generation,
                              uint32_t unit)
{
    uint32_t anything = (uint32_t)random_between(launch->random, 0, 7);
    const uint32_t ids[][3] = {[INTEL_GEN9] = {unit / 3, anything, unit % 3},
                               [INTEL_GEN11] = {0, unit / 2, unit % 2},
                               [INTEL_XE] = {unit / 4, unit % 4, anything % 2}};
    const uint32_t *id = ids[generation];

    if (strstr(launch->options, "INTEL_BOTH"))
        return id[0] << 4 | id[1] << 1 | id[2];
    return id[0] << 4 | id[strstr(launch->options, "INTEL_DUAL") ? 1 : 2];
}

static uint32_t read_unit_id(const SimulatedLaunch *launch, uint32_t unit)
{
    const IntelGeneration *generation = launch->simulation->context;
    return generation ? intel_unit_id(launch, *generation, unit) : simulated_unit_id(launch, unit);
}

/* All groups take as long, so they end in the order of their starts. */
static double run_placement(const SimulatedLaunch *launch)
{
    Log *log = simulated_buffer(launch, 0);
    uint32_t count = groups_of(launch);
    uint32_t rounds = argument(launch, 1);

    SimulatedGroup *groups = alloc_array(count, sizeof *groups);
    SimulatedCost cost = {.latency = MEMORY_ACCESS + 256 * FMA * rounds,
                          .registers = FEW_REGISTERS};
    double cycles = simulated_schedule(launch, cost, groups);

    for (uint32_t started = 0, ended = 0; ended < count; log->tickets++) {
        if (started == count || groups[ended].end <= groups[started].start) {
            log->records[ended++].end_ticket = log->tickets;
            continue;
        }

        const SimulatedGroup *group = &groups[started];
        log->records[started++] = (GroupRecord){
            .unit = read_unit_id(launch, group->unit),
            .end_unit = read_unit_id(launch, group->unit),
            .start_ticket = log->tickets,
            .start_ticks = (uint32_t)simulated_clock_ns(launch, group->start),
            .end_ticks = (uint32_t)simulated_clock_ns(launch, group->end),
            .rounds_done = rounds,
        };
    }

    free(groups);
    return cycles;
}

/* As in probes/barrier/kernel.cl. */
enum {
    COUNTER,
    ARRIVED = 32,
    FINISHED,
    CELLS = 64,
    CELL_WORDS = 16
};

static void update_cell(uint32_t *cells, uint32_t groups, uint32_t own, uint32_t step)
{
    size_t at = (size_t)own * CELL_WORDS;
    size_t next = own + 1 < groups ? at + CELL_WORDS : 0;
    cells[at + (step + 1) % 2] = 69069 * cells[at + step % 2] + 2 * cells[next + step % 2] + step;
}

static double run_ring(const SimulatedLaunch *launch)
{
    uint32_t *state = simulated_buffer(launch, 0);
    uint32_t groups = groups_of(launch);
    uint32_t first = argument(launch, 1);
    uint32_t steps = argument(launch, 2);
    uint32_t participants = argument(launch, 3);
    double wait = argument(launch, 4) * MEMORY_ACCESS;

    uint32_t arrived = started_together(launch, FEW_REGISTERS, wait);
    if (launch->launch->cooperative && steps > 0) {
        /* Nothing would end the wait at the grid's own barrier. */
        assert_true(participants <=
                    launch->simulation->units * simulated_resident_groups(launch, FEW_REGISTERS));
        arrived = groups;
    }

    bool gives_up = arrived < participants;
    if (gives_up) {
        state[COUNTER] = UINT32_C(1) << 31;
        state[ARRIVED] = arrived;
    }

    /* Without a barrier that holds, the first group runs ahead of the rest. */
    bool in_step = steps == 1 || (participants > 0 && !gives_up);
    for (uint32_t step = first; step < first + steps; step++) {
        for (uint32_t own = 0; own < (in_step ? groups : 1); own++)
            update_cell(state + CELLS, groups, own, step);
    }
    state[FINISHED] += groups * steps;

    double step = MEMORY_ACCESS + (participants > 0 ? 4 * MEMORY_ACCESS + 2 * groups : 0);
    return groups * GROUP_START + steps * step + (gives_up ? wait : 0);
}

const SimulatedKernel SIMULATED_GROUP_KERNELS[] = {
    {"hold_", run_hold},
    {"lockstep", run_lockstep},
    {"record_placement", run_placement},
    {"update_ring", run_ring},
    {"update_ring_cooperative", run_ring},
    {0},
};
