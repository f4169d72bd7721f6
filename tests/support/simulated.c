#include "tests/support/simulated_state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/probes.h"
#include "tests/support/testing.h"

static const uint32_t VENDOR_IDS[] = {[SIMULATED_NVIDIA] = 0x10de,
                                      [SIMULATED_AMD] = 0x1002,
                                      [SIMULATED_INTEL] = 0x8086,
                                      [SIMULATED_ARM] = 0x13b5};

static const double LAUNCH_US = 5;
static const double HOST_US = 4;

/* The handle of a kernel. */
typedef struct {
    const SimulatedKernel *player;
    char name[64];
    char options[256];
} KernelState;

/* The clock rises in three steps, and only while the device is at least half used. Once it is at
 * its highest, a chip that throttles loses a step in each such period, and regains one in others.
 */
static void govern_clock(State *state, const Launch *launch, double time_us)
{
    const double steps = 3;
    const double throttling_steps = 8;

    const Simulation *chip = state->simulation;
    double full_items = (double)chip->units * chip->schedulers * chip->subgroup_size;
    state->loaded_us += time_us * fmin((double)shape_items(launch->global) / full_items, 1);

    double period_us = state->now_us - state->period_start_us;
    if (period_us < chip->governor_ms * 1e3)
        return;

    bool loaded = state->loaded_us >= period_us / 2;
    if (state->throttles) {
        double step_mhz = (chip->clock_mhz - chip->throttled_mhz) / throttling_steps;
        state->clock_mhz =
            fmax(state->clock_mhz + (loaded ? -step_mhz : step_mhz), chip->throttled_mhz);
    } else if (loaded) {
        state->clock_mhz += (chip->clock_mhz - chip->idle_clock_mhz) / steps;
        state->throttles = chip->throttled_mhz > 0 && state->clock_mhz >= chip->clock_mhz;
    }
    state->clock_mhz = fmin(state->clock_mhz, chip->clock_mhz);
    state->period_start_us = state->now_us;
    state->loaded_us = 0;
}

static double on_timer_us(const Simulation *chip, double time_us)
{
    return chip->timer_us > 0 ? floor(time_us / chip->timer_us) * chip->timer_us : time_us;
}

uint64_t simulated_clock_ns(const SimulatedLaunch *launch, double cycles)
{
    double now_us = launch->start_us + cycles / launch->clock_mhz;
    return (uint64_t)(1e3 * on_timer_us(launch->simulation, now_us));
}

static uint32_t reported_group_size(const Simulation *chip)
{
    return chip->reported_group_size ? chip->reported_group_size : chip->max_group_size;
}

static bool check_limits(const Simulation *simulation, const Launch *launch, Error *error)
{
    if (shape_items(launch->local) > launch->kernel->limits.max_group_size)
        return error_unsupported(error, "the group is too large");

    for (const Arg *arg = launch->args; arg->kind != ARG_END; arg++) {
        if (arg->kind == ARG_LOCAL && arg->bytes > simulation->max_local_bytes)
            return error_unsupported(error, "there is not that much local memory");
    }
    return true;
}

double simulated_disturb(State *state, double time_us)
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
    if (!check_limits(simulation, launch, error))
        return false;

    const KernelState *kernel = launch->kernel->base.handle;
    double cycles =
        kernel->player->run(&(SimulatedLaunch){simulation, launch, kernel->name, kernel->options,
                                               &state->random, state->clock_mhz, state->now_us});
    double time_us = simulated_disturb(state, LAUNCH_US + cycles / state->clock_mhz);
    double event_us =
        on_timer_us(simulation, state->now_us + time_us) - on_timer_us(simulation, state->now_us);
    state->now_us += simulation->wait_us + HOST_US + time_us;
    govern_clock(state, launch, time_us);

    const double reported[] = {[EVENTS_TRUE] = event_us,
                               [EVENTS_ZERO] = 0,
                               [EVENTS_SCALED] = event_us / 42,
                               [EVENTS_BACKWARDS] = -event_us};
    *device_us = reported[simulation->events];
    return true;
}

static bool run(Queue *queue, const Launch *launch, Error *error)
{
    State *state = queue->base.device->handle;
    double started_us = state->now_us;
    double device_us = 0;
    bool ok = run_timed(queue, launch, &device_us, error);
    state->unfinished_kernel_us += state->now_us - started_us;
    return ok;
}

static bool open_device(Device *device, Error *error UNUSED)
{
    State *state = alloc_array(1, sizeof *state);
    state->simulation = device->info->handle;
    state->random.state = state->simulation->seed;
    state->clock_mhz = state->simulation->idle_clock_mhz > 0 ? state->simulation->idle_clock_mhz
                                                             : state->simulation->clock_mhz;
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

static const Simulation *simulation_behind(const Resource *resource)
{
    return resource->device->info->handle;
}

static bool has_builtins(const Simulation *simulation, const char *options)
{
    return (simulation->cycle_counter || !strstr(options, "-DCYCLES_")) &&
           (simulation->unit_ids != UNIT_IDS_NONE || !strstr(options, "-DUNIT_ID_"));
}

/* A program's handle is its options. */
static bool build(Program *program, const ProgramParams *params, Error *error)
{
    const Simulation *simulation = simulation_behind(&program->base);
    const char *options = params->opencl_options ? params->opencl_options : "";
    if (!has_builtins(simulation, options) ||
        (simulation->builds && !simulation->builds(simulation, params->source->name, options)))
        return error_set(error, "the compiler refuses %s", options);

    program->base.handle = text_format("%s", options);
    return true;
}

static const SimulatedKernel *find_player(const SimulatedKernel *kernels, const char *name)
{
    for (const SimulatedKernel *kernel = kernels; kernel && kernel->name; kernel++) {
        size_t length = strlen(kernel->name);
        if (strncmp(kernel->name, name, kernel->name[length - 1] == '_' ? length : length + 1) == 0)
            return kernel;
    }
    return NULL;
}

static bool create_kernel(Kernel *kernel, Program *program, const char *name, Error *error)
{
    const SimulatedKernel *player = find_player(simulation_behind(&program->base)->kernels, name);
    player = player ? player : find_player(SIMULATED_WORK, name);
    if (!player || (strncmp(name, "mad_", 4) == 0 &&
                    simulated_type_lanes(simulation_behind(&program->base), name) == 0))
        return error_set(error, "it is not simulated");

    KernelState *state = alloc_array(1, sizeof *state);
    state->player = player;
    snprintf(state->name, sizeof state->name, "%s", name);
    snprintf(state->options, sizeof state->options, "%s", (const char *)program->base.handle);
    kernel->base.handle = state;
    return true;
}

/* The kernels that are declared with LARGE_GROUPS (see backends/prelude.cl). */
static const SimulatedKernel LARGE_GROUP_KERNELS[] = {
    {.name = "work_"},  {.name = "count_cycles"},     {.name = "take_turns"},
    {.name = "hold_1"}, {.name = "record_placement"}, {.name = "start_groups"},
    {.name = "read_"},  {.name = "write_"},           {.name = "copy_"},
    {.name = "chase"},  {.name = "group_barriers"},   {0}};

uint32_t simulated_registers(const char *kernel)
{
    const char prefix[] = "hold_";

    bool holds = strncmp(kernel, prefix, strlen(prefix)) == 0;
    return FEW_REGISTERS + (holds ? (uint32_t)strtoul(kernel + strlen(prefix), NULL, 10) : 0);
}

static KernelLimits kernel_limits(const Kernel *kernel)
{
    const Simulation *simulation = simulation_behind(&kernel->base);
    const KernelState *state = kernel->base.handle;
    bool large = find_player(LARGE_GROUP_KERNELS, state->name) != NULL;
    return (KernelLimits){
        .max_group_size = large ? simulation->max_group_size : reported_group_size(simulation),
        .preferred_multiple = simulation->subgroup_size,
        .registers = simulation->reports_registers ? simulated_registers(state->name) : 0,
    };
}

static bool succeed(Queue *queue UNUSED, Error *error UNUSED)
{
    return true;
}

static bool create_buffer(Buffer *buffer, Error *error)
{
    uint64_t free_bytes = simulation_behind(&buffer->base)->free_bytes;
    if (free_bytes && buffer->bytes > free_bytes)
        return error_unsupported(error, "the device is out of memory");

    bool hollow = simulation_behind(&buffer->base)->hollow_buffers && buffer->bytes >= 1 << 20;
    buffer->base.handle = hollow ? NULL : alloc_array(buffer->bytes, 1);
    return true;
}

static bool write_buffer(Queue *queue UNUSED, Buffer *buffer, const void *from, size_t bytes,
                         Error *error UNUSED)
{
    memcpy(buffer->base.handle, from, bytes);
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

static bool finish(Queue *queue, Error *error UNUSED)
{
    State *state = queue->base.device->handle;
    state->now_us = fmax(state->now_us, fmax(state->engine_free_us[0], state->engine_free_us[1]));
    state->unfinished_kernel_us = 0;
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
    .buffer_write = write_buffer,
    .buffer_read = read_buffer,
    .buffer_clear = clear_buffer,
    .launch = run,
    .finish = finish,
    .pinned_create = simulated_pin,
    .upload = simulated_upload,
    .download = simulated_download,
    .run_timed = run_timed,
    .kernel_limits = kernel_limits,
};

void simulated_lab_open(SimulatedLab *simulated, Simulation simulation, Effort effort)
{
    *simulated = (SimulatedLab){.simulation = simulation, .options.effort = effort};
    simulated->info = (DeviceInfo){
        .backend = &SIMULATED,
        .type = DEVICE_GPU,
        .limits = {.compute_units = simulation.reported_units,
                   .max_group_size = reported_group_size(&simulation),
                   .max_local_size = {simulation.max_group_size, 1, 1},
                   .local_memory_bytes = simulation.max_local_bytes,
                   .global_memory_bytes = simulation.memory_bytes,
                   .max_buffer_bytes = simulation.memory_bytes,
                   .clock_mhz = (uint64_t)simulation.clock_mhz,
                   .vendor_id = VENDOR_IDS[simulation.vendor]},
        .features = {.ptx = simulation.vendor == SIMULATED_NVIDIA && simulation.cycle_counter,
                     .integrated = simulation.integrated,
                     .clusters = simulation.clusters},
        .handle = &simulated->simulation,
    };

    Error error;
    simulated->lab = lab_open(&simulated->info, &simulated->options, &error);
    if (!simulated->lab)
        fail_msg("%s", error.message);
}

ProbeResult *simulated_probe_with_units(const char *name, Simulation simulation)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, EFFORT_DEFAULT);
    simulated.lab->units_counted = true;
    simulated.lab->compute_units = simulation.units;
    ProbeResult *result = probe_run(probe_find(PROBES, name), simulated.lab);
    lab_close(simulated.lab);
    return result;
}

ProbeResult *simulated_probe(const char *name, Simulation simulation, Effort effort)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, effort);
    ProbeResult *result = probe_run(probe_find(PROBES, name), simulated.lab);
    lab_close(simulated.lab);
    return result;
}
