#include "probes/saturation/saturation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "harness/timing/conditions.h"
#include "harness/timing/cpu_load.h"
#include "probes/saturation/units.h"

static const char NEEDS_UNITS[] = "it needs the number of compute units";

/* Other processes can hold a core so steadily that the rest show clean steps. */
static bool matches_allowed_cpus(const ProbeResult *result, uint64_t units, Error *why_not)
{
    double allowed = probe_result_parameter(result, "allowed_cpus");
    if ((double)units != allowed && !cpu_load_was_idle(result, why_not))
        return false;
    if ((double)units > allowed)
        return error_set(why_not, "the time steps every %" PRIu64 " groups, on only %.0f CPUs",
                         units, allowed);
    return true;
}

static StepPoints read_stairs(const ProbeResult *result, const char *series, const char *x_column)
{
    return step_points_read(probe_result_series(result, series), x_column, "fastest_us");
}

uint64_t saturation_read_units(const ProbeResult *result, Error *why_not)
{
    StepPoints single = read_stairs(result, "staircase", "groups");
    StepPoints doubled = read_stairs(result, "staircase_double", "groups");
    uint64_t units = units_from_staircases(single, doubled, why_not);

    free(single.points);
    free(doubled.points);
    return matches_allowed_cpus(result, units, why_not) ? units : 0;
}

/* Where one subgroup cannot keep its scheduler busy, the first tread is two steps wide, and the fit
 * takes every other edge. */
static bool skips_steps(StepPoints points, StepFit fit)
{
    const double level = 0.25;

    double climb_us =
        step_points_at(points, 2 * fit.period) - step_points_at(points, fit.period + 1);
    return climb_us > level * fit.step_us;
}

static void add_items_per_step(ProbeResult *result)
{
    StepPoints points = read_stairs(result, "items", "items");
    StepFit fit = step_fit(points);
    if (!fit.problem && skips_steps(points, fit))
        fit.problem = "the first tread is wider than the rest";
    free(points.points);

    if (fit.problem)
        finding_add_unsettled(result, "items_per_step", "%s", fit.problem);
    else
        finding_add_count(result, "items_per_step", (double)fit.period);
}

/* Loop control takes a few of the cycles, so a rate falls a little short of the lanes. Lanes come
 * in powers of two, or three times one. NaN if the rate is near no such number. */
static double lanes_from(const Series *cycles, size_t row)
{
    const double shortfall = 0.94;
    const double excess = 1.01;

    double rate = series_value(cycles, row, "fmas") / series_value(cycles, row, "cycles");
    double power = exp2(ceil(log2(rate / excess)));
    double lanes = rate <= excess * 0.75 * power ? 0.75 * power : power;
    return rate >= shortfall * lanes && lanes >= 1 && lanes == floor(lanes) ? lanes : (double)NAN;
}

static void add_lanes(ProbeResult *result)
{
    const Series *cycles = probe_result_series(result, "cycles");
    size_t rows = series_rows(cycles);

    if (!cycles)
        finding_add_unsupported(result, "lanes_per_unit", "the device has no cycle counter");
    else if (rows >= 2 && lanes_from(cycles, rows - 1) == lanes_from(cycles, rows - 2))
        finding_add_count(result, "lanes_per_unit", lanes_from(cycles, rows - 1));
    else
        finding_add_unsettled(result, "lanes_per_unit",
                              "the FMAs per cycle level off at no whole number");
}

static bool is_tight(Estimate estimate)
{
    const double widest = 1.6;
    return estimate.low > 0 && estimate.high <= widest * estimate.low;
}

/* The height of a step: from one full wave to the most that were measured. */
static void add_wave_time(ProbeResult *result, uint64_t units)
{
    const Series *stairs = probe_result_series(result, "staircase");
    size_t first = series_find(stairs, "groups", (double)units);
    size_t last = series_rows(stairs);
    double waves = 1;
    for (size_t row = 0; units > 0 && row < series_rows(stairs); row++) {
        double here = series_value(stairs, row, "groups") / (double)units;
        if (here == floor(here) && here > waves) {
            waves = here;
            last = row;
        }
    }

    Estimate rise =
        estimate_difference(series_estimate(stairs, last, "time_us", "low_us", "high_us"),
                            series_estimate(stairs, first, "time_us", "low_us", "high_us"));
    if (is_tight(rise))
        finding_add_estimate(result, "wave_time", estimate_scaled(rise, 1 / (waves - 1)));
    else
        finding_add_unsettled(result, "wave_time", "%s",
                              units ? "it is lost in noise" : NEEDS_UNITS);
}

static void add_peak(ProbeResult *result)
{
    const Series *peak = probe_result_series(result, "peak");
    Estimate best = {0};
    for (size_t row = 0; row < series_rows(peak); row++) {
        if (series_value(peak, row, "gflops") > best.value)
            best = series_estimate(peak, row, "gflops", "low", "high");
    }

    if (is_tight(best))
        finding_add_estimate(result, "peak_gflops", best);
    else
        finding_add_unsettled(result, "peak_gflops", "the rate is too unsteady to give");
}

/* Sizes double, and so does the rate until it levels off. */
static void add_saturation_items(ProbeResult *result, uint64_t units)
{
    const double nearly_full = 0.8;
    const double surely_not_full = 0.75;

    const Series *rates = probe_result_series(result, "throughput");
    double best = 0;
    for (size_t row = 0; row < series_rows(rates); row++)
        best = fmax(best, series_value(rates, row, "best"));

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
    uint64_t units = saturation_read_units(result, &why_not);

    Finding *finding = units
                           ? finding_add_count(result, "compute_units", (double)units)
                           : finding_add_unsettled(result, "compute_units", "%s", why_not.message);
    finding->reported = probe_result_parameter(result, "reported_units");
    if (units == 0)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", why_not.message);

    add_items_per_step(result);
    add_lanes(result);
    if (conditions_spoilt_times(result)) {
        finding_add_unsettled(result, "wave_time", SPOILT_TIMES);
        finding_add_unsettled(result, "peak_gflops", SPOILT_TIMES);
    } else {
        add_wave_time(result, units);
        add_peak(result);
    }
    add_saturation_items(result, units);
}
