#include "tune/advise/fill.h"

#include <math.h>

#include "core/integers.h"
#include "probes/memory/memory.h"

enum {
    MAX_UNIT_IDS = 1024
};

/* What the placement probe found of clusters of one size. */
typedef struct {
    uint64_t size;
    uint64_t units_at_once; /* with one work-group on each; 0 if unknown */
    uint64_t most_groups;   /* that are resident, however small; 0 if unknown */
    uint64_t units;         /* in all sets */
    uint64_t set_sizes[MAX_UNIT_IDS];
} Clusters;

static bool read_clusters(const Profile *profile, uint64_t size, Clusters *clusters)
{
    const Series *sizes = probe_result_series(profile->clusters, "clusters");
    size_t size_row = series_find(sizes, "cluster_size", (double)size);
    *clusters =
        (Clusters){size, whole_or_zero(series_value(sizes, size_row, "units_at_once")),
                   .most_groups = whole_or_zero(series_value(sizes, size_row, "groups_at_once"))};

    const Series *units = probe_result_series(profile->clusters, "cluster_units");
    for (size_t row = 0; row < series_rows(units); row++) {
        if (series_value(units, row, "cluster_size") == (double)size) {
            clusters->set_sizes[whole_or_zero(series_value(units, row, "set")) % MAX_UNIT_IDS]++;
            clusters->units++;
        }
    }
    return clusters->units > 0 && size <= clusters->units_at_once &&
           clusters->units_at_once <= clusters->units &&
           clusters->units <= profile->arithmetic.units;
}

/* The work-groups that fit with at most so many on a unit. A cluster stays within one set of units,
 * so each set holds a whole number of clusters. */
static uint64_t cluster_room(const Clusters *clusters, uint64_t per_unit)
{
    if (per_unit <= 1)
        return per_unit * clusters->units_at_once;

    uint64_t groups = 0;
    for (size_t set = 0; set < MAX_UNIT_IDS; set++)
        groups += clusters->set_sizes[set] * per_unit / clusters->size * clusters->size;
    return max_u64(groups, clusters->units_at_once);
}

/* Units that one wave leaves over may join the next, so the waves differ in size. This gives the
 * last one's. */
static Waves cluster_unit_waves(const Clusters *clusters, uint64_t groups, uint64_t per_unit)
{
    Waves resident = waves_of(groups, cluster_room(clusters, per_unit));
    uint64_t on_busiest = divide_up(resident.last, clusters->units);
    while (cluster_room(clusters, on_busiest) < resident.last)
        on_busiest++;

    uint64_t before = cluster_room(clusters, on_busiest - 1);
    return (Waves){cluster_room(clusters, on_busiest) - before,
                   (resident.count - 1) * per_unit + on_busiest, resident.last - before};
}

static void fill_with_clusters(const Profile *profile, FixedLaunch launch, Fill *fill)
{
    Clusters clusters;
    if (!read_clusters(profile, launch.cluster, &clusters))
        return;

    /* Clusters may have fewer slots for work-groups than other launches do. */
    Occupancy *resident = &fill->resident;
    uint64_t slots = divide_up(clusters.most_groups, clusters.units);
    if (slots && slots < resident->groups_per_unit) {
        resident->groups_per_unit = slots;
        resident->limit = OCCUPANCY_GROUPS;
    }

    uint64_t per_unit = max_u64(resident->groups_per_unit, 1);
    uint64_t reached_units = per_unit > 1 ? clusters.units : clusters.units_at_once;
    fill->open_units = clusters.units_at_once;
    fill->idle_units = profile->arithmetic.units - min_u64(launch.groups, reached_units);
    fill->unit_waves = cluster_unit_waves(&clusters, launch.groups, per_unit);
    if (slots || per_unit == 1)
        fill->resident_waves =
            waves_of(launch.groups, cluster_room(&clusters, resident->groups_per_unit));
    else
        resident->exact = false;
}

Fill fill_of(const Profile *profile, FixedLaunch launch)
{
    Fill fill = {0};
    if (profile->occupancy.result)
        fill.resident = occupancy_of(&profile->occupancy, launch.group_size, launch.local_bytes,
                                     launch.registers);

    uint64_t units = profile->arithmetic.units;
    if (launch.cluster > 1) {
        fill_with_clusters(profile, launch, &fill);
    } else if (units) {
        fill.open_units = units;
        fill.idle_units = units - min_u64(launch.groups, units);
        fill.unit_waves = waves_of(launch.groups, units);
        fill.resident_waves = waves_of(launch.groups, units * fill.resident.groups_per_unit);
    }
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
