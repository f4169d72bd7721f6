#include "probes/concurrency/concurrency.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/variants.h"

static const char *const COUNTS[QUEUEING_COUNT] = {
    [QUEUEING_IN_ORDER] = "in_order_kernels",
    [QUEUEING_OUT_OF_ORDER] = "out_of_order_kernels",
    [QUEUEING_EACH] = "max_kernels",
};

/* If tickets clashed in any trial, the earlier trials are discarded too. */
static const Series *trials_of(const ProbeResult *result, Queueing queueing)
{
    const char *name = QUEUEING_NAMES[queueing];
    return variant_refusal(result, name) ? NULL : concurrency_series(result, "count", name);
}

static uint64_t highest(const Series *trials, const char *column)
{
    uint64_t most = 0;
    for (size_t row = 0; row < series_rows(trials); row++)
        most = max_u64(most, whole_or_zero(series_value(trials, row, column)));
    return most;
}

/* A peak caused by the launch rate or by a stall would change with the length of the wait. So it
 * must repeat in batches larger than itself, with both the short wait and the long one. */
static bool is_confirmed(const Series *trials, uint64_t peak)
{
    const size_t enough_trials = 4;

    size_t agreeing = 0;
    double shortest_wait = HUGE_VAL;
    double longest_wait = 0;
    for (size_t row = 0; row < series_rows(trials); row++) {
        double wait_iterations = series_value(trials, row, "patience");
        if (series_value(trials, row, "peak") == (double)peak &&
            series_value(trials, row, "kernels") > (double)peak && wait_iterations > 0) {
            agreeing++;
            shortest_wait = fmin(shortest_wait, wait_iterations);
            longest_wait = fmax(longest_wait, wait_iterations);
        }
    }
    return agreeing >= enough_trials && longest_wait >= 2 * shortest_wait;
}

/* Kernels that end before the next is launched would give a peak of 1 on any device. */
static bool waited_long_enough(const ProbeResult *result)
{
    const double launches = 4;

    return probe_result_parameter(result, "patience_us") >=
           launches * probe_result_parameter(result, "launch_us");
}

/* Other processes can starve one of a CPU driver's threads through every trial, which lowers the
 * peak. An in-order queue needs only one thread. */
static bool unaffected_by_host_load(const ProbeResult *result, Queueing queueing, uint64_t peak,
                                    Error *why_not)
{
    return queueing == QUEUEING_IN_ORDER ||
           (double)peak == probe_result_parameter(result, "allowed_cpus") ||
           cpu_load_was_idle(result, why_not);
}

/* The time of two kernels with a buffer each on an out-of-order queue, over that of one. */
static double separate_buffers_ratio(const ProbeResult *result)
{
    const Series *series = probe_result_series(result, "separate_buffers");
    double one_us = series_value(series, series_find(series, "kernels", 1), "fastest_us");
    double two_us = series_value(series, series_find(series, "kernels", 2), "fastest_us");
    return one_us > 0 && two_us > 0 ? two_us / one_us : (double)NAN;
}

/* That ratio is 1 for kernels that overlap and 2 for those that take turns. */
static const double OVERLAPS_BELOW = 1.3;
static const double TAKES_TURNS_ABOVE = 1.7;

static bool is_count_sound(const ProbeResult *result, Queueing queueing, uint64_t peak,
                           Error *why_not)
{
    if (peak == 0)
        return error_set(why_not, "no kernel was counted");
    if (peak >= highest(trials_of(result, queueing), "kernels"))
        return error_set(why_not,
                         "all %" PRIu64 " kernels ran at once, so the limit is that or more", peak);
    if (!waited_long_enough(result))
        return error_set(why_not, "launches are too slow to be sure that kernels could overlap");
    if (!is_confirmed(trials_of(result, queueing), peak))
        return error_set(why_not, "up to %" PRIu64 " kernels met, but the trials do not agree",
                         peak);
    if (queueing == QUEUEING_EACH && peak == 1 &&
        probe_result_parameter(result, "allowed_cpus") != 1)
        return error_set(why_not, "no two kernels met, but the driver may keep apart only those "
                                  "that share a buffer, as these do");
    return unaffected_by_host_load(result, queueing, peak, why_not);
}

uint64_t concurrency_read_count(const ProbeResult *result, Queueing queueing, Error *why_not)
{
    uint64_t peak = highest(trials_of(result, queueing), "peak");
    return is_count_sound(result, queueing, peak, why_not) ? peak : 0;
}

static void add_count(ProbeResult *result, Queueing queueing)
{
    Error why_not;
    uint64_t count = concurrency_read_count(result, queueing, &why_not);

    if (queueing == QUEUEING_OUT_OF_ORDER && count == 1 &&
        !(separate_buffers_ratio(result) > TAKES_TURNS_ABOVE))
        finding_add_unsettled(result, COUNTS[queueing],
                              "kernels that share a buffer take turns, but those with a buffer "
                              "each were not seen to");
    else if (count)
        finding_add_count(result, COUNTS[queueing], (double)count);
    else if (series_rows(trials_of(result, queueing)) > 0)
        finding_add_unsettled(result, COUNTS[queueing], "%s", why_not.message);
    else
        variant_add_missing(result, COUNTS[queueing], QUEUEING_NAMES[queueing]);
}

/* Two kernels seen at once, or two in the time of one, prove overlap; only a settled count of 1
 * rules it out. */
static void add_overlaps(ProbeResult *result)
{
    const Finding *count = probe_result_finding(result, COUNTS[QUEUEING_OUT_OF_ORDER]);

    if (highest(trials_of(result, QUEUEING_OUT_OF_ORDER), "peak") > 1 ||
        (separate_buffers_ratio(result) < OVERLAPS_BELOW && !probe_warning(result)))
        finding_add_text(result, "out_of_order_overlaps", "yes");
    else if (finding_is_settled(count))
        finding_add_text(result, "out_of_order_overlaps", "no");
    else
        finding_add_unsettled(result, "out_of_order_overlaps", "%s", count->reason)->unsupported =
            count->unsupported;
}

/* The time per object, from the largest count that was timed. */
static void add_object_time(ProbeResult *result, const char *finding)
{
    const Series *series = probe_result_series(result, finding);
    size_t last = series_rows(series) - 1;
    double objects = series_value(series, last, "objects");

    if (objects >= 1)
        finding_add_estimate(result, finding,
                             estimate_scaled(variant_time(series, last), 1 / objects));
    else
        variant_add_missing(result, finding, finding);
}

void concurrency_analyse(ProbeResult *result)
{
    add_count(result, QUEUEING_EACH);
    add_count(result, QUEUEING_IN_ORDER);
    add_count(result, QUEUEING_OUT_OF_ORDER);
    add_overlaps(result);
    add_object_time(result, "kernel_create");
    add_object_time(result, "kernel_free");
    concurrency_analyse_pair(result);
    concurrency_analyse_priorities(result);

    variant_require(result, COUNTS[QUEUEING_EACH]);
}
