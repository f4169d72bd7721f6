/* How long a small kernel waits behind a long one, and how many priorities overtake each other. */
#include "probes/concurrency/concurrency.h"

#include "harness/timing/conditions.h"
#include "harness/timing/variants.h"

/* The rows of "priority_waits". */
enum {
    ROW_SMALL_ALONE,
    ROW_LONG_ALONE,
    ROW_SAME_PRIORITY,
    ROW_HIGH_PRIORITY
};

static bool can_answer(const ProbeResult *result, bool needs_priorities, Error *why_not)
{
    const char *refusal = variant_refusal(result, "priorities");
    if (refusal)
        return error_unsupported(why_not, "%s", refusal);
    if (needs_priorities && probe_result_parameter(result, "reported_priorities") < 2)
        return error_unsupported(why_not, "the driver's queues have no priorities");
    if (!probe_result_series(result, "priority_waits"))
        return error_set(why_not, "the result holds no measurement of it");
    return !probe_warning(result) || error_set(why_not, DISTURBED_TIMES);
}

/* Less the small kernel's own round trip, and scaled to a long kernel of LONG_KERNEL_US. */
static Estimate read_wait(const ProbeResult *result, size_t row)
{
    const Series *waits = probe_result_series(result, "priority_waits");
    Estimate alone_us = variant_time(waits, ROW_SMALL_ALONE);
    double long_us = variant_time(waits, ROW_LONG_ALONE).value - alone_us.value;
    if (!(long_us > alone_us.value && variant_time(waits, row).value > 0))
        return NO_ESTIMATE;

    Estimate wait_us = estimate_difference(variant_time(waits, row), alone_us);
    return estimate_scaled(wait_us, LONG_KERNEL_US / long_us);
}

static void add_wait(ProbeResult *result, const char *finding, size_t row)
{
    Error why_not;
    Estimate wait_us = read_wait(result, row);
    if (!can_answer(result, row == ROW_HIGH_PRIORITY, &why_not))
        finding_add_missing(result, finding, &why_not);
    else if (wait_us.low > 0)
        finding_add_estimate(result, finding, wait_us);
    else
        finding_add_unsettled(result, finding, "the wait is lost in the time of a launch");
}

/* A level counts if its small kernel overtakes a long one of the level below. The first row of
 * "priority_steps" is the wait at equal priorities. */
static bool count_levels(const ProbeResult *result, double *levels, Error *why_not)
{
    const double overtakes_below = 0.5;
    const double waits_above = 0.75;

    if (!(read_wait(result, ROW_SAME_PRIORITY).low > overtakes_below * LONG_KERNEL_US))
        return error_set(why_not, "a small kernel does not wait for a long one even at the same "
                                  "priority, so overtaking cannot be seen");

    const Series *steps = probe_result_series(result, "priority_steps");
    *levels = 1;
    for (size_t row = 1; row < series_rows(steps); row++) {
        double share = variant_time(steps, row).value / variant_time(steps, 0).value;
        if (!(share < overtakes_below || share > waits_above))
            return error_set(why_not, "it is unclear whether priority %zu overtakes %zu", row + 1,
                             row);
        *levels += share < overtakes_below;
    }
    return series_rows(steps) > 1 || error_set(why_not, "the result holds no measurement of it");
}

void concurrency_analyse_priorities(ProbeResult *result)
{
    Error why_not;
    double levels = 0;
    if (can_answer(result, true, &why_not) && count_levels(result, &levels, &why_not))
        finding_add_count(result, "priority_levels", levels)->reported =
            probe_result_parameter(result, "reported_priorities");
    else
        finding_add_missing(result, "priority_levels", &why_not);

    add_wait(result, "wait_same_priority", ROW_SAME_PRIORITY);
    add_wait(result, "wait_high_priority", ROW_HIGH_PRIORITY);
}
