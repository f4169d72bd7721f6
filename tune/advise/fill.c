#include "tune/advise/fill.h"

#include <math.h>

#include "core/integers.h"
#include "probes/memory/memory.h"

typedef struct {
    uint64_t units;
    uint64_t groups;
} Capacity;

/* A cluster stays within one set of units, so each set holds a whole number of clusters. Where a
 * work-group needs a whole unit, the placement probe has counted that. */
static Capacity cluster_capacity(const Profile *profile, uint64_t cluster, uint64_t groups_per_unit)
{
    const Series *sizes = probe_result_series(profile->clusters, "clusters");
    size_t size_row = series_find(sizes, "cluster_size", (double)cluster);
    uint64_t at_once = whole_or_zero(series_value(sizes, size_row, "units_at_once"));
    if (at_once < cluster || at_once > profile->arithmetic.units)
        return (Capacity){0};
    if (groups_per_unit <= 1)
        return (Capacity){at_once, at_once * groups_per_unit};

    enum {
        MAX_UNIT_IDS = 1024
    };
    uint64_t set_sizes[MAX_UNIT_IDS] = {0};
    const Series *units = probe_result_series(profile->clusters, "cluster_units");
    for (size_t row = 0; row < series_rows(units); row++) {
        if (series_value(units, row, "cluster_size") == (double)cluster)
            set_sizes[whole_or_zero(series_value(units, row, "set")) % MAX_UNIT_IDS]++;
    }

    Capacity capacity = {0};
    for (size_t set = 0; set < MAX_UNIT_IDS; set++) {
        capacity.units += set_sizes[set];
        capacity.groups += set_sizes[set] * groups_per_unit / cluster * cluster;
    }
    return capacity.units <= profile->arithmetic.units ? capacity : (Capacity){0};
}

Fill fill_of(const Profile *profile, FixedLaunch launch)
{
    Fill fill = {0};
    if (profile->occupancy.result)
        fill.resident = occupancy_of(&profile->occupancy, launch.group_size, launch.local_bytes,
                                     launch.registers);

    uint64_t units = profile->arithmetic.units;
    uint64_t groups_per_unit = fill.resident.groups_per_unit;
    Capacity capacity = launch.cluster > 1
                            ? cluster_capacity(profile, launch.cluster, groups_per_unit)
                            : (Capacity){units, units * groups_per_unit};
    if (!capacity.units)
        return fill;

    fill.open_units = capacity.units;
    fill.idle_units = units - min_u64(launch.groups, capacity.units);
    fill.unit_waves = waves_of(launch.groups, capacity.units);
    fill.resident_waves = waves_of(launch.groups, capacity.groups);
    return fill;
}

double fill_lane_share(const Profile *profile, FixedLaunch launch)
{
    uint64_t lanes = round_up(launch.group_size, profile->arithmetic.subgroup_size);
    return (double)launch.group_size / (double)lanes;
}

double fill_compute_share(const Profile *profile, FixedLaunch launch, const Fill *fill)
{
    const WaveModel *model = &profile->arithmetic;
    if (!fill->open_units || !model->items_per_step || !model->subgroup_size)
        return (double)NAN;

    uint64_t on_busiest = fill->unit_waves.count;
    uint64_t together = fill->resident.exact && fill->resident.groups_per_unit
                            ? min_u64(on_busiest, fill->resident.groups_per_unit)
                            : on_busiest;
    double slots = (double)together * (double)round_up(launch.group_size, model->subgroup_size);

    double spread = (double)launch.groups / ((double)model->units * (double)on_busiest);
    return spread * fmin(slots / (double)model->items_per_step, 1) *
           fill_lane_share(profile, launch);
}

double fill_latency_share(const Profile *profile, FixedLaunch launch, const Fill *fill)
{
    Waves waves = fill->resident_waves;
    if (!waves.size || !profile->arithmetic.subgroup_size)
        return (double)NAN;
    return (double)launch.groups / ((double)waves.count * (double)waves.size) *
           fill_lane_share(profile, launch);
}

/* The share of the peak that this many work-groups reach when they run together. A kernel can also
 * have its local memory's worth of bytes in flight, through asynchronous copies. */
static double wave_stream_share(const Profile *profile, FixedLaunch launch, uint64_t groups)
{
    const double widest_item_bytes = 64;

    double group_bytes = (double)launch.group_size * widest_item_bytes + (double)launch.local_bytes;
    return memory_saturation(profile->memory, (double)min_u64(groups, profile->arithmetic.units),
                             (double)groups * group_bytes);
}

double fill_stream_share(const Profile *profile, FixedLaunch launch, const Fill *fill)
{
    /* Where more may be resident than is known, the kernel gets the benefit of the doubt. */
    Waves waves = fill->resident_waves;
    if (!waves.size || !fill->resident.exact || waves.count == 1)
        return wave_stream_share(profile, launch, launch.groups);

    double full = (double)(launch.groups - waves.last);
    return (double)launch.groups /
           (full / wave_stream_share(profile, launch, waves.size) +
            (double)waves.last / wave_stream_share(profile, launch, waves.last));
}
