#include "probes/placement/placement.h"

#include <math.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "probes/saturation/units.h"

enum {
    MIN_LAUNCHES = 3
};

/* The different ids in the column "unit" of the first rows; 0 if a row has none. */
static size_t distinct_units(const Series *series, size_t rows)
{
    double *ids = temp_array(rows, sizeof *ids);
    for (size_t row = 0; row < rows; row++) {
        ids[row] = series_value(series, row, "unit");
        if (isnan(ids[row]))
            return 0;
    }
    return stats_count_distinct(ids, rows);
}

/* The busiest unit's groups under an even spread, over those that it ran. It ends last, so this is
 * the launch's shortest possible time over its real time. */
static double balance_of(const Series *series, size_t first, size_t units)
{
    double groups = 0;
    double most = 0;
    for (size_t row = first; row < first + units; row++) {
        double here = (double)whole_or_zero(series_value(series, row, "groups"));
        groups += here;
        most = fmax(most, here);
    }
    return most > 0 ? ceil(groups / (double)units) / most : (double)NAN;
}

/* Each launch has a row for each of its units, and must have them all. */
static bool launches_agree(const Series *series, size_t units)
{
    size_t rows = series_rows(series);
    bool agree = units > 0 && rows % units == 0 && rows / units >= MIN_LAUNCHES;
    for (size_t row = 0; agree && row < rows; row++) {
        size_t launch = row / units;
        agree = series_value(series, row, "launch") == (double)launch &&
                series_value(series, row, "unit") == series_value(series, row % units, "unit");
    }
    return agree;
}

static void add_balance(ProbeResult *result, const Series *series, size_t units)
{
    size_t launches = series_rows(series) / units;
    double *balances = temp_array(launches, sizeof *balances);
    bool known = true;
    for (size_t launch = 0; launch < launches; launch++) {
        balances[launch] = balance_of(series, launch * units, units);
        known = known && !isnan(balances[launch]);
    }

    if (known)
        finding_add_estimate(result, "balance", stats_estimate(balances, launches));
    else
        finding_add_unsettled(result, "balance", "a launch has no groups");
}

static void add_first_wave(ProbeResult *result, size_t units)
{
    size_t reached = distinct_units(probe_result_series(result, "timeline"), units);
    const char *text =
        temp_format("the first %zu groups go to %zu unit%s", units, reached, plural(reached));

    if (reached == 0)
        finding_add_unsettled(result, "first_wave", "the timeline has too few groups with a unit");
    else
        finding_add_text(result, "first_wave", text);
}

/* Each launch has a row for each unit that it reached. Version 0.2 wrote no such series. */
static void add_single_wave(ProbeResult *result)
{
    const Series *series = probe_result_series(result, "single_wave");
    if (!series)
        return;

    size_t launches = 0;
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t first = 0, row = 1; row <= series_rows(series); row++) {
        if (series_value(series, row, "launch") == series_value(series, first, "launch"))
            continue;
        fewest = min_u64(fewest, row - first);
        most = max_u64(most, row - first);
        first = row;
        launches++;
    }

    if (launches < MIN_LAUNCHES)
        finding_add_unsettled(result, "single_wave_units", "too few launches were recorded");
    else if (fewest < most)
        finding_add_unsettled(result, "single_wave_units",
                              "the launches reached from %zu to %zu units", fewest, most);
    else
        finding_add_count(result, "single_wave_units", (double)most);
}

/* A vendor's id query can compile and then read a constant, the wrong bits or nothing. Fewer ids
 * than units would merge them, but an id may rightly stand for half of one. */
static bool ids_are_confirmed(const ProbeResult *result, size_t ids, Error *why_not)
{
    double timed = probe_result_parameter(result, "timed_units");
    if (timed > (double)ids || (double)ids > 2 * timed)
        return error_set(why_not,
                         "the groups gave %zu different unit id%s, but timing shows %g units", ids,
                         plural(ids), timed);
    if (ids == 1 && timed != 1)
        return error_set(why_not,
                         "every group gave the same unit id, and timing does not confirm one unit");
    if ((double)ids > 2 * probe_result_parameter(result, "resident_groups"))
        return error_set(why_not,
                         "there are far more unit ids than groups that are resident at once");
    return true;
}

static bool ids_count_units(const ProbeResult *result, const Series *series, size_t ids,
                            Error *why_not)
{
    if (!series && probe_result_parameter(result, "rejected_unit_ids") > 0)
        return error_set(why_not, "timing confirms none of the unit ids that the compiler offers");
    if (!series)
        return error_unsupported(why_not, "a kernel cannot read its unit's id");
    if (!launches_agree(series, ids))
        return error_set(why_not,
                         "the launches ran on different units; run it again on an idle device");
    return ids_are_confirmed(result, ids, why_not);
}

/* False, with the reason, if the device has unit ids and they settle nothing. */
static bool add_unit_findings(ProbeResult *result, Error *why_not)
{
    const Series *series = probe_result_series(result, "units");
    size_t units = distinct_units(series, series_rows(series));
    double reported = probe_result_parameter(result, "reported_units");

    if (ids_count_units(result, series, units, why_not)) {
        Finding *seen = finding_add_count(result, "units_seen", (double)units);
        seen->reported = reported;
        seen->reported_note = units_reported_note(result, (double)units, NAN);
        add_balance(result, series, units);
        add_first_wave(result, units);
        add_single_wave(result);
        return true;
    }

    finding_add_missing(result, "units_seen", why_not)->reported = reported;
    finding_add_missing(result, "balance", why_not);
    finding_add_missing(result, "first_wave", why_not);
    if (probe_result_series(result, "single_wave"))
        finding_add_missing(result, "single_wave_units", why_not);
    return why_not->unsupported;
}

void placement_analyse(ProbeResult *result)
{
    Error why_not;
    bool has_units = add_unit_findings(result, &why_not);
    bool has_order = placement_analyse_order(result, &why_not);
    if (!has_units || !has_order)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", why_not.message);

    placement_analyse_clusters(result);
}
