#include "probes/dispatch/dispatch.h"

#include <math.h>

#include "harness/timing/conditions.h"
#include "harness/timing/variants.h"
#include "probes/dispatch/rate.h"

/* An interval whose ends are further apart than this factor supports no value. */
static const double MAX_SPREAD = 2;

static Estimate unless_noisy(Estimate estimate)
{
    bool usable = estimate.low > 0 && estimate.high <= MAX_SPREAD * estimate.low;
    return usable && isfinite(estimate.high) ? estimate : NO_ESTIMATE;
}

Estimate dispatch_group_us(const Series *series, size_t row)
{
    return unless_noisy(
        estimate_scaled(variant_time(series, row), 1 / series_value(series, row, "groups")));
}

/* The time that one more FMA adds to a work-group, once arithmetic sets that time. All NaN if the
 * series `by_work` does not get that far. */
static Estimate dispatch_fma_us(const ProbeResult *result)
{
    /* Below this multiple of an empty group's time, the start may still hide some of the work. */
    const double past_the_start = 2;

    const Series *series = probe_result_series(result, "by_work");
    size_t last = series_rows(series) - 1;
    size_t earlier = last - 2; /* a quarter of the work: far enough for noise to matter little */
    Estimate earlier_us = dispatch_group_us(series, earlier);
    if (!(earlier_us.value >= past_the_start * dispatch_group_us(series, 0).value))
        return NO_ESTIMATE;

    double fmas = series_value(series, last, "fmas") - series_value(series, earlier, "fmas");
    Estimate added_us = estimate_difference(dispatch_group_us(series, last), earlier_us);
    return unless_noisy(estimate_scaled(added_us, 1 / fmas));
}

/* Linear between the settled rows on either side of `wanted`, and level before the first row. */
static double interpolate_group_us(const Series *series, const char *column, double wanted)
{
    double below = 0;
    double below_us = dispatch_group_us(series, 0).value;

    for (size_t row = 0; row < series_rows(series); row++) {
        double at = series_value(series, row, column);
        double at_us = dispatch_group_us(series, row).value;
        if (isnan(at_us) || !(at > below))
            continue;
        if (at == wanted)
            return at_us;
        if (at > wanted)
            return below_us + (at_us - below_us) * (wanted - below) / (at - below);

        below = at;
        below_us = at_us;
    }
    return (double)NAN;
}

double dispatch_groups_per_us(const ProbeResult *dispatch, uint64_t group_size,
                              uint64_t local_bytes)
{
    if (isnan(probe_result_value(dispatch, "groups_per_us")))
        return (double)NAN;

    double group_us = interpolate_group_us(probe_result_series(dispatch, "by_group_size"),
                                           "group_size", (double)group_size);
    if (local_bytes == 0)
        return 1 / group_us;

    /* The most that was tried is just under the device's limit, and stands for that too. */
    const Series *by_memory = probe_result_series(dispatch, "by_local_memory");
    double most = series_value(by_memory, series_rows(by_memory) - 1, "local_bytes");
    double memory_us =
        interpolate_group_us(by_memory, "local_bytes", fmin((double)local_bytes, most));
    return isnan(group_us) || isnan(memory_us) ? (double)NAN : 1 / fmax(group_us, memory_us);
}

Estimate dispatch_rate(const Series *series, size_t row)
{
    return estimate_ratio(estimate_exact(1), dispatch_group_us(series, row));
}

static Estimate best_rate(const Series *series)
{
    Estimate best = NO_ESTIMATE;
    size_t settled = 0;
    for (size_t row = 0; row < series_rows(series); row++) {
        Estimate rate = dispatch_rate(series, row);
        settled += isnan(rate.value) ? 0 : 1;
        if (isnan(best.value) || rate.value > best.value)
            best = rate;
    }

    /* Where most sizes are lost in noise, the fastest may be among them. */
    return 2 * settled > series_rows(series) ? best : NO_ESTIMATE;
}

static void add(ProbeResult *result, const char *name, Estimate estimate, const char *why_not)
{
    if (conditions_disturbed_times(result))
        finding_add_unsettled(result, name, DISTURBED_TIMES);
    else if (isnan(estimate.value))
        finding_add_unsettled(result, name, "%s", why_not);
    else
        finding_add_estimate(result, name, estimate);
}

void dispatch_analyse(ProbeResult *result)
{
    static const char NOISY[] = "the times vary too much";

    const Series *by_size = probe_result_series(result, "by_group_size");
    add(result, "groups_per_us", best_rate(by_size), NOISY);
    add(result, "largest_groups_per_us", dispatch_rate(by_size, series_rows(by_size) - 1), NOISY);

    Estimate start_us = dispatch_group_us(probe_result_series(result, "by_work"), 0);
    Estimate fma_us = dispatch_fma_us(result);
    bool known = !isnan(start_us.value) && !isnan(fma_us.value);
    add(result, "break_even_fmas", known ? estimate_ratio(start_us, fma_us) : NO_ESTIMATE,
        isnan(start_us.value) ? NOISY : "the times do not rise clearly with the work");

    variant_require(result, "groups_per_us");
}
