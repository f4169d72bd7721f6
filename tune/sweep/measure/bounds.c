#include "tune/sweep/measure/bounds.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "probes/memory/peak.h"

static const Sampling BRIEF = {.budget_ms = 4};

/* Every NVIDIA unit since 2012 has 64 Ki registers, in four parts, and gives each warp a multiple
 * of 256. Its OpenCL driver has no occupancy API to say so. */
static double nvidia_groups_by_registers(uint64_t registers, uint64_t group_size)
{
    const uint64_t parts = 4;
    const uint64_t part_registers = 16384;
    const uint64_t grain = 256;
    const uint64_t warp_size = 32;

    uint64_t warps = parts * (part_registers / round_up(registers * warp_size, grain));
    uint64_t groups = warps / divide_up(group_size, warp_size);
    return (double)groups;
}

double bounds_groups_per_unit(const Launch *launch)
{
    Error none;
    uint32_t per_unit = 0;
    return launch_occupancy(launch, &per_unit, &none) ? per_unit : (double)NAN;
}

static bool count_light_groups(const Counter *counter, uint64_t group_size, uint64_t local_bytes,
                               double *groups, Error *error)
{
    Demand demand = {group_size, round_up(local_bytes, sizeof(uint32_t)), 1};
    Residents found = {0};
    bool ok = counter_residents(counter, demand, 0, &found, error);
    double alive = (double)found.count.most_alive;

    /* Other processes can keep a thread off its CPU in every launch, and so lower the count. */
    const Lab *lab = counter->lab;
    bool plausible = lab->info->type != DEVICE_CPU || alive == (double)lab->compute_units ||
                     alive == cpu_load_since(cpu_load_start()).allowed_cpus;
    *groups = ok && found.count.confirmed && plausible ? alive : (double)NAN;
    return ok || error->unsupported;
}

/* A user's kernel cannot count its own groups. A light kernel of the same group size and local
 * memory does, and the user's registers may then lower that count. */
static bool count_resident(const Counter *counter, const Launch *launch, uint64_t units,
                           LaunchBounds *bounds, Error *error)
{
    const uint64_t light_group_size = 256;

    const DeviceInfo *info = counter->lab->info;
    uint64_t group_size = shape_items(launch->local);
    if (!count_light_groups(counter, group_size, launch_local_bytes(launch), &bounds->groups,
                            error))
        return false;

    /* A CPU runs one group on each unit, whatever its size. */
    bounds->with_registers = info->type == DEVICE_CPU;
    if (bounds->with_registers)
        return true;

    double per_unit = bounds_groups_per_unit(launch);
    if (isnan(per_unit) && info->features.ptx && launch->kernel->limits.registers)
        per_unit = nvidia_groups_by_registers(launch->kernel->limits.registers, group_size);

    double most_groups = per_unit * (double)(units ? units : info->limits.compute_units);

    /* A cluster must fit in one part of the chip, so some units may be left over. */
    Error untold;
    uint32_t clusters = 0;
    if (launch->cluster.dims) {
        most_groups = launch_resident_clusters(launch, &clusters, &untold)
                          ? (double)(clusters * shape_items(launch->cluster))
                          : (double)NAN;
        bounds->groups -= fmod(bounds->groups, (double)shape_items(launch->cluster));
    }
    bounds->with_registers = most_groups > 0;
    if (bounds->with_registers && most_groups < bounds->groups)
        bounds->groups = most_groups;

    double light_groups = 0;
    bool ok = count_light_groups(counter, light_group_size, 0, &light_groups, error);
    bounds->most_items = light_groups * (double)light_group_size;
    return ok;
}

static bool time_dispatch(const WordKernels *kernels, const Launch *launch, double *time_us,
                          Error *error)
{
    Sampler *sampler = kernels->lab->sampler;
    Launch empty = {kernels->kernels[KERNEL_DO_NOTHING],
                    launch->global,
                    launch->local,
                    .args = {arg_buffer(kernels->tallies), arg_uint(0)},
                    .cluster = launch->cluster,
                    .non_uniform = launch->non_uniform};
    double first_us = 0;
    Timing timing;
    if (!sampler_time_launch(sampler, &empty, &first_us, error))
        return error->unsupported;

    /* So long a launch is exact enough, and costly to repeat. */
    bool is_long = first_us > sampler_limit_us(sampler);
    bool ok = is_long ? sampler_time_launch(sampler, &empty, time_us, error)
                      : sampler_measure_launches(sampler, &empty, 1, BRIEF, &timing, error);
    if (ok && !is_long)
        *time_us = timing.median_us.value;
    return ok;
}

bool bounds_measure(Counter *counter, const WordKernels *kernels, const Launch *launch,
                    uint64_t units, LaunchBounds *bounds, Error *error)
{
    *bounds = (LaunchBounds){(double)NAN, false, (double)NAN, (double)NAN};
    return time_dispatch(kernels, launch, &bounds->dispatch_us, error) &&
           (counter->lab || counter_open(counter, kernels->lab, error)) &&
           count_resident(counter, launch, units, bounds, error);
}

/* The best of scalars and of the widest vectors, in so many groups that the last wave is lost. */
static bool measure_gflops(Lab *lab, double *gflops, Error *error)
{
    static const struct {
        WorkKind kind;
        double lanes;
    } KINDS[] = {{WORK_FMA, 1}, {WORK_FMA16, 16}};
    const uint64_t group_size = 256;
    const uint64_t groups_per_unit = 32;
    const double flops_per_fma = 2;

    uint64_t units = lab_units_to_fill(lab);
    size_t kinds = lab->options->few_kernels ? 1 : COUNT_OF(KINDS);
    *gflops = 0;
    for (size_t i = 0; i < kinds; i++) {
        WorkJob job = {.kind = KINDS[i].kind};
        Timing timing;
        if (!work_largest_group(lab->work, job.kind, &job.group_size, error))
            return false;

        job.group_size = min_u64(job.group_size, group_size);
        job.items = units * groups_per_unit * job.group_size;
        if (!work_calibrate(lab->work, &job, sampler_limit_us(lab->sampler) / 16, error) ||
            !work_measure(lab->work, &job, 1, BRIEF, &timing, error))
            return false;

        double fmas = (double)job.items * KINDS[i].lanes * job.rounds * WORK_FMAS_PER_ROUND;
        *gflops = fmax(*gflops, flops_per_fma * fmas / timing.median_us.value / 1e3);
    }
    return true;
}

bool bounds_measure_peaks(Lab *lab, const SweepJob *job, cJSON *parameters, Error *error)
{
    double gflops = (double)NAN;
    double gb_per_s = (double)NAN;
    if (job->flops && !measure_gflops(lab, &gflops, error))
        return false;
    if (job->bytes && !memory_peak_bandwidth(lab, &gb_per_s, error) && !error->unsupported)
        return false;

    json_set_number(parameters, "peak_gflops", stored_number(gflops));
    json_set_number(parameters, "peak_gb_per_s", stored_number(gb_per_s));
    return true;
}
