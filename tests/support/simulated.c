#include "tests/support/simulated.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/backend_ops.h"
#include "core/integers.h"
#include "core/random.h"
#include "core/text.h"
#include "probes/probes.h"
#include "tests/support/testing.h"

enum {
    MAX_SCHEDULERS = 8
};

static const double LAUNCH_US = 5;
static const double HOST_US = 4;

typedef struct {
    const Simulation *simulation;
    Random random;
    double now_us;
} State;

/* For each round of a kernel: the instructions of an item, and the cycles of one that runs alone.
 */
typedef struct {
    const char *name;
    double instructions;
    double latency;
} Cost;

static const Cost COSTS[] = {
    {"work_fma", 256, 270},    {"work_fma2", 512, 520},    {"work_fma4", 1024, 1030},
    {"work_fma8", 2048, 2050}, {"work_fma16", 4096, 4100}, {"work_chain", 256, 1024},
    {"work_tanh", 160, 600},   {"count_cycles", 259, 270}, {"batch_kernel", 256, 1024},
};

typedef struct {
    double cycles; /* of the groups that have left */
    uint32_t groups;
    uint32_t next_scheduler;
    uint32_t subgroups[MAX_SCHEDULERS];
} Unit;

static void drain(const Simulation *simulation, const Cost *cost, Unit *unit)
{
    double cycles_per_instruction =
        (double)simulation->subgroup_size * simulation->schedulers / simulation->lanes;

    double busiest = unit->groups ? cost->latency : 0;
    for (size_t i = 0; i < simulation->schedulers; i++)
        busiest = fmax(busiest, unit->subgroups[i] * cost->instructions * cycles_per_instruction);
    *unit = (Unit){.cycles = unit->cycles + busiest};
}

static double cycles_per_round(const Simulation *simulation, const Cost *cost, const Launch *launch)
{
    Unit *units = alloc_array(simulation->units, sizeof *units);
    for (uint64_t group = 0; group < shape_groups(launch->global, launch->local); group++) {
        Unit *unit = &units[group % simulation->units];
        if (unit->groups == simulation->resident_groups)
            drain(simulation, cost, unit);

        unit->groups++;
        for (uint64_t item = 0; item < launch->local.size[0]; item += simulation->subgroup_size)
            unit->subgroups[unit->next_scheduler++ % simulation->schedulers]++;
    }

    double cycles = 0;
    for (size_t i = 0; i < simulation->units; i++) {
        drain(simulation, cost, &units[i]);
        cycles = fmax(cycles, units[i].cycles);
    }
    free(units);
    return cycles;
}

/* Writes what the kernel would, and returns its cycles. */
static double execute(const Simulation *simulation, const Launch *launch)
{
    const Cost *cost = launch->kernel->base.handle;
    uint32_t *out = launch->args[0].as.buffer->base.handle;
    double round_cycles = cycles_per_round(simulation, cost, launch);

    if (text_equal(cost->name, "count_cycles")) {
        out[0] = (uint32_t)(round_cycles * launch->args[1].as.u32);
        out[1] += (uint32_t)launch->global.size[0];
        return out[0];
    }

    uint32_t rounds = launch->args[2].as.u32;
    for (uint64_t id = 0; id < launch->args[1].as.u32; id += launch->args[3].as.u32 + 1)
        out[0] += rounds + 1;
    out[2] = (uint32_t)launch->local.size[0];
    return round_cycles * rounds;
}

static double disturb(State *state, double time_us)
{
    const Simulation *simulation = state->simulation;
    if (simulation->only_noise)
        return 50 + 400 * random_unit(&state->random);

    time_us += state->now_us < simulation->slow_start_ms * 1e3 ? 20 : 0;
    time_us *= 1 + simulation->noise * random_unit(&state->random);
    time_us *= 1 + simulation->drift_per_s * state->now_us / 1e6;
    time_us *= state->now_us < simulation->cold_ms * 1e3 ? 2 : 1;
    if (random_unit(&state->random) < simulation->outlier_share)
        time_us *= 1 + 2 * random_unit(&state->random);
    return time_us;
}

static bool run_timed(Queue *queue, const Launch *launch, double *device_us, Error *error)
{
    State *state = queue->base.device->handle;
    const Simulation *simulation = state->simulation;
    if (shape_items(launch->local) > simulation->max_group_size)
        return error_unsupported(error, "the group is too large");

    double time_us =
        disturb(state, LAUNCH_US + execute(simulation, launch) / simulation->clock_mhz);
    state->now_us += simulation->wait_us + HOST_US + time_us;

    const double reported[] = {[EVENTS_TRUE] = time_us,
                               [EVENTS_ZERO] = 0,
                               [EVENTS_SCALED] = time_us / 42,
                               [EVENTS_BACKWARDS] = -time_us};
    *device_us = reported[simulation->events];
    return true;
}

static bool run(Queue *queue, const Launch *launch, Error *error)
{
    double device_us = 0;
    return run_timed(queue, launch, &device_us, error);
}

#define UNUSED __attribute__((unused))

static bool open_device(Device *device, Error *error UNUSED)
{
    State *state = alloc_array(1, sizeof *state);
    state->simulation = device->info->handle;
    state->random.state = state->simulation->seed;
    device->handle = state;
    return true;
}

static void close_device(Device *device)
{
    free(device->handle);
}

static void release(Resource *resource)
{
    free(resource->handle);
}

static double host_clock_us(const Device *device)
{
    return ((const State *)device->handle)->now_us;
}

static bool build(Program *program UNUSED, const ProgramParams *params UNUSED, Error *error UNUSED)
{
    return true;
}

static bool create_kernel(Kernel *kernel, Program *program UNUSED, const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(COSTS); i++) {
        if (text_equal(COSTS[i].name, name)) {
            kernel->base.handle = memcpy(alloc_array(1, sizeof(Cost)), &COSTS[i], sizeof(Cost));
            return true;
        }
    }
    return error_set(error, "it is not simulated");
}

static bool succeed(Queue *queue UNUSED, Error *error UNUSED)
{
    return true;
}

static bool create_buffer(Buffer *buffer, Error *error UNUSED)
{
    buffer->base.handle = alloc_array(buffer->bytes, 1);
    return true;
}

static bool read_buffer(Queue *queue UNUSED, const Buffer *buffer, void *to, size_t bytes,
                        Error *error UNUSED)
{
    memcpy(to, buffer->base.handle, bytes);
    return true;
}

static bool clear_buffer(Queue *queue UNUSED, Buffer *buffer, Error *error UNUSED)
{
    memset(buffer->base.handle, 0, buffer->bytes);
    return true;
}

static const Backend SIMULATED = {
    .name = "simulated",
    .open = open_device,
    .close = close_device,
    .release = release,
    .host_clock_us = host_clock_us,
    .program_build = build,
    .kernel_create = create_kernel,
    .queue_create = succeed,
    .buffer_create = create_buffer,
    .buffer_read = read_buffer,
    .buffer_clear = clear_buffer,
    .launch = run,
    .finish = succeed,
    .run_timed = run_timed,
};

Simulation simulation_of(uint32_t units)
{
    return (Simulation){
        .units = units,
        .reported_units = units,
        .schedulers = 4,
        .subgroup_size = 32,
        .lanes = 128,
        .resident_groups = 16,
        .max_group_size = 1024,
        .clock_mhz = 1000,
        .cycle_counter = true,
        .seed = units,
        .noise = 0.002,
    };
}

void simulated_lab_open(SimulatedLab *simulated, Simulation simulation, Effort effort)
{
    *simulated = (SimulatedLab){.simulation = simulation, .options.effort = effort};
    simulated->info = (DeviceInfo){
        .backend = &SIMULATED,
        .type = DEVICE_GPU,
        .limits = {.compute_units = simulation.reported_units,
                   .max_group_size = simulation.max_group_size},
        .features = {.ptx = simulation.cycle_counter},
        .handle = &simulated->simulation,
    };

    Error error;
    simulated->lab = lab_open(&simulated->info, &simulated->options, &error);
    if (!simulated->lab)
        fail_msg("%s", error.message);
}

ProbeResult *simulated_probe(const char *name, Simulation simulation, Effort effort)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, effort);
    ProbeResult *result = probe_run(probe_find(PROBES, name), simulated.lab);
    lab_close(simulated.lab);
    return result;
}
