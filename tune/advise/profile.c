#include "tune/advise/profile.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/memory/memory.h"

/* No device's counts come near this, and products of such stay within 64 bits. */
static const uint64_t MAX_COUNT = 1 << 20;

static uint64_t count_or_zero(double value)
{
    return whole_or_zero(value) <= MAX_COUNT ? whole_or_zero(value) : 0;
}

static const ProbeResult *usable(const Result *result, const char *name)
{
    const ProbeResult *probe = result_probe(result, name);
    return probe && probe->status <= STATUS_INCONCLUSIVE ? probe : NULL;
}

/* Accepts NULL, and gives NULL unless the finding is settled. */
static const ProbeResult *if_settled(const ProbeResult *probe, const char *finding)
{
    return probe_result_value(probe, finding) > 0 ? probe : NULL;
}

/* A group of one item costs as much as a whole subgroup. */
static uint64_t subgroup_from_slowdown(const Profile *profile)
{
    const double tolerance = 0.15;

    const Series *slowdowns = profile->slowdowns;
    double slowdown = split_slowdown(slowdowns, series_find(slowdowns, "local", 1)).value;
    double width = exp2(round(log2(slowdown)));
    bool plain = fabs(slowdown / width - 1) <= tolerance;
    return plain && width <= (double)profile->arithmetic.items_per_step ? count_or_zero(width) : 0;
}

/* The time for each group, beyond its arithmetic, of the smallest groups that were timed. */
static double group_us_from_slowdown(const Profile *profile)
{
    const Series *slowdowns = profile->slowdowns;
    uint64_t items = whole_or_zero(series_value(slowdowns, 0, "global"));
    uint64_t small = count_or_zero(series_value(slowdowns, 0, "local"));
    uint64_t good = count_or_zero(series_value(slowdowns, 0, "padded_local"));
    if (!items || items > MAX_SHAPE_ITEMS || !small || small >= good || !profile->arithmetic.units)
        return 0;

    WaveLaunch split = {shape_1d(items), shape_1d(small), .fmas = 1};
    WaveLaunch padded = {shape_1d(items), shape_1d(good), .fmas = 1};
    double steps_us = series_value(slowdowns, 0, "padded_us") *
                      wave_model_time_us(&profile->arithmetic, split) /
                      wave_model_time_us(&profile->arithmetic, padded);
    double group_us = (series_value(slowdowns, 0, "time_us") - steps_us) /
                      (double)divide_up(items, small * profile->arithmetic.units);
    return isfinite(group_us) && group_us > 0 ? group_us : 0;
}

/* The settled peak, scaled to scalar code, which on a CPU is far below it. */
static double scalar_gflops(const ProbeResult *saturation)
{
    const double max_spread = 1.5;

    const Series *by_width = probe_result_series(saturation, "peak");
    Estimate scalar =
        series_estimate(by_width, series_find(by_width, "width", 1), "gflops", "low", "high");
    if (!(scalar.high <= max_spread * scalar.low))
        return (double)NAN;
    return probe_result_value(saturation, "peak_gflops") * scalar.value /
           series_largest(by_width, "gflops");
}

static void read_arithmetic(Profile *profile)
{
    const double flops_per_fma = 2;
    const double flops_per_us_per_gflops = 1e3;

    WaveModel *model = &profile->arithmetic;
    model->units = count_or_zero(probe_result_value(profile->saturation, "compute_units"));
    model->items_per_step =
        count_or_zero(probe_result_value(profile->saturation, "items_per_step"));

    double step_us = flops_per_fma * (double)(model->units * model->items_per_step) /
                     (scalar_gflops(profile->saturation) * flops_per_us_per_gflops);
    model->step_us_per_fma = isfinite(step_us) && step_us > 0 ? step_us : 0;

    model->subgroup_size =
        model->items_per_step == 1
            ? 1
            : count_or_zero(probe_result_value(profile->residency, "subgroup_size"));
    if (!model->subgroup_size) {
        model->subgroup_size = subgroup_from_slowdown(profile);
        profile->subgroup_from_slowdown = model->subgroup_size > 0;
    }
    if (!profile->dispatch)
        model->group_us = group_us_from_slowdown(profile);
}

static void read_limits(Profile *profile)
{
    static const char *const SIDES[] = {"max_local_size_x", "max_local_size_y", "max_local_size_z"};

    const cJSON *reported = profile->result->device.reported;
    for (size_t d = 0; d < MAX_DIMS; d++)
        profile->max_side[d] = whole_or_zero(json_number(reported, SIDES[d]));
    profile->max_local_bytes = whole_or_zero(json_number(reported, "local_memory_bytes"));

    profile->max_group_size =
        whole_or_zero(probe_result_value(profile->split, "largest_local_size"));
    if (!profile->max_group_size)
        profile->max_group_size = whole_or_zero(json_number(reported, "max_group_size"));
}

Profile profile_read(const Result *result)
{
    Profile profile = {
        .result = result,
        .split = usable(result, "split"),
        .saturation = usable(result, "saturation"),
        .residency = usable(result, "residency"),
        .dispatch = if_settled(usable(result, "dispatch"), "groups_per_us"),
        .memory = if_settled(if_settled(usable(result, "memory"), "copy_bandwidth"), "latency"),
        .cuda = text_equal(result->device.backend, "cuda"),
    };

    profile.slowdowns = probe_result_series(if_settled(profile.split, "worst_slowdown"), "price");
    const Finding *sets = probe_result_finding(usable(result, "placement"), "cluster_sets");
    profile.clusters = finding_is_settled(sets) ? usable(result, "placement") : NULL;
    profile.launch_overhead_us =
        fmax(probe_result_parameter(profile.dispatch, "launch_overhead_us"), 0);
    split_list_read(&profile.launched, probe_result_series(profile.split, "sizes_1d"));
    split_list_read(&profile.launched, probe_result_series(profile.split, "shapes"));
    profile.has_rule = profile.split && split_rule_from_json(profile.split->model, &profile.rule);
    profile.only_suggested = profile.split && split_is_suggested(profile.split);

    read_arithmetic(&profile);
    profile.occupancy = occupancy_model(profile.residency, profile.arithmetic.units);
    profile.streaming = stream_model(profile.memory, profile.dispatch, &profile.occupancy);
    profile.has_row_costs = memory_row_slowdown(profile.memory, (double)MAX_COUNT, false) > 0;
    read_limits(&profile);
    return profile;
}

Shape profile_driver_local(const Profile *profile, Shape global, SplitSource *source)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < profile->launched.count; i++) {
        const Split *split = &profile->launched.splits[i];
        if (shape_equal(split->global, global)) {
            *source = SOURCE_MEASURED;
            return split->local;
        }
        if (split->global.dims == global.dims)
            largest = max_u64(largest, shape_items(split->global));
    }

    Shape local = profile->has_rule ? split_rule_predict(&profile->rule, global) : (Shape){0};
    *source = !local.dims                      ? SOURCE_UNKNOWN
              : shape_items(global) <= largest ? SOURCE_RULE
                                               : SOURCE_EXTRAPOLATED;
    return local;
}

bool profile_allows_grid(const Profile *profile, Shape global, Shape local)
{
    for (size_t d = 1; profile->cuda && d < local.dims; d++) {
        if (divide_up(global.size[d], local.size[d]) > CUDA_MAX_GRID_SIDE)
            return false;
    }
    return true;
}

bool profile_allows(const Profile *profile, Shape local, Error *error)
{
    if (profile->max_group_size && shape_items(local) > profile->max_group_size)
        return error_set(error, "the device's groups hold at most %" PRIu64 " items",
                         profile->max_group_size);

    for (size_t d = 0; d < MAX_DIMS; d++) {
        if (profile->max_side[d] && local.size[d] > profile->max_side[d])
            return error_set(error, "the device's groups reach at most %" PRIu64 " items in %c",
                             profile->max_side[d], "xyz"[d]);
    }
    return true;
}
