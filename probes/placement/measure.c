/* Find how many large groups fill the device. Launch a few such waves and part of another, and have
 * every group note its unit, its start and its end. Then launch one group for each unit. */
#include "probes/placement/placement.h"

#include <math.h>

#include "core/integers.h"
#include "probes/saturation/saturation.h"

enum {
    WAVES = 3,
    TAIL_SHARE = 4,
    /* More groups make a large file. */
    ROOMY_GROUPS = 1500,
    MAX_GROUPS = 4096,
    LAUNCHES = 5
};

static uint64_t groups_to_draw(uint64_t wave)
{
    uint64_t waves = max_u64(min_u64(WAVES, ROOMY_GROUPS / wave), divide_up(MIN_GROUPS, wave));
    return min_u64(waves * wave + divide_up(wave, TAIL_SHARE), MAX_GROUPS);
}

static void add_units(Series *series, int launch, const Recorder *recorder, uint64_t groups)
{
    UnitSets seen = recorder_units(recorder, groups, UINT32_MAX);
    for (size_t i = 0; i < seen.count; i++)
        SERIES_ROW(series, {"launch", launch}, {"unit", seen.units[i].id},
                   {"groups", seen.units[i].groups});
}

typedef struct {
    uint32_t origin_ticks;
    double tick_us; /* NaN if the times cannot be used */
} TimeScale;

/* A clock must run forwards, and no faster than the launch allows. One of unknown rate is scaled to
 * the time of the launch. */
static TimeScale time_scale(const Recorder *recorder, uint64_t groups)
{
    const double clock_tolerance = 1.05;

    const GroupRecord *records = recorder->log->records;
    uint32_t origin = records[0].start_ticks;
    for (uint64_t group = 0; group < groups; group++) {
        if (origin - records[group].start_ticks <= INT32_MAX)
            origin = records[group].start_ticks;
    }

    const Builtin *clock = recorder->builtins.clock;
    uint64_t span = 0;
    bool forwards = clock != NULL;
    for (uint64_t group = 0; group < groups; group++) {
        uint32_t end = records[group].end_ticks - origin;
        forwards = forwards && end > records[group].start_ticks - origin && end <= INT32_MAX;
        span = max_u64(span, end);
    }

    double net_us = recorder->time_us - sampler_overhead_us(recorder->lab->sampler);
    double tick_us = clock && clock->tick_us > 0 ? clock->tick_us : net_us / (double)span;
    bool possible =
        forwards && tick_us > 0 && tick_us * (double)span <= clock_tolerance * recorder->time_us;
    return (TimeScale){origin, possible ? tick_us : (double)NAN};
}

static void add_timeline(ProbeResult *result, const Recorder *recorder, uint64_t groups)
{
    TimeScale scale = time_scale(recorder, groups);
    json_set_text(result->parameters, "group_clock",
                  isnan(scale.tick_us) ? NULL : recorder->builtins.clock->name);

    Series *series = probe_add_series(result, "timeline");
    for (uint64_t group = 0; group < groups; group++) {
        const GroupRecord *record = &recorder->log->records[group];
        SERIES_ROW(series, {"group", (double)group},
                   {"unit", recorder->builtins.unit_id ? (double)record->unit : (double)NAN},
                   {"start_us", (record->start_ticks - scale.origin_ticks) * scale.tick_us},
                   {"end_us", (record->end_ticks - scale.origin_ticks) * scale.tick_us},
                   {"start_ticket", record->start_ticket}, {"end_ticket", record->end_ticket});
    }
}

static bool record_waves(Recorder *recorder, Job wave, ProbeResult *result, Error *error)
{
    Job job = wave;
    job.groups = groups_to_draw(wave.groups);

    Series *units = recorder->builtins.unit_id ? probe_add_series(result, "units") : NULL;
    for (int launch = 0; launch < (units ? LAUNCHES : 1); launch++) {
        if (!recorder_run(recorder, job, error))
            return false;
        if (units)
            add_units(units, launch, recorder, job.groups);
    }
    add_timeline(result, recorder, job.groups);

    uint64_t reported = recorder->lab->info->limits.compute_units;
    json_set_text(result->parameters, "unit_id", units ? recorder->builtins.unit_id->name : NULL);
    probe_result_set_parameter(result, "group_size", (double)job.group_size);
    probe_result_set_parameter(result, "resident_groups", (double)wave.groups);
    probe_result_set_parameter(result, "reported_units", count_or_nan(reported));
    probe_result_set_parameter(result, "vendor_id",
                               count_or_nan(recorder->lab->info->limits.vendor_id));
    return true;
}

/* A dispatcher may spread a launch of one group for each unit otherwise than the start of a longer
 * one. Persistent kernels are launched so. */
static bool record_single_waves(Recorder *recorder, Job wave, ProbeResult *result, Error *error)
{
    const Series *units = probe_result_series(result, "units");
    Series *series = probe_add_series(result, "single_wave");
    wave.groups = series_find(units, "launch", 1); /* the first launch has a row for each unit */

    for (int launch = 0; launch < LAUNCHES; launch++) {
        if (!recorder_run(recorder, wave, error))
            return false;
        add_units(series, launch, recorder, wave.groups);
    }
    return true;
}

/* The ids in the latest launch; 0 if the two ends of a group disagree, as they do where the id
 * names half a unit or is never set. */
static uint64_t count_ids(const Recorder *recorder, uint64_t groups)
{
    for (uint64_t group = 0; group < groups; group++) {
        if (recorder->log->records[group].unit != recorder->log->records[group].end_unit)
            return 0;
    }
    return recorder_units(recorder, groups, UINT32_MAX).count;
}

/* Some unit ids change their meaning with the chip's generation. This gives the recorder the
 * candidate if the job shows `timed_units` different ids. One that builds and shows anything else
 * adds to `rejected`. */
static bool try_unit_id(Recorder *recorder, const Builtin *candidate, Job job, uint64_t timed_units,
                        uint32_t *rejected, Error *error)
{
    Error refusal;
    Recorder trial = *recorder;
    if (!recorder_build(&trial, candidate, &refusal))
        return true;
    if (!recorder_run(&trial, job, error))
        return error->unsupported;

    if (timed_units > 0 && count_ids(&trial, job.groups) == timed_units)
        *recorder = trial;
    else
        (*rejected)++;
    return true;
}

/* Counts the units by timing. That count chooses among candidate ids, and later checks the ids. */
static bool prepare_unit_ids(Recorder *recorder, Job wave, ProbeResult *result, Error *error)
{
    const Builtin *candidates[MAX_UNIT_ID_CANDIDATES];
    size_t count =
        recorder->builtins.unit_id ? 0 : builtins_unit_id_candidates(recorder->lab, candidates);
    if (!recorder->builtins.unit_id && count == 0)
        return true;

    uint64_t units = 0;
    if (!saturation_units(recorder->lab, &units, error))
        return false;
    probe_result_set_parameter(result, "timed_units", count_or_nan(units));

    Job job = wave;
    job.groups = groups_to_draw(wave.groups);
    uint32_t rejected = 0;
    for (size_t i = 0; i < count && !recorder->builtins.unit_id; i++) {
        if (!try_unit_id(recorder, candidates[i], job, units, &rejected, error))
            return false;
    }
    if (rejected > 0)
        probe_result_set_parameter(result, "rejected_unit_ids", rejected);
    return true;
}

bool placement_measure(Lab *lab, ProbeResult *result, Error *error)
{
    Recorder recorder;
    Job wave;
    return recorder_open(&recorder, lab, error) && recorder_plan_wave(&recorder, &wave, error) &&
           prepare_unit_ids(&recorder, wave, result, error) &&
           record_waves(&recorder, wave, result, error) &&
           (!recorder.builtins.unit_id || record_single_waves(&recorder, wave, result, error)) &&
           (!lab->info->features.clusters || !recorder.builtins.unit_id ||
            placement_measure_clusters(&recorder, wave, result, error));
}
