/* Time one empty launch and the wait for it. Then time chains of growing length, with their steps
 * linked in each way that the device has. */
#include "probes/chain/chain.h"

#include <math.h>

#include "harness/timing/variants.h"
#include "probes/chain/steps.h"

/* Many rounds even where the first few agree: a host's speed drifts over tens of milliseconds. */
static const Sampling FOR_ROUND_TRIP = {.budget_ms = 40, .min_rounds = 15};
static const Sampling FOR_CHAINS = {.budget_ms = 60};
static const Sampling FOR_DEVICE_CHAINS = {.budget_ms = 20};

typedef struct {
    Lab *lab;
    Launch launch;
    size_t launches; /* in one sample */
} RoundTrips;

enum {
    MAX_ROUND_TRIPS = 128
};

/* The median of launches made back to back, on a queue without profiling, which would slow them. */
static bool try_round_trips(void *context, size_t index, double *time_us, Error *error)
{
    (void)index;
    const RoundTrips *trips = context;

    double times_us[MAX_ROUND_TRIPS];
    for (size_t i = 0; i < trips->launches; i++) {
        LaunchTimes times;
        if (!queue_run(trips->lab->queue, &trips->launch, &times, error))
            return false;
        times_us[i] = times.host_us;
    }
    *time_us = stats_median(times_us, trips->launches);
    return true;
}

static bool measure_round_trip(Lab *lab, const Chain *chain, ProbeResult *result, Error *error)
{
    const size_t first_launches = 5;
    const double sample_us = 2000;

    RoundTrips trips = {lab, chain_empty_launch(chain), first_launches};
    double rough_us = 0;
    if (!try_round_trips(&trips, 0, &rough_us, error))
        return false;

    trips.launches = (size_t)fmin(ceil(sample_us / rough_us), MAX_ROUND_TRIPS);
    Timing timing;
    if (!sampler_measure(lab->sampler, try_round_trips, &trips, 1, FOR_ROUND_TRIP, &timing, error))
        return false;

    variant_add_row(probe_add_series(result, "round_trip"), 1, timing);
    return true;
}

/* The chains that are timed against each other. */
typedef struct {
    Chain *chain;
    size_t count;
    struct {
        Link link;
        size_t length;
    } cases[LINK_COUNT * CHAIN_LENGTH_COUNT];
} Plan;

static bool try_case(void *context, size_t index, double *time_us, Error *error)
{
    const Plan *plan = context;
    return chain_run(plan->chain, plan->cases[index].link, plan->cases[index].length, time_us,
                     error);
}

/* Runs each length once, as a warm-up, until the next would queue more than the limit. */
static bool plan_link(Lab *lab, Plan *plan, Link link, Error *error)
{
    const size_t least_lengths = 2;

    size_t lengths = CHAIN_LENGTH_COUNT - (lab->options->effort == EFFORT_QUICK);
    double step_us = HUGE_VAL;
    for (size_t length = 0; length < lengths; length++) {
        if (length >= least_lengths &&
            step_us * CHAIN_LENGTHS[length] > sampler_limit_us(lab->sampler))
            break;

        /* A first use is slow, and one stall must not cut the chains short. */
        for (size_t run = 0; run < (length < least_lengths ? 3 : 1); run++) {
            double time_us = 0;
            if (!chain_run(plan->chain, link, length, &time_us, error))
                return false;
            step_us = fmin(step_us, time_us / CHAIN_LENGTHS[length]);
        }

        plan->cases[plan->count].link = link;
        plan->cases[plan->count++].length = length;
    }
    return true;
}

/* Times the cases, and adds a series for each link. A link's first case is its shortest chain. */
static bool time_plan(Lab *lab, Plan *plan, Sampling sampling, ProbeResult *result, Error *error)
{
    Timing timings[COUNT_OF(plan->cases)];
    if (!sampler_measure(lab->sampler, try_case, plan, plan->count, sampling, timings, error))
        return false;

    Series *series = NULL;
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->cases[i].length == 0)
            series = probe_add_series(result, LINK_NAMES[plan->cases[i].link]);
        variant_add_row(series, CHAIN_LENGTHS[plan->cases[i].length], timings[i]);
    }
    return true;
}

/* Links `first` to `last`, both included. */
static bool measure_links(Lab *lab, Chain *chain, Link first, Link last, Sampling sampling,
                          ProbeResult *result, Error *error)
{
    Plan plan = {.chain = chain};
    for (Link link = first; link <= last; link++) {
        if (!plan_link(lab, &plan, link, error) && !variant_skip(result, LINK_NAMES[link], error))
            return false;
    }
    return time_plan(lab, &plan, sampling, result, error);
}

/* Times the shortest chain, and the longest that the host can queue within a head start of half the
 * launch limit. The in-order chains tell how long that takes. */
static bool measure_queued(Lab *lab, Chain *chain, Link link, ProbeResult *result, Error *error)
{
    const double margin = 2;

    const Series *in_order = probe_result_series(result, LINK_NAMES[LINK_IN_ORDER]);
    size_t longest = series_rows(in_order) > 1 ? series_rows(in_order) - 1 : 1;
    double limit_us = sampler_limit_us(lab->sampler) / 2;
    while (longest > 1 && margin * series_value(in_order, longest, "time_us") > limit_us)
        longest--;

    Plan plan = {chain, 2, {{link, 0}, {link, longest}}};
    double head_start_us = fmin(margin * series_value(in_order, longest, "time_us"), limit_us);
    double first_us = 0;
    bool timed = chain_set_head_start(chain, head_start_us, error) &&
                 chain_run(chain, link, longest, &first_us, error) &&
                 time_plan(lab, &plan, FOR_DEVICE_CHAINS, result, error);
    return timed || variant_skip(result, LINK_NAMES[link], error);
}

bool chain_measure(Lab *lab, ProbeResult *result, Error *error)
{
    Chain *chain = chain_new(lab, error);
    probe_result_set_parameter(result, "items", CHAIN_ITEMS);

    /* Launches from the device go last: loading CUDA's device runtime may slow the others. */
    return chain && measure_round_trip(lab, chain, result, error) &&
           measure_links(lab, chain, LINK_IN_ORDER, LINK_GRAPH, FOR_CHAINS, result, error) &&
           measure_queued(lab, chain, LINK_QUEUED, result, error) &&
           measure_queued(lab, chain, LINK_DEPENDENT, result, error) &&
           measure_links(lab, chain, LINK_FROM_DEVICE, LINK_FROM_DEVICE, FOR_DEVICE_CHAINS, result,
                         error);
}
