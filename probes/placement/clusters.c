/* Launch many clusters of each size. Units that ever share a cluster belong to one set. Then give
 * each group a whole unit, and count the units that clusters of that size keep busy. Last, count
 * how many small groups are resident in clusters, which may be far fewer than without. */
#include "probes/placement/placement.h"

#include <math.h>

#include "core/integers.h"
#include "probes/placement/cluster_sets.h"
#include "probes/residency/resident_count.h"

enum {
    /* Small groups share units, so that clusters overlap and reach every unit open to them. */
    SHARING_GROUP_SIZE = 128,
    SHARING_WAVES = 16,
    MAX_LAUNCHES = 24,
    COUNTING_LAUNCHES = 3,

    /* More of these than any unit has slots for. */
    SMALL_GROUP_SIZE = 32,
    SMALL_WAVES = 32
};

static const uint32_t CLUSTER_SIZES[] = {2, 3, 4, 5, 6, 7, 8, 16};

static uint64_t whole_clusters(uint64_t groups, uint32_t cluster_size)
{
    return min_u64(divide_up(groups, cluster_size), COUNT_MAX_GROUPS / cluster_size) * cluster_size;
}

static Job sharing_job(Job wave, uint32_t cluster_size)
{
    return (Job){whole_clusters(SHARING_WAVES * wave.groups, cluster_size),
                 min_u64(SHARING_GROUP_SIZE, wave.group_size), wave.rounds / 4, 0, cluster_size};
}

static bool join_units(Recorder *recorder, Job job, UnitSets *sets, uint32_t *quiet_launches,
                       Error *error)
{
    for (int launch = 0; launch < MAX_LAUNCHES && *quiet_launches < QUIET_CLUSTER_LAUNCHES;
         launch++) {
        if (!recorder_run(recorder, job, error))
            return false;

        bool changed = false;
        const GroupRecord *records = recorder->log->records;
        for (uint64_t group = 0; group < job.groups; group++) {
            uint64_t first = group - group % job.cluster_size;
            changed |= unit_sets_add(sets, records[group].unit, records[first].unit);
        }
        *quiet_launches = changed ? 0 : *quiet_launches + 1;
    }
    return true;
}

typedef struct {
    double units;
    double groups;
} AtOnce;

/* The most in a first wave. Both are NaN if the driver refuses the job. */
static bool count_at_once(Recorder *recorder, Job job, AtOnce *most, Error *error)
{
    *most = (AtOnce){(double)NAN, (double)NAN};
    for (int launch = 0; launch < COUNTING_LAUNCHES; launch++) {
        if (!recorder_run(recorder, job, error))
            return error->unsupported;

        uint32_t first_end = recorder_first_wave(recorder, job.groups);
        size_t units = recorder_units(recorder, job.groups, first_end).count;
        *most = (AtOnce){fmax(most->units, (double)units), fmax(most->groups, first_end)};
    }
    return true;
}

bool placement_measure_clusters(Recorder *recorder, Job wave, ProbeResult *result, Error *error)
{
    Series *clusters = probe_add_series(result, "clusters");
    Series *units = probe_add_series(result, "cluster_units");

    for (size_t i = 0; i < COUNT_OF(CLUSTER_SIZES); i++) {
        uint32_t size = CLUSTER_SIZES[i];
        Job sharing = sharing_job(wave, size);
        Job exclusive = {whole_clusters(wave.groups, size), sharing.group_size, wave.rounds,
                         recorder->lab->info->limits.local_memory_bytes, size};
        Job small = {whole_clusters(SMALL_WAVES * wave.groups, size),
                     min_u64(SMALL_GROUP_SIZE, wave.group_size), wave.rounds / 2, 0, size};

        UnitSets sets = {0};
        uint32_t quiet_launches = 0;
        AtOnce of_exclusive = {0};
        AtOnce of_small = {0};
        bool ok = join_units(recorder, sharing, &sets, &quiet_launches, error) &&
                  count_at_once(recorder, exclusive, &of_exclusive, error) &&
                  count_at_once(recorder, small, &of_small, error);

        if (ok)
            SERIES_ROW(clusters, {"cluster_size", size}, {"quiet_launches", quiet_launches},
                       {"units_at_once", of_exclusive.units}, {"groups_at_once", of_small.groups});
        for (size_t at = 0; ok && at < sets.count; at++)
            SERIES_ROW(units, {"cluster_size", size}, {"unit", sets.units[at].id},
                       {"set", sets.units[at].set});

        if (!ok && !error->unsupported)
            return false;
    }
    return true;
}

bool placement_cluster_sets(Lab *lab, uint32_t cluster_size, UnitSets *sets, Error *error)
{
    if (!lab->info->features.clusters)
        return error_unsupported(error, "the device has no clusters");

    Recorder recorder;
    Job wave;
    uint32_t quiet_launches = 0;
    bool ok = recorder_open(&recorder, lab, error) &&
              (recorder.builtins.unit_id ||
               error_unsupported(error, "a kernel cannot read its unit's id")) &&
              recorder_plan_wave(&recorder, &wave, error) &&
              join_units(&recorder, sharing_job(wave, cluster_size), sets, &quiet_launches, error);

    return ok && (quiet_launches >= QUIET_CLUSTER_LAUNCHES ||
                  error_unsupported(error, "clusters kept reaching new units"));
}
