#include "probes/barrier/barrier.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/variants.h"

static const char NO_COOPERATIVE[] = "the device has no cooperative launch";

static bool read_cost(const ProbeResult *result, BarrierKind kind, Estimate *cost, Error *why_not)
{
    /* A wider interval could hide the change that a comparison looks for. */
    const double max_spread = 2.5;
    /* Behind another process, a run is mostly waiting, and launches pile up during the wait. */
    const double short_runs_per_run = 3;

    const Series *series = probe_result_series(result, BARRIER_NAMES[kind]);
    if (!series && kind == BARRIER_COOPERATIVE)
        return error_unsupported(why_not, "%s", NO_COOPERATIVE);

    for (size_t row = 0; row < series_rows(series); row++) {
        if (series_value(series, row, "wrong_answers") > 0)
            return error_unsupported(why_not, "the update gave a wrong answer in %g groups",
                                     series_value(series, row, "groups"));
    }
    if (!cpu_load_was_idle(result, why_not))
        return false;

    double units = probe_result_parameter(result, "units");
    if (isnan(units))
        return error_set(why_not, "it needs the number of compute units");

    size_t row = series_find(series, "groups", units);
    *cost = series_estimate(series, row, "time_us", "low_us", "high_us");
    if (row == series_rows(series))
        return error_set(why_not, "one group per unit was not resident");
    if (isnan(cost->value))
        return error_set(why_not, "the barrier kept giving up at one group per unit");
    if (cost->value > 0 && cost->value * series_value(series, row, "steps") <
                               short_runs_per_run * series_value(series, row, "short_run_us"))
        return error_set(
            why_not, "launches waited too long to start: the device is busy, or its driver slow");
    return (cost->low > 0 && cost->low <= cost->value && cost->value <= cost->high &&
            cost->high <= max_spread * cost->low) ||
           error_set(why_not, "it is lost in noise");
}

/* The last row of the checks with this many groups, with or without the barrier. */
static size_t find_check(const Series *checks, double groups, bool barrier)
{
    size_t found = series_rows(checks);
    for (size_t row = 0; row < series_rows(checks); row++) {
        if (series_value(checks, row, "groups") == groups &&
            series_value(checks, row, "barrier") == barrier)
            found = row;
    }
    return found;
}

/* The grid that was counted must give the right answer, and one group more must give up. */
static bool limit_is_confirmed(const ProbeResult *result, double groups, Error *why_not)
{
    const Series *checks = probe_result_series(result, "checks");
    size_t safe = find_check(checks, groups, true);
    size_t unsafe = find_check(checks, groups + 1, true);

    /* Cut-short waits and other load can only lower a count, so one that fills all CPUs stands. */
    bool fills_cpus = groups == probe_result_parameter(result, "allowed_cpus");
    if (!fills_cpus && probe_result_parameter(result, "waits_cut_short") > 0)
        return error_set(why_not,
                         "the driver cuts loops short, so groups could not wait for the rest");
    if (!fills_cpus && !cpu_load_was_idle(result, why_not))
        return false;
    if (whole_or_zero(groups) == 0 || series_value(checks, safe, "gave_up") != 0 ||
        series_value(checks, unsafe, "gave_up") != 1 ||
        !(series_value(checks, unsafe, "arrived") <= groups))
        return error_set(why_not, "the groups that reach a barrier vary in number; run it again on "
                                  "an idle device");

    /* The two kernels need the same resources, so more groups mean units that others may lack. */
    double cooperative = probe_result_parameter(result, "cooperative_groups");
    if (groups > cooperative && !(probe_result_parameter(result, "cooperative_overfills") > 0))
        return error_set(why_not, "%g groups passed, but the driver promises room for only %g",
                         groups, cooperative);
    return series_value(checks, safe, "wrong_cells") == 0 ||
           error_unsupported(why_not, "an atomic barrier gives a wrong answer");
}

static void add_one_too_many(ProbeResult *result, double groups)
{
    const Series *checks = probe_result_series(result, "checks");
    const char *text = temp_format(
        "gives up with %g of %g groups at the barrier",
        series_value(checks, find_check(checks, groups + 1, true), "arrived"), groups + 1);
    finding_add_text(result, "one_too_many", text);
}

static void add_without_barrier(ProbeResult *result)
{
    const Series *checks = probe_result_series(result, "checks");
    double wrong_cells = series_value(checks, series_find(checks, "barrier", 0), "wrong_cells");

    if (wrong_cells > 0)
        finding_add_text(result, "without_barrier", "a wrong answer");
    else
        finding_add_unsettled(result, "without_barrier", "no wrong answer was seen");
}

/* If the driver accepts more groups than fit, the search ended where groups failed to arrive. Other
 * load can cause that too, so it must agree with the atomic barrier's count. */
static void add_max_cooperative(ProbeResult *result)
{
    const char *finding = "max_cooperative_groups";
    double groups = (double)whole_or_zero(probe_result_parameter(result, "cooperative_groups"));

    if (probe_result_parameter(result, "cooperative_overfills") > 0 &&
        groups != probe_result_value(result, "max_safe_groups"))
        finding_add_unsettled(result, finding,
                              "the driver accepted a grid whose groups did not all start");
    else if (groups > 0)
        finding_add_count(result, finding, groups);
    else
        finding_add_unsupported(result, finding, NO_COOPERATIVE);
}

/* What the device lacks leaves the probe's status alone. */
static void add_unsettled(ProbeResult *result, const char *finding, const Error *why_not)
{
    finding_add_missing(result, finding, why_not);
    if (!why_not->unsupported)
        variant_require(result, finding);
}

void barrier_analyse(ProbeResult *result)
{
    Error why_not;
    for (BarrierKind kind = 0; kind < BARRIER_KIND_COUNT; kind++) {
        const char *finding = BARRIER_NAMES[kind];
        Estimate cost = {0};
        if (read_cost(result, kind, &cost, &why_not))
            finding_add_estimate(result, finding, cost);
        else
            add_unsettled(result, finding, &why_not);
    }

    double groups = probe_result_parameter(result, "resident_groups");
    if (limit_is_confirmed(result, groups, &why_not)) {
        finding_add_count(result, "max_safe_groups", groups);
        add_one_too_many(result, groups);
    } else {
        add_unsettled(result, "max_safe_groups", &why_not);
        add_unsettled(result, "one_too_many", &why_not);
    }

    add_max_cooperative(result);
    add_without_barrier(result);
}
