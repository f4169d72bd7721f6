#include "tune/advise/advice.h"

#include <inttypes.h>
#include <math.h>

#include "core/temp.h"
#include "core/text.h"

const LaunchPlan *advice_current(const Advice *advice)
{
    return advice->given.local.dims ? &advice->given : &advice->driver;
}

static void plan_driver(const Profile *profile, const Question *question, Advice *advice)
{
    Shape local = profile_driver_local(profile, advice->global, &advice->source);
    advice->driver = plan_launch(profile, question, advice->global, local);

    /* The picks were measured with a light kernel. A driver shrinks one that does not fit, and the
     * occupancy API one that registers hold back. */
    if (advice->driver.too_large ||
        (profile->only_suggested && advice->driver.resident.limit == OCCUPANCY_REGISTERS)) {
        advice->source = SOURCE_OTHER_KERNEL;
        advice->driver = plan_launch(profile, question, advice->global, (Shape){0});
    }
    if (!profile->only_suggested)
        advice->driver.global = advice->global;
}

/* Where no time can be predicted, the next larger group size that the split probe timed tells
 * whether these groups are too small. */
static void judge_by_slowdown(const Profile *profile, const Question *question, Advice *advice)
{
    const Series *slowdowns = profile->slowdowns;
    double size = (double)shape_items(advice_current(advice)->local);

    size_t row = 0;
    while (series_value(slowdowns, row, "local") < size)
        row++;

    bool slow =
        series_value(slowdowns, row, "local") < series_value(slowdowns, row, "padded_local") &&
        split_slowdown(slowdowns, row).low > plan_tolerance(question);
    advice->slowdown_row = row;
    advice->keep = !slow && series_rows(slowdowns) > 1;
    advice->reason = slow || advice->keep ? REASON_MEASURED : REASON_NONE;
}

/* A streaming kernel's time grows with the groups to start, and with a unit's empty slots. Neither
 * matters to a launch whose groups all start at once. */
static bool may_stream_slowly(const LaunchPlan *plan, const LaunchPlan *other)
{
    const double clearly = 1.25;

    return plan->resident_waves.count != 1 &&
           ((double)plan->groups > clearly * (double)other->groups ||
            clearly * plan->occupancy < other->occupancy);
}

static void judge(const Profile *profile, const Question *question, Advice *advice)
{
    const LaunchPlan *current = advice_current(advice);
    const LaunchPlan *best = &advice->suggested;
    double ratio = plan_worst_ratio(profile, question, current, best);
    if (isnan(ratio)) {
        judge_by_slowdown(profile, question, advice);
    } else {
        advice->keep = ratio <= plan_tolerance(question);
        advice->reason = REASON_PREDICTED;
    }

    size_t last = question->workload_count - 1;
    if (question->workloads[last].bytes > 0 &&
        isnan(row_slowdown(profile, advice->global, current->local)) &&
        !isnan(row_slowdown(profile, advice->global, best->local))) {
        advice->keep = false;
        advice->reason = REASON_SHORT_ROWS;
    }
    if (!advice->keep)
        return;

    if (workload_is_light(question->workloads[last]) && isnan(current->predicted[last].time_us) &&
        may_stream_slowly(current, best)) {
        advice->keep = false;
        advice->reason = REASON_MAY_STREAM_SLOWLY;
    }

    /* Such groups start in the middle of a cache line, which the model does not see. */
    uint64_t subgroup_size = profile->occupancy.subgroup_size;
    if (question->workloads[WORKLOAD_MAIN].bytes > 0 && current->resident_waves.count > 1 &&
        shape_items(current->local) % subgroup_size != 0 &&
        !shape_equal(current->local, best->local)) {
        advice->keep = false;
        advice->reason = REASON_MISALIGNED;
    }

    /* The occupancy API never saw the size: its hint may be mostly padding, which is no launch to
     * recommend where another is as fast. */
    if (current == &advice->driver && ratio >= 1 &&
        shape_items(current->global) > 2 * shape_items(best->global)) {
        advice->keep = false;
        advice->reason = REASON_PADDING;
    }
}

Advice advice_for(const Profile *profile, const Question *question, Shape global)
{
    Advice advice = {.global = global,
                     .given = plan_launch(profile, question, global, question->local),
                     .suggested = plan_best(profile, question, global)};
    plan_driver(profile, question, &advice);

    const LaunchPlan *current = advice_current(&advice);
    if (plan_fails(current))
        advice.reason = REASON_FAILS;
    else if (current->local.dims && advice.suggested.local.dims)
        judge(profile, question, &advice);

    if (advice.keep)
        advice.suggested = plan_launch(profile, question, global, current->local);
    for (size_t i = 0; i < MAX_WORKLOADS; i++)
        advice.gains[i] = current->predicted[i].time_us / advice.suggested.predicted[i].time_us;
    if (advice.keep)
        advice.gains[WORKLOAD_MAIN] = 1;
    return advice;
}

const char *advice_padding_test(const Profile *profile, const Advice *advice)
{
    char *test = NULL;
    for (size_t d = 0; d < advice->suggested.local.dims; d++) {
        uint64_t size = advice->global.size[d];
        if (advice->suggested.global.size[d] == size)
            continue;

        char axis = "xyz"[d];
        text_append(&test, "%s", test ? " || " : "");
        if (profile->cuda)
            text_append(&test, "blockIdx.%c * blockDim.%c + threadIdx.%c", axis, axis, axis);
        else
            text_append(&test, "get_global_id(%zu)", d);
        text_append(&test, " >= %" PRIu64, size);
    }
    return temp_keep(test);
}
