#include "probes/chain/chain.h"

#include "harness/timing/conditions.h"
#include "harness/timing/variants.h"

/* Every time here is the host's, which cannot leave out what a launch waited for. */
static bool withheld(ProbeResult *result, const char *finding, const Series *series)
{
    bool disturbed = series && probe_warning(result);
    if (disturbed)
        finding_add_unsettled(result, finding, DISTURBED_TIMES);
    return disturbed;
}

static void add_whole_time(ProbeResult *result, const char *finding, const char *name, double steps)
{
    const Series *series = probe_result_series(result, name);
    if (withheld(result, finding, series))
        return;

    Estimate time_us = variant_time(series, series_find(series, "steps", steps));
    if (time_us.low > 0)
        finding_add_estimate(result, finding, time_us);
    else
        variant_add_missing(result, finding, name);
}

/* What each step of the longest chain adds to the shortest: the first launch and the last wait
 * are then left out. */
static void add_step_time(ProbeResult *result, Link link)
{
    const char *name = LINK_NAMES[link];

    const Series *series = probe_result_series(result, name);
    if (withheld(result, name, series))
        return;

    size_t last = series_rows(series) - 1;
    double steps = series_value(series, last, "steps") - series_value(series, 0, "steps");
    Estimate shortest_us = variant_time(series, 0);
    Estimate added_us = estimate_difference(variant_time(series, last), shortest_us);

    if (!(steps > 0 && shortest_us.low > 0))
        variant_add_missing(result, name, name);
    else if (added_us.low > 0)
        finding_add_estimate(result, name, estimate_scaled(added_us, 1 / steps));
    else
        finding_add_unsettled(result, name, "the cost of a step is lost in noise");
}

void chain_analyse(ProbeResult *result)
{
    add_whole_time(result, "round_trip", "round_trip", 1);
    add_whole_time(result, "two_kernels", LINK_NAMES[LINK_IN_ORDER], SHORTEST_CHAIN);
    for (Link link = 0; link < LINK_COUNT; link++)
        add_step_time(result, link);

    variant_require(result, "round_trip");
    variant_require(result, LINK_NAMES[LINK_IN_ORDER]);
}
