/* Give each device a job that takes it the same time. Time each alone, and then all together,
 * driven in each way that they allow. */
#include "probes/multi/multi.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device_set.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/cpu_quota.h"
#include "harness/timing/variants.h"
#include "probes/multi/team.h"

/* Far above the millisecond that a CPU's threads take to wake, and within a GPU's limit. */
static const double JOB_US = 20e3;

static const size_t ROUNDS[] = {[EFFORT_QUICK] = 5, [EFFORT_DEFAULT] = 13, [EFFORT_THOROUGH] = 41};

typedef struct {
    Team shared; /* closed where the devices allow no shared context */
    Team apart;
    Drive drives[DRIVE_COUNT]; /* those that can be run */
    size_t drive_count;
} Experiment;

static Team *team_for(Experiment *experiment, Drive drive)
{
    bool apart = drive == DRIVE_CONTEXTS || experiment->shared.count == 0;
    return apart ? &experiment->apart : &experiment->shared;
}

/* The context is an array of members. */
static bool try_member(void *context, size_t index, double *time_us, Error *error)
{
    Member *members = context;
    return team_run((Team){&members[index], 1}, DRIVE_ONE_THREAD, time_us, error);
}

static bool try_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    Member *member = context;
    member->rounds = (uint32_t)rounds;
    return try_member(member, 0, time_us, error);
}

/* The sampler comes near; jobs must be equal, so a proportion does the rest. */
static bool calibrate(Sampler *sampler, Member *member, Error *error)
{
    const int corrections = 2;
    const Sampling glance = {.min_rounds = 3};

    size_t rounds = 0;
    if (!sampler_calibrate(sampler, try_rounds, member, JOB_US, MEMBER_MAX_ROUNDS, &rounds, error))
        return false;

    member->rounds = (uint32_t)rounds;
    for (int i = 0; i < corrections; i++) {
        Timing timing;
        if (!sampler_measure(sampler, try_member, member, 1, glance, &timing, error))
            return false;

        double wanted = round(member->rounds * JOB_US / timing.fastest_us);
        member->rounds = (uint32_t)fmin(fmax(wanted, 1), MEMBER_MAX_ROUNDS);
    }
    return true;
}

/* The members alone come first, and then the drives. */
static bool try_case(void *context, size_t index, double *time_us, Error *error)
{
    Experiment *experiment = context;
    Team *usual = team_for(experiment, DRIVE_ONE_THREAD);
    if (index < usual->count)
        return try_member(usual->members, index, time_us, error);

    Drive drive = experiment->drives[index - usual->count];
    return team_run(*team_for(experiment, drive), drive, time_us, error);
}

static bool needs_shared_context(Drive drive)
{
    return drive == DRIVE_CONTEXTS || drive == DRIVE_SUB_BUFFERS || drive == DRIVE_ONE_BUFFER;
}

/* Runs each drive once, as a warm-up. `not_shared` says why there is no shared context. */
static bool plan_drives(Experiment *experiment, const Error *not_shared, ProbeResult *result,
                        Error *error)
{
    for (Drive drive = 0; drive < DRIVE_COUNT; drive++) {
        Team *team = team_for(experiment, drive);
        double time_us = 0;

        if (needs_shared_context(drive) && experiment->shared.count == 0)
            variant_skip(result, DRIVE_NAMES[drive], not_shared);
        else if (team_prepare(team, drive, error) && team_run(*team, drive, &time_us, error))
            experiment->drives[experiment->drive_count++] = drive;
        else if (!variant_skip(result, DRIVE_NAMES[drive], error))
            return false;
    }
    return true;
}

static bool time_cases(Experiment *experiment, Sampler *sampler, const DeviceSet *set,
                       ProbeResult *result, Error *error)
{
    size_t cases = set->count + experiment->drive_count;
    Timing *timings = alloc_array(cases, sizeof *timings);
    Sampling sampling = {.min_rounds = ROUNDS[set->options->effort]};

    CpuLoadStart start = cpu_load_start();
    bool ok = sampler_measure(sampler, try_case, experiment, cases, sampling, timings, error);
    CpuLoad load = cpu_load_since(start);

    Series *alone = probe_result_add_series(result, "alone", "member," TIMING_COLUMNS);
    for (size_t i = 0; ok && i < set->count; i++) {
        variant_add_row(alone, (double)i, timings[i]);
        if (set->infos[i]->type == DEVICE_CPU)
            cpu_load_record(load, result);
    }
    for (size_t i = 0; ok && i < experiment->drive_count; i++)
        variant_add_row(probe_result_add_series(result, DRIVE_NAMES[experiment->drives[i]],
                                                "devices," TIMING_COLUMNS),
                        (double)set->count, timings[set->count + i]);
    free(timings);

    /* Each case has run before, so a refusal now is a fault. */
    return ok || error_set(error, "%s", error->message);
}

static bool measure_teams(Experiment *experiment, const DeviceSet *set, const Error *not_shared,
                          ProbeResult *result, Error *error)
{
    Member *members = team_for(experiment, DRIVE_ONE_THREAD)->members;
    Sampler *sampler = sampler_new(members[0].device, members[0].queues[0], set->options->effort);
    Series *jobs = probe_result_add_series(result, "jobs", "member,items,rounds");

    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        ok = calibrate(sampler, &members[i], error);
        experiment->apart.members[i].rounds = members[i].rounds;
        SERIES_ADD(jobs, (double)i, (double)members[i].items, members[i].rounds);
    }

    ok = ok && plan_drives(experiment, not_shared, result, error) &&
         time_cases(experiment, sampler, set, result, error);
    sampler_free(sampler);
    return ok;
}

static bool ask_peer_access(const DeviceSet *set, ProbeResult *result, Error *error)
{
    Series *peers = NULL;
    for (size_t from = 0; from < set->count; from++) {
        for (size_t to = 0; to < set->count; to++) {
            bool possible = false;
            if (from == to)
                continue;

            if (device_peer_access(set->infos[from], set->infos[to], &possible, error)) {
                peers =
                    peers ? peers : probe_result_add_series(result, "peers", "from,to,reported");
                SERIES_ADD(peers, (double)from, (double)to, possible);
            } else if (!variant_skip(result, "peers", error)) {
                return false;
            }
        }
    }
    return true;
}

bool multi_measure(const DeviceSet *set, ProbeResult *result, Error *error)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->infos[i]->type == DEVICE_CPU)
            cpu_quota_respect();
    }

    Experiment experiment = {0};
    bool shared = team_open(&experiment.shared, set, true, error);
    if (!shared && !error->unsupported)
        return false;

    Error not_shared = shared ? (Error){0} : *error;
    json_set_text(result->parameters, "context", shared ? "shared" : "separate");
    json_set_text(result->parameters, "clock", "host");

    bool ok = team_open(&experiment.apart, set, false, error) &&
              measure_teams(&experiment, set, &not_shared, result, error) &&
              ask_peer_access(set, result, error);
    team_close(&experiment.apart);
    team_close(&experiment.shared);
    return ok;
}
