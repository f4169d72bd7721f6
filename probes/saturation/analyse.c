#include "probes/saturation/saturation.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/conditions.h"
#include "probes/saturation/units.h"

static const char NEEDS_UNITS[] = "it needs the number of compute units";
static const char NEEDS_COUNTER[] = "the device has no cycle counter";

/* Where one subgroup cannot keep its scheduler busy, the first tread is two steps wide, and the fit
 * takes every other edge. */
static bool skips_steps(StepPoints points, StepFit fit)
{
    const double level = 0.25;

    double climb_us =
        step_points_at(points, 2 * fit.period) - step_points_at(points, fit.period + 1);
    return climb_us > level * fit.step_us;
}

/* The items in a step, taken from the staircase over groups. NaN unless one of its groups takes no
 * longer than a single item, and its period is a clean multiple of the units. */
static double step_from_groups(const ProbeResult *result, StepFit fit, StepPoints items,
                               uint64_t units)
{
    const double level = 1.25;
    const double whole_step = 0.88;
    const double doubled = 1.75;

    double size = probe_result_parameter(result, "group_size");
    const Series *check = probe_result_series(result, "step_check");
    double step = series_value(check, 0, "items");
    bool clean = fit.step_us >= whole_step * fit.first_us &&
                 step == (double)units_groups_per_step(fit.first_period, units) * size &&
                 step_points_at(items, whole_or_zero(size)) <= level * step_points_at(items, 1) &&
                 series_value(check, 0, "slowdown") >= doubled;
    return clean ? step : (double)NAN;
}

static void add_items_per_step(ProbeResult *result, StepFit over_groups, uint64_t units)
{
    StepPoints points = step_points_read(probe_result_series(result, "items"), "items", 1);
    StepFit fit = step_fit(points);
    double step =
        fit.problem ? step_from_groups(result, over_groups, points, units) : (double)fit.period;
    if (!fit.problem && skips_steps(points, fit)) {
        fit.problem = "the first tread is wider than the rest";
        step = NAN;
    }

    if (isnan(step))
        finding_add_unsettled(result, "items_per_step", "%s", fit.problem);
    else
        finding_add_count(result, "items_per_step", step);
}

/* Loop control takes a few of the cycles, so a rate falls a little short of the lanes. Those are
 * `base` times a power of two. NaN if the rate is near no such number. */
static double lanes_near(double rate, double base, double noise)
{
    const double shortfall = 0.94 - noise;
    const double excess = 1.01 + noise;

    double lanes = base * exp2(ceil(log2(rate / excess / base)));
    return rate >= shortfall * lanes && lanes >= 1 && lanes == floor(lanes) ? lanes : (double)NAN;
}

/* Only a group of whole steps keeps every scheduler busy to its end. */
static double lanes_of_group(const Series *cycles, size_t row, double step)
{
    double rate = series_value(cycles, row, "fmas") / series_value(cycles, row, "cycles");
    if (isnan(step))
        return fmin(lanes_near(rate, 1, 0), lanes_near(rate, 3, 0));
    return fmod(series_value(cycles, row, "items"), step) == 0 ? lanes_near(rate, step, 0)
                                                               : (double)NAN;
}

/* The best scalar rate of the whole device, for each unit and cycle. */
static double device_fmas_per_cycle(const ProbeResult *result, uint64_t units)
{
    const double mega_fmas_per_gflop = 500;

    double gflops =
        fmax(series_value(probe_result_series(result, "peak"), 0, "gflops"),
             series_value(probe_result_series(result, "peak_accumulating"), 0, "gflops"));
    double mhz = series_value(probe_result_series(result, "clock"), 0, "mhz");
    return gflops * mega_fmas_per_gflop / mhz / count_or_nan(units);
}

/* A counter that wraps counts at another rate in a short launch than in a long one. Results of
 * version 0.2 have no short launch. */
static bool counter_wraps(const ProbeResult *result)
{
    /* A wrap loses at least half of the cycles, which no throttling does in so short a time. */
    const double apart = 1.5;

    double ratio = series_value(probe_result_series(result, "clock"), 0, "mhz") /
                   series_value(probe_result_series(result, "clock_check"), 0, "mhz");
    return ratio > apart || ratio < 1 / apart;
}

/* The lanes that one group's FMAs per cycle show at two sizes. Where groups are too small for that,
 * they are taken from the rate of the whole device. */
static double read_lanes(const ProbeResult *result, uint64_t units)
{
    const double noise = 0.04; /* of two timings, where a count of cycles has none */
    const double surely_more = 1.25;

    const Series *cycles = probe_result_series(result, "cycles");
    size_t rows = series_rows(cycles);
    double step = probe_result_value(result, "items_per_step");
    double device_rate = device_fmas_per_cycle(result, units);
    if (rows < 2)
        return lanes_near(device_rate, step, noise);

    double lanes = lanes_of_group(cycles, rows - 1, step);
    bool agree =
        lanes == lanes_of_group(cycles, rows - 2, step) && !(device_rate > surely_more * lanes);
    return agree ? lanes : (double)NAN;
}

static void add_lanes(ProbeResult *result, uint64_t units)
{
    double lanes = read_lanes(result, units);
    if (!probe_result_series(result, "cycles"))
        finding_add_unsupported(result, "lanes_per_unit", NEEDS_COUNTER);
    else if (counter_wraps(result))
        finding_add_unsettled(
            result, "lanes_per_unit",
            "the cycle counter does not keep pace with the time, as when it wraps");
    else if (isnan(lanes))
        finding_add_unsettled(result, "lanes_per_unit",
                              "the FMAs per cycle level off at no whole number");
    else
        finding_add_count(result, "lanes_per_unit", lanes);
}

static bool is_tight(Estimate estimate)
{
    const double widest = 1.6;
    return estimate.low > 0 && estimate.high <= widest * estimate.low;
}

/* The height of a step: from one full wave to the most that were measured. */
static void add_wave_time(ProbeResult *result, StepFit fit, uint64_t units)
{
    const Series *stairs = probe_result_series(result, "staircase");

    /* A step may take several groups on each unit, or come before every unit has one. */
    uint64_t period = fit.first_period ? fit.first_period : units;
    double batch = (double)staircase_batch(result, "staircase");
    double step_groups = (double)period * batch;
    double step_waves = fmax((double)period / (double)units, 1) * batch;

    size_t first = series_find(stairs, "groups", step_groups);
    size_t last = series_rows(stairs);
    double steps = 1;
    for (size_t row = 0; units > 0 && row < series_rows(stairs); row++) {
        double here = series_value(stairs, row, "groups") / step_groups;
        if (here == floor(here) && here > steps) {
            steps = here;
            last = row;
        }
    }

    Estimate rise =
        estimate_difference(series_estimate(stairs, last, "time_us", "low_us", "high_us"),
                            series_estimate(stairs, first, "time_us", "low_us", "high_us"));
    if (units > 0 && is_tight(rise))
        finding_add_estimate(result, "wave_time",
                             estimate_scaled(rise, 1 / (steps - 1) / step_waves));
    else
        finding_add_unsettled(result, "wave_time", "%s",
                              units ? "it is lost in noise" : NEEDS_UNITS);
}

static void add_peak(ProbeResult *result)
{
    const Series *peak = probe_result_series(result, "peak");
    Estimate best = series_estimate(probe_result_series(result, "peak_accumulating"), 0, "gflops",
                                    "low", "high");
    for (size_t row = 0; row < series_rows(peak); row++) {
        if (series_value(peak, row, "gflops") > fmax(best.value, 0))
            best = series_estimate(peak, row, "gflops", "low", "high");
    }

    if (is_tight(best))
        finding_add_estimate(result, "peak_gflops", best);
    else
        finding_add_unsettled(result, "peak_gflops", "the rate is too unsteady to give");
}

/* A counter that gives no whole number of lanes may not be counting the unit's cycles. */
static void add_clock(ProbeResult *result)
{
    const Series *clock = probe_result_series(result, "clock");
    Estimate mhz = series_estimate(clock, 0, "mhz", "low", "high");

    if (!probe_result_series(result, "cycles"))
        finding_add_unsupported(result, "clock_mhz", NEEDS_COUNTER);
    else if (!clock)
        return;
    else if (isnan(probe_result_value(result, "lanes_per_unit")))
        finding_add_unsettled(result, "clock_mhz",
                              "the lanes do not confirm that the counter counts cycles");
    else if (conditions_disturbed_times(result))
        finding_add_unsettled(result, "clock_mhz", DISTURBED_TIMES);
    else if (!is_tight(mhz))
        finding_add_unsettled(result, "clock_mhz", "it is too unsteady to give");
    else
        finding_add_estimate(result, "clock_mhz", mhz);
}

/* Sizes double, and so does the rate until it levels off. */
static void add_saturation_items(ProbeResult *result, uint64_t units)
{
    const double nearly_full = 0.8;
    const double surely_not_full = 0.75;

    const Series *rates = probe_result_series(result, "throughput");
    double best = fmax(series_largest(rates, "best"), 0);

    size_t row = 0;
    while (series_value(rates, row, "best") < surely_not_full * best)
        row++;

    if (units == 0)
        finding_add_unsettled(result, "saturation_items", NEEDS_UNITS);
    else if (series_value(rates, row, "best") >= nearly_full * best && row + 1 < series_rows(rates))
        finding_add_count(result, "saturation_items", series_value(rates, row, "global"));
    else
        finding_add_unsettled(result, "saturation_items", "the throughput levels off gradually");
}

void saturation_analyse(ProbeResult *result)
{
    Error why_not;
    uint64_t units = units_read(result, &why_not);

    Finding *finding = units
                           ? finding_add_count(result, "compute_units", (double)units)
                           : finding_add_unsettled(result, "compute_units", "%s", why_not.message);
    finding->reported = probe_result_parameter(result, "reported_units");
    if (units == 0)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", why_not.message);

    StepFit fit = staircase_fit(result, "staircase");
    add_items_per_step(result, fit, units);
    finding->reported_note = units_reported_note(result, finding->estimate.value,
                                                 probe_result_value(result, "items_per_step"));
    add_lanes(result, units);
    add_clock(result);
    if (conditions_disturbed_times(result)) {
        finding_add_unsettled(result, "wave_time", DISTURBED_TIMES);
        finding_add_unsettled(result, "peak_gflops", DISTURBED_TIMES);
    } else {
        add_wave_time(result, fit, units);
        add_peak(result);
    }
    saturation_analyse_types(result);
    add_saturation_items(result, units);
}
