#include "probes/saturation/units.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/text.h"
#include "harness/timing/cpu_load.h"

/* As PCI numbers them. */
enum {
    VENDOR_ID_AMD = 0x1002,
    VENDOR_ID_INTEL = 0x8086
};

/* The least share of the units that groups reach before some unit gets a second. */
static const double LEAST_SPREAD = 0.85;

static bool is_about_double(double larger, double smaller)
{
    return larger >= 1.6 * smaller && larger <= 2.5 * smaller;
}

/* A group that fills its unit adds its whole time to that of the group before it. */
static bool fills_unit(StepFit fit)
{
    return fit.step_us >= 0.75 * fit.first_us && fit.step_us <= 1.3 * fit.first_us;
}

static bool steps_agree(StepFit single, StepFit doubled, Error *why_not)
{
    if (single.problem)
        return error_set(why_not, "%s", single.problem);
    if (doubled.problem)
        return error_set(why_not,
                         "the time steps every %" PRIu64 " groups, but at twice the "
                         "group size %s",
                         single.period, doubled.problem);
    if (single.period != doubled.period)
        return error_set(why_not,
                         "the time steps every %" PRIu64 " groups, but every %" PRIu64
                         " at twice the group size",
                         single.period, doubled.period);
    if (!fills_unit(single) || !is_about_double(doubled.step_us, single.step_us))
        return error_set(why_not,
                         "the time steps every %" PRIu64 " groups, but one group does "
                         "not fill a unit",
                         single.period);
    return true;
}

uint64_t units_from_staircases(StepPoints single, StepPoints doubled, Error *why_not)
{
    StepFit fit = step_fit(single);
    if (steps_agree(fit, step_fit(doubled), why_not))
        return fit.period;

    uint64_t knee = step_knee(single);
    bool confirmed = knee == step_knee(doubled) &&
                     is_about_double(step_points_at(doubled, 1), step_points_at(single, 1));
    return confirmed ? knee : 0;
}

uint64_t units_groups_per_step(uint64_t period, uint64_t units)
{
    uint64_t groups = units ? divide_up(period, units) : 0;
    return groups && period % groups == 0 &&
                   (double)period >= LEAST_SPREAD * (double)(groups * units)
               ? groups
               : 0;
}

uint64_t staircase_batch(const ProbeResult *result, const char *series)
{
    return max_u64(whole_or_zero(json_number(json_get(result->parameters, "batch_groups"), series)),
                   1);
}

/* The fastest times for each group of a batch, against the batches. */
static StepPoints staircase_read(const ProbeResult *result, const char *series)
{
    return step_points_read(probe_result_series(result, series), "groups",
                            staircase_batch(result, series));
}

StepFit staircase_fit(const ProbeResult *result, const char *series)
{
    return step_fit(staircase_read(result, series));
}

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

/* Whether the device is nearly as much faster than one unit as this many units would be. The range
 * leaves no room for ids that name halves or pairs of units. */
static bool speed_fits(StepPoints points, uint64_t units)
{
    double speedup = step_speedup(points);
    return speedup >= LEAST_SPREAD * (double)units && speedup <= 1.1 * (double)units;
}

/* A dispatcher that deals evenly to shader engines of unequal size doubles up on the smaller ones
 * while units of the larger are idle, so the time steps early, or unevenly. */
static bool ids_explain(StepPoints single, StepPoints doubled, uint64_t period, uint64_t ids)
{
    return ids > period && is_about_double(step_points_at(doubled, 1), step_points_at(single, 1)) &&
           speed_fits(single, ids) && speed_fits(doubled, ids);
}

/* One subgroup may be too slow to fill even the local memory. The ids then confirm the staircase of
 * the largest groups, in place of a second one. */
static bool ids_confirm(StepPoints largest, uint64_t ids)
{
    StepFit fit = step_fit(largest);
    return !fit.problem && fit.period == ids && fills_unit(fit);
}

/* On a chip that the period fills, shared work is a little slower than equal shares. One more unit
 * in sixty makes it over a percent faster. */
static bool units_were_idle(double equal_us, double shared_us)
{
    const double surely_faster = 1.008;

    return equal_us >= surely_faster * shared_us;
}

bool units_may_be_hidden(uint64_t period, double equal_us, double shared_us, double shared_low_us)
{
    /* Among few units, one more would give a speedup that little noise can hide. */
    double half_a_unit = 0.5 / (double)period;
    return !units_were_idle(equal_us, shared_us) && units_were_idle(equal_us, shared_low_us) &&
           equal_us >= (1 + half_a_unit) * shared_low_us;
}

static bool leaves_no_unit_idle(const ProbeResult *result, uint64_t units, Error *why_not)
{
    const Series *check = probe_result_series(result, "idle_check");
    double equal_us = series_value(check, 0, "equal_us");
    double shared_us = series_value(check, 0, "shared_us");
    if (units > 0 && units_were_idle(equal_us, shared_us))
        return error_set(why_not,
                         "the time steps every %" PRIu64
                         " groups, but the device can do %.0f%% more "
                         "work than so many units, and has no unit id to count them by",
                         units, 100 * (equal_us / shared_us - 1));
    if (units > 0 &&
        units_may_be_hidden(units, equal_us, shared_us, series_value(check, 0, "shared_low_us")))
        return error_set(why_not,
                         "the time steps every %" PRIu64
                         " groups, but noise could hide more units, "
                         "and the device has no unit id to count them by",
                         units);
    return true;
}

uint64_t units_read(const ProbeResult *result, Error *why_not)
{
    bool local = probe_result_series(result, "staircase_local") != NULL;
    StepPoints single = staircase_read(result, local ? "staircase_local" : "staircase");
    StepPoints doubled =
        staircase_read(result, local ? "staircase_local_double" : "staircase_double");
    uint64_t units = units_from_staircases(single, doubled, why_not);

    /* One id alone may be a register that is never set. */
    uint64_t ids = whole_or_zero(probe_result_parameter(result, "unit_ids_seen"));
    if (ids > 1 && (ids_explain(single, doubled, units, ids) ||
                    (local && units == 0 && ids_confirm(doubled, ids))))
        units = ids;

    /* Ids may name parts of what a group runs on, or sets of it. So may the local memory's paths,
     * so a count from those has to match. */
    bool nested = !local && units > 1 && ids > 1 && (2 * ids >= 3 * units || units % ids == 0);
    if (units > 0 && ids > 1 && ids != units && !nested)
        return error_set(why_not,
                         "the time steps every %" PRIu64 " groups, but they ran on %" PRIu64
                         " unit ids",
                         units, ids);

    bool confirmed =
        leaves_no_unit_idle(result, units, why_not) && matches_allowed_cpus(result, units, why_not);
    return confirmed ? units : 0;
}

/* RDNA's processor has four SIMDs of 32 lanes. A GCN or CDNA unit steps every 256 items. */
bool units_are_processors(const ProbeResult *result, double items_per_step)
{
    return probe_result_parameter(result, "vendor_id") == VENDOR_ID_AMD && items_per_step == 128;
}

char *units_reported_note(const ProbeResult *result, double units, double items_per_step)
{
    /* A subslice or Xe-core has from 6 to 16 execution units, of which some may be fused off. */
    double ratio = probe_result_parameter(result, "reported_units") / units;
    if (probe_result_parameter(result, "vendor_id") == VENDOR_ID_INTEL && ratio >= 5 && ratio <= 16)
        return text_format("execution units, %.3g in each Xe-core or subslice", ratio);
    if (units_are_processors(result, items_per_step) && ratio == 2)
        return text_copy("RDNA's CUs, 2 in each work-group processor");
    return NULL;
}
