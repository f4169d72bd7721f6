/* Time one step after another of what the items of a group do together: loads from local memory on
 * a full device and in a dependent chain, barriers, atomics, and the same across a cluster. */
#include "probes/group/group.h"

#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/builtins.h"
#include "harness/timing/loop.h"
#include "harness/timing/variants.h"
#include "probes/saturation/saturation.h"

extern const ProgramSource group_program;

/* As in kernel.cl. */
enum {
    LOADS_PER_ROUND = 32,
    LOCAL_ATOMICS_PER_ROUND = 4,
    GPU_BARRIERS_PER_ROUND = 33,
    CPU_BARRIERS_PER_ROUND = 2,
    LARGEST_GROUP_SIZE = 1024
};

enum {
    CHAIN_STEP = 7, /* in links; any that is no multiple of their number will do */
    SMALLEST_BARRIER_ITEMS = 32,
    LARGEST_CLUSTER_GROUPS = 8 /* that every device with clusters allows */
};

static const double NS_PER_US = 1e3;

/* A power of two maps neighbours to the same banks, and one word more spreads them again. */
static const uint32_t STRIDES[] = {1, 2, 4, 8, 9, 16, 17, 32, 33, 64, 65, 128};

typedef struct {
    Lab *lab;
    LoopTimer timer;
    bool on_cpu;
} Experiment;

/* Each part times one kernel, and fills one series. */
typedef bool (*MeasurePart)(Experiment *experiment, Kernel *kernel, Series *series, Error *error);

/* How many times a microsecond the device does what each item does `per_round` times. */
static bool time_rate(Experiment *experiment, Launch launch, LoopMethod method, double per_round,
                      Estimate *per_us, Error *error)
{
    Estimate round_us;
    if (!loop_time(&experiment->timer, launch, method, &round_us, error))
        return false;

    double in_all = per_round * (double)shape_items(launch.global);
    *per_us = estimate_ratio(estimate_exact(in_all), round_us);
    return true;
}

/* Adds the time of one of a round's steps, after `what` in the series' first column. */
static bool add_time(Experiment *experiment, Launch launch, double steps_per_round, double what,
                     Series *series, Error *error)
{
    Estimate round_us;
    if (!loop_time(&experiment->timer, launch, LOOP_STEP, &round_us, error))
        return false;

    Estimate time_ns = estimate_scaled(round_us, NS_PER_US / steps_per_round);
    SERIES_ROW(series, {series->columns[0], what}, ESTIMATE_CELLS("time_ns", time_ns));
    return true;
}

/* ---- Local memory ---- */

static bool add_read_rate(Experiment *experiment, Launch launch, LoopMethod method,
                          double load_bytes, double what, Series *series, Error *error)
{
    Estimate gbps;
    if (!time_rate(experiment, launch, method, LOADS_PER_ROUND * load_bytes / NS_PER_US, &gbps,
                   error))
        return false;

    SERIES_ROW(series, {series->columns[0], what}, ESTIMATE_CELLS("gbps", gbps));
    return true;
}

static bool measure_vectors(Experiment *experiment, Kernel *kernel, Series *series, Error *error)
{
    const double load_bytes = sizeof(uint32_t[4]);

    Launch launch = loop_filling_launch(experiment->lab, kernel);
    launch.args[LOOP_FIRST_ARG] = arg_uint(0);
    return add_read_rate(experiment, launch, LOOP_PEAK, load_bytes, load_bytes, series, error);
}

static bool measure_strides(Experiment *experiment, Kernel *kernel, Series *series, Error *error)
{
    if (experiment->on_cpu)
        return error_unsupported(error, "a CPU keeps local memory in its ordinary caches");

    Launch launch = loop_filling_launch(experiment->lab, kernel);
    for (size_t i = 0; i < COUNT_OF(STRIDES); i++) {
        launch.args[LOOP_FIRST_ARG] = arg_uint(STRIDES[i]);
        launch.args[LOOP_FIRST_ARG + 1] = arg_uint(0);
        if (!add_read_rate(experiment, launch, STRIDES[i] == 1 ? LOOP_PEAK : LOOP_STEP,
                           sizeof(uint32_t), STRIDES[i], series, error))
            return false;
    }
    return true;
}

static bool measure_latency(Experiment *experiment, Kernel *kernel, Series *series, Error *error)
{
    Launch launch = {kernel, shape_1d(1), shape_1d(1),
                     .args = {[LOOP_FIRST_ARG] = arg_uint(CHAIN_STEP)}};
    return add_time(experiment, launch, LOADS_PER_ROUND, 1, series, error);
}

/* ---- Barriers ---- */

static bool measure_barriers(Experiment *experiment, Kernel *kernel, Series *series, Error *error)
{
    uint64_t largest =
        min_u64(lab_reported_group_size(experiment->lab, kernel), LARGEST_GROUP_SIZE);
    double per_round = experiment->on_cpu ? CPU_BARRIERS_PER_ROUND : GPU_BARRIERS_PER_ROUND;

    for (uint64_t size = SMALLEST_BARRIER_ITEMS; size <= largest; size *= 2) {
        Launch launch = {kernel, shape_1d(size), shape_1d(size),
                         .args = {[LOOP_FIRST_ARG] = arg_uint(UINT32_MAX)}};
        if (!add_time(experiment, launch, per_round, (double)size, series, error))
            return false;
    }
    return true;
}

/* ---- Atomics ---- */

static bool add_atomics(Experiment *experiment, Launch launch, uint32_t spread, double per_round,
                        Series *series, Error *error)
{
    Estimate per_us;
    launch.args[LOOP_FIRST_ARG] = arg_uint(spread);
    if (!time_rate(experiment, launch, LOOP_STEP, per_round, &per_us, error))
        return false;

    SERIES_ROW(series, {"spread", spread}, {"items", (double)shape_items(launch.global)},
               ESTIMATE_CELLS("per_us", per_us));
    return true;
}

static bool measure_local_atomics(Experiment *experiment, Kernel *kernel, Series *series,
                                  Error *error)
{
    Launch launch = loop_filling_launch(experiment->lab, kernel);
    return add_atomics(experiment, launch, 0, LOCAL_ATOMICS_PER_ROUND, series, error) &&
           add_atomics(experiment, launch, 1, LOCAL_ATOMICS_PER_ROUND, series, error);
}

/* In every round, each item has added its local id and 1 more. */
static bool check_counters(const Experiment *experiment, const Launch *launch, uint32_t spread,
                           const Buffer *counters, Error *error)
{
    uint32_t *counts = temp_array(counters->bytes, 1);
    if (!buffer_read(experiment->lab->queue, counters, counts, counters->bytes, error))
        return false;

    uint64_t size = launch->local.size[0];
    for (uint64_t item = 0; item < launch->global.size[0]; item++)
        counts[item * spread] -=
            (uint32_t)(((item & (size - 1)) + 1) * experiment->timer.rounds_run);

    for (size_t i = 0; i < counters->bytes / sizeof *counts; i++) {
        if (counts[i] != 0)
            return error_set(error, "atomic additions to global memory gave a wrong sum");
    }
    return true;
}

static bool measure_global_atomics(Experiment *experiment, Kernel *kernel, Series *series,
                                   Error *error)
{
    /* On one address, a single round of a full device would take far longer than a launch should.
     */
    static const uint64_t GROUPS_PER_UNIT[] = {1, 8};

    Lab *lab = experiment->lab;
    for (uint32_t spread = 0; spread <= 1; spread++) {
        Launch launch = loop_filling_launch(lab, kernel);
        uint64_t items = lab_units_to_fill(lab) * GROUPS_PER_UNIT[spread] * launch.local.size[0];
        Buffer *counters =
            buffer_create(lab->device, (spread ? items : 1) * sizeof(uint32_t), error);
        launch.global = shape_1d(items);
        launch.args[LOOP_FIRST_ARG + 1] = arg_buffer(counters);

        if (!counters || !buffer_clear(lab->queue, counters, error) ||
            !add_atomics(experiment, launch, spread, 1, series, error) ||
            !check_counters(experiment, &launch, spread, counters, error))
            return false;
    }
    return true;
}

/* ---- Clusters ---- */

/* With all the local memory that it may have, each group gets a compute unit to itself. */
static Arg whole_unit(const Experiment *experiment)
{
    return arg_local(experiment->lab->info->limits.local_memory_bytes);
}

static bool measure_cluster_barriers(Experiment *experiment, Kernel *kernel, Series *series,
                                     Error *error)
{
    for (uint64_t groups = USUAL_CLUSTER_GROUPS; groups <= LARGEST_CLUSTER_GROUPS; groups *= 2) {
        Launch launch = {kernel, shape_1d(groups * USUAL_BARRIER_ITEMS),
                         shape_1d(USUAL_BARRIER_ITEMS), .cluster = shape_1d(groups),
                         .args = {[LOOP_FIRST_ARG] = whole_unit(experiment)}};
        if (!add_time(experiment, launch, GPU_BARRIERS_PER_ROUND, (double)groups, series, error))
            return false;
    }
    return true;
}

static bool measure_remote_latency(Experiment *experiment, Kernel *kernel, Series *series,
                                   Error *error)
{
    Launch launch = {kernel, shape_1d(2), shape_1d(1), .cluster = shape_1d(2),
                     .args = {[LOOP_FIRST_ARG] = arg_uint(CHAIN_STEP), whole_unit(experiment)}};
    return add_time(experiment, launch, LOADS_PER_ROUND, 2, series, error);
}

/* ---- The whole ---- */

/* A series has the name of its kernel. */
typedef struct {
    const char *name;
    MeasurePart measure;
    bool needs_clusters;
} Part;

static const Part PARTS[] = {
    {"local_vectors", .measure = measure_vectors},
    {"local_words", .measure = measure_strides},
    {"local_chase", .measure = measure_latency},
    {"group_barriers", .measure = measure_barriers},
    {"local_atomics", .measure = measure_local_atomics},
    {"global_atomics", .measure = measure_global_atomics},
    {"cluster_barriers", measure_cluster_barriers, .needs_clusters = true},
    {"remote_chase", measure_remote_latency, .needs_clusters = true},
};

static bool measure_part(Experiment *experiment, Program *program, Part part, ProbeResult *result,
                         Error *error)
{
    if (part.needs_clusters && !experiment->lab->info->features.clusters)
        return error_unsupported(error, "the device has no clusters");

    /* A build for older chips runs on this one too, but lacks the kernels for clusters. */
    Kernel *kernel = kernel_create(program, part.name, error);
    if (!kernel && part.needs_clusters)
        return error_unsupported(error, "this build has no code for the device's clusters");
    return kernel && part.measure(experiment, kernel, probe_add_series(result, part.name), error);
}

bool group_measure(Lab *lab, ProbeResult *result, Error *error)
{
    uint64_t units = 0;
    if (!saturation_units(lab, &units, error))
        return false;

    Experiment experiment = {.lab = lab, .on_cpu = lab->info->type == DEVICE_CPU};
    bool has_ptx = false;
    Program *program = builtins_build_ptx_or_cpu(lab, &group_program, &has_ptx, error);
    if (!program || !loop_timer_open(&experiment.timer, lab, error))
        return false;

    /* The parts after one that fails still leave their series. */
    bool ok = true;
    for (const Part *part = PARTS; part < PARTS + COUNT_OF(PARTS); part++) {
        Error fault;
        if (!measure_part(&experiment, program, *part, result, &fault) &&
            !variant_skip(result, part->name, &fault) && ok)
            ok = error_set(error, "kernel %s: %s", part->name, fault.message);
    }
    return ok;
}
