/* Find the largest grid whose groups can all reach an atomic barrier, and show what happens with
 * one group more, and with no barrier. Then time each kind of barrier up to its largest grid. */
#include "probes/barrier/barrier.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/search.h"
#include "probes/residency/resident_count.h"
#include "probes/saturation/saturation.h"

enum {
    /* A lower bound, since on a busy device even a tiny launch meets the target time. */
    MIN_POLLS = 256,
    MAX_POLLS = 1 << 24,
    TARGETS_PER_WAIT = 2,
    /* Few, since groups that take turns on one CPU spend a time slice at each barrier. */
    CHECK_STEPS = 4,
    NO_BARRIER_STEPS = 16,
    SAFE_GRID_TRIES = 3
};

static bool time_polls(void *context, size_t polls, double *time_us, Error *error)
{
    RingJob alone = {BARRIER_ATOMIC, 1, .steps = 1, .polls = (uint32_t)polls,
                     .expects_extra_group = true};
    RingOutcome outcome = {0};
    bool ok = ring_run(context, alone, &outcome, error);
    *time_us = outcome.time_us;
    return ok;
}

static bool calibrate_polls(BarrierSetup *setup, Error *error)
{
    Sampler *sampler = setup->lab->sampler;
    uint32_t polls = 0;
    bool ok =
        sampler_calibrate(sampler, time_polls, setup->ring,
                          TARGETS_PER_WAIT * sampler_target_us(sampler), MAX_POLLS, &polls, error);
    setup->polls = (uint32_t)max_u64(polls, MIN_POLLS);
    return ok;
}

/* No group passes the first barrier until all have arrived or one gives up, so those that had
 * arrived by then were resident together. */
static bool count_arrivals(void *context, uint64_t groups, uint32_t wait_factor, uint64_t *alive,
                           Error *error)
{
    const BarrierSetup *setup = context;
    RingJob job = {BARRIER_ATOMIC, groups, .steps = 1, .polls = wait_factor * setup->polls};
    RingOutcome outcome;
    if (!ring_run(setup->ring, job, &outcome, error))
        return false;

    *alive = outcome.gave_up ? outcome.arrived : groups;
    return (*alive > 0 && *alive <= groups) ||
           error_set(error, "the barrier miscounted its groups");
}

/* Another process can hold up a group for longer than the rest will wait, so a job that gives up is
 * run again, up to `tries` times. Each run gets a row in `checks`, unless that is NULL. */
static bool run_checked(Ring *ring, RingJob job, int tries, Series *checks, RingOutcome *outcome,
                        Error *error)
{
    outcome->gave_up = true;
    for (int try = 0; try < tries && outcome->gave_up; try++) {
        if (!ring_run(ring, job, outcome, error))
            return false;
        if (checks)
            SERIES_ROW(checks, {"groups", (double)job.groups}, {"barrier", !job.no_barrier},
                       {"gave_up", outcome->gave_up},
                       {"arrived", outcome->gave_up ? (double)outcome->arrived : (double)NAN},
                       {"wrong_cells", (double)outcome->wrong_cells},
                       {"time_us", outcome->time_us});
    }
    return true;
}

static bool check_limit(const BarrierSetup *setup, uint64_t resident, ProbeResult *result,
                        Error *error)
{
    Series *checks = probe_add_series(result, "checks");
    RingJob job = {BARRIER_ATOMIC, resident, CHECK_STEPS, .polls = MAX_WAIT_FACTOR * setup->polls};

    RingOutcome outcome;
    if (!run_checked(setup->ring, job, SAFE_GRID_TRIES, checks, &outcome, error))
        return false;

    job.groups = min_u64(resident + 1, COUNT_MAX_GROUPS);
    if (!run_checked(setup->ring, job, 1, checks, &outcome, error))
        return false;

    /* That run waited the longest, so it shows whether the driver cuts loops short. */
    probe_result_set_parameter(result, "waits_cut_short", outcome.cut_short);

    job.no_barrier = true;
    job.steps = NO_BARRIER_STEPS;
    return run_checked(setup->ring, job, 1, checks, &outcome, error);
}

typedef struct {
    const BarrierSetup *setup;
    bool overfills; /* the driver accepted a grid that was not all resident */
} CooperativeSearch;

static bool try_cooperative(void *context, uint64_t groups, Error *error)
{
    CooperativeSearch *search = context;
    Ring *ring = search->setup->ring;
    if (groups > COUNT_MAX_GROUPS)
        return error_unsupported(error, "the ring has too few cells");

    RingJob job = {BARRIER_COOPERATIVE, groups, .polls = MAX_WAIT_FACTOR * search->setup->polls};
    RingOutcome outcome;
    if (!run_checked(ring, job, SAFE_GRID_TRIES, NULL, &outcome, error))
        return false;
    if (outcome.gave_up) {
        search->overfills = true;
        return error_unsupported(error, "the groups are not all resident");
    }

    job.steps = CHECK_STEPS;
    return ring_run(ring, job, &outcome, error) &&
           (outcome.wrong_cells == 0 ||
            error_set(error, "a cooperative launch gave a wrong answer"));
}

static bool find_largest_grids(BarrierSetup *setup, ProbeResult *result, Error *error)
{
    ResidentCount count;
    if (!calibrate_polls(setup, error) ||
        !resident_count_find(count_arrivals, setup, 0, &count, error) ||
        !check_limit(setup, count.most_alive, result, error))
        return false;

    CooperativeSearch search = {.setup = setup};
    uint64_t cooperative = 0;
    if (!search_largest(try_cooperative, &search, count.most_alive, &cooperative, error) &&
        !error->unsupported)
        return false;

    /* Relaunching alone works beyond the resident groups. */
    uint64_t beyond = 2 * max_u64(count.most_alive, setup->units);
    setup->most_groups[BARRIER_RELAUNCH] = min_u64(beyond, COUNT_MAX_GROUPS);
    setup->most_groups[BARRIER_ATOMIC] = count.most_alive;
    setup->most_groups[BARRIER_COOPERATIVE] = cooperative;

    probe_result_set_parameter(result, "resident_groups",
                               count.confirmed ? (double)count.most_alive : (double)NAN);
    probe_result_set_parameter(result, "cooperative_groups", count_or_nan(cooperative));
    if (search.overfills)
        probe_result_set_parameter(result, "cooperative_overfills", true);
    return true;
}

bool barrier_measure(Lab *lab, ProbeResult *result, Error *error)
{
    BarrierSetup setup = {.lab = lab};
    if (!saturation_units(lab, &setup.units, error))
        return false;

    setup.ring = ring_new(lab, error);
    if (!setup.ring)
        return false;
    probe_result_set_parameter(result, "units", count_or_nan(setup.units));
    ring_describe(setup.ring, result);

    CpuLoadStart start = cpu_load_start();
    bool ok =
        find_largest_grids(&setup, result, error) && barrier_measure_costs(&setup, result, error);
    if (lab->info->type == DEVICE_CPU)
        cpu_load_record(cpu_load_since(start), result);
    return ok;
}
