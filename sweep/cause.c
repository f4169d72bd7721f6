/* Why a size is slow: the driver's split, the tail, dispatch, or none of them. */
#include "sweep/series.h"

#include <math.h>

/* The least factor that is called slow. */
static const double SLOW = 1.15;

/* No argument follows the size, and yet every size changes the same number of words. */
static bool does_same_work(const Sweep *sweep, const ProbeResult *probe)
{
    bool same =
        sweep->count > 1 && cJSON_IsFalse(json_get(probe->parameters, "arguments_follow_size"));
    for (size_t i = 0; same && i < sweep->count; i++)
        same = sweep->sizes[0].changed_words > 0 &&
               fabs(sweep->sizes[i].changed_words / sweep->sizes[0].changed_words - 1) < 1e-3;
    return same;
}

static Estimate cost_of(const Sweep *sweep, const SweptSize *size)
{
    Estimate time_us = size->shapes[0].time_us;
    return sweep->same_work ? time_us : sweep_item_ns(size, time_us);
}

static void judge(const Sweep *sweep, SweptSize *size)
{
    const SweptSize *cheapest = sweep->cheapest;
    Estimate over = size == cheapest
                        ? estimate_exact(1)
                        : estimate_ratio(cost_of(sweep, size), cost_of(sweep, cheapest));
    size->over_cheapest = over;
    size->noisy =
        (size->split_is_slow && size->gain.low <= 1) || (over.value >= SLOW && over.low <= 1);

    /* Empty waves that the cheapest size has too explain no difference from it. */
    double fill = cheapest->fill > 0 ? size->fill / cheapest->fill : size->fill;
    bool is_tail = over.value >= SLOW && over.value * fill < fmin(SLOW, sqrt(over.value));

    if (!is_tail && SLOW * size->dispatch_us >= size->shapes[0].time_us.high)
        size->remainder = REMAINDER_DISPATCH;
    else if (over.value < SLOW)
        size->remainder = REMAINDER_NONE;
    else if (isnan(fill))
        size->remainder = REMAINDER_UNSURE;
    else if (is_tail)
        size->remainder = REMAINDER_TAIL;
    else
        size->remainder = fill * SLOW <= 1 ? REMAINDER_PART_TAIL : REMAINDER_OTHER;
}

void sweep_judge(Sweep *sweep, const ProbeResult *probe)
{
    sweep->same_work = does_same_work(sweep, probe);

    /* By the top of its interval, so that noise cannot set the standard. */
    for (size_t i = 0; i < sweep->count; i++) {
        SweptSize *size = &sweep->sizes[i];
        size->split_is_slow = (size->too_short ? size->least_gain : size->gain.value) >= SLOW;
        if (!size->too_short &&
            (!sweep->cheapest || cost_of(sweep, size).high < cost_of(sweep, sweep->cheapest).high))
            sweep->cheapest = size;
    }

    for (size_t i = 0; sweep->cheapest && i < sweep->count; i++) {
        if (!sweep->sizes[i].too_short)
            judge(sweep, &sweep->sizes[i]);
    }
}

const char *sweep_cause(const SweptSize *size, Error *why_not)
{
    static const char *const CAUSES[][2] = {
        [REMAINDER_NONE] = {"not slow", "the split"},
        [REMAINDER_TAIL] = {"the tail", "the split and the tail"},
        [REMAINDER_PART_TAIL] = {"the tail, in part", "both, in part"},
        [REMAINDER_OTHER] = {"neither", "the split, in part"},
        [REMAINDER_DISPATCH] = {"dispatch", "the split and dispatch"},
    };

    if (size->too_short && !size->split_is_slow)
        error_set(why_not, "%s", SWEEP_TOO_SHORT);
    else if (size->noisy)
        error_set(why_not, "the times are too noisy; try --thorough, or an idle device");
    else if (size->remainder == REMAINDER_UNSURE)
        error_set(why_not, "the groups in a wave could not be counted, so the tail is unknown");
    else
        return CAUSES[size->remainder][size->split_is_slow];
    return NULL;
}
