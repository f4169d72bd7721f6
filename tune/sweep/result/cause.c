/* What limits each size on this chip, in its best launch. */
#include "tune/sweep/result/swept.h"

#include <math.h>

#include "core/temp.h"
#include "core/vocabulary.h"

/* The least factor that is called slow. */
static const double SLOW = 1.15;

/* A kernel that does anything beside streaming or multiplying gets no nearer to a peak. */
static const double NEAR_PEAK = 0.7;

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

static double share_filled(Waves waves)
{
    return waves.size ? ((double)waves.count - 1 + waves_last_fill(waves)) / (double)waves.count
                      : (double)NAN;
}

/* A part-filled wave of resident groups costs a kernel that waits for memory, but not one that
 * keeps its units busy. Only a cheaper size can show which this is. */
static Limit limit_by_waves(const SweptSize *size, const SweptSize *cheapest)
{
    double over = size->over_cheapest.value;
    double fill = cheapest->fill > 0 ? size->fill / cheapest->fill : size->fill;
    if (over >= SLOW && over * fill < fmin(SLOW, sqrt(over)))
        return LIMIT_TAIL;
    if (SLOW * size->dispatch_us >= size->shapes[0].time_us.high)
        return LIMIT_DISPATCH;
    if (over >= SLOW && fill * SLOW <= 1)
        return LIMIT_TAIL_IN_PART;
    if (share_filled(size->unit_waves) * SLOW <= 1)
        return LIMIT_TAIL;

    /* Where the units were not counted, a part-filled wave may leave some idle. */
    double enough = size->unit_waves.size ? 0.5 : 1 / SLOW;
    if (size->resident_waves.count == 1 && size->fill * fmin(size->occupancy, 1) < enough)
        return LIMIT_FEW_ITEMS;
    return isnan(size->fill) ? LIMIT_UNKNOWN : LIMIT_KERNEL;
}

static void judge(const Sweep *sweep, SweptSize *size)
{
    const SweptSize *cheapest = sweep->cheapest;
    Estimate over = size == cheapest
                        ? estimate_exact(1)
                        : estimate_ratio(cost_of(sweep, size), cost_of(sweep, cheapest));
    size->over_cheapest = over;
    size->noisy =
        (size->baseline_is_slow && size->gain.low <= 1) || (over.value >= SLOW && over.low <= 1);

    if (size->share_of_bandwidth >= NEAR_PEAK && !(size->share_of_flops > size->share_of_bandwidth))
        size->limit = LIMIT_BANDWIDTH;
    else if (size->share_of_flops >= NEAR_PEAK)
        size->limit = LIMIT_ARITHMETIC;
    else if (size->unit_waves.count == 1 && share_filled(size->unit_waves) * SLOW <= 1)
        size->limit = LIMIT_IDLE_UNITS;
    else
        size->limit = limit_by_waves(size, cheapest);
}

void sweep_judge(Sweep *sweep, const ProbeResult *probe)
{
    sweep->same_work = does_same_work(sweep, probe);

    /* By the top of its interval, so that noise cannot set the standard. */
    for (size_t i = 0; i < sweep->count; i++) {
        SweptSize *size = &sweep->sizes[i];
        size->baseline_is_slow = (size->too_short ? size->least_gain : size->gain.value) >= SLOW;
        if (!size->too_short && size->has_winner &&
            (!sweep->cheapest || cost_of(sweep, size).high < cost_of(sweep, sweep->cheapest).high))
            sweep->cheapest = size;
    }

    for (size_t i = 0; sweep->cheapest && i < sweep->count; i++) {
        if (!sweep->sizes[i].too_short && sweep->sizes[i].has_winner)
            judge(sweep, &sweep->sizes[i]);
    }
}

const char *sweep_cause(const SweptSize *size, Error *why_not)
{
    static const char *const LIMITS[] = {
        [LIMIT_BANDWIDTH] = "memory bandwidth",     [LIMIT_ARITHMETIC] = "arithmetic",
        [LIMIT_IDLE_UNITS] = "idle compute units",  [LIMIT_TAIL] = "the tail",
        [LIMIT_TAIL_IN_PART] = "the tail, in part", [LIMIT_DISPATCH] = "dispatch",
        [LIMIT_FEW_ITEMS] = "few work-items",       [LIMIT_KERNEL] = "not the launch",
    };

    const char *baseline = size->baseline == BASELINE_DRIVER ? "the split" : "your launch";
    const char *limit = terms_of(LIMITS[size->limit]);
    if (!size->has_winner)
        error_set(why_not, "%s", SWEEP_NO_WINNER);
    else if (size->too_short && !size->baseline_is_slow)
        error_set(why_not, "%s", SWEEP_TOO_SHORT);
    else if (size->noisy)
        error_set(why_not, "the times are too noisy; try --thorough, or an idle device");
    else if (size->baseline_is_slow)
        return limit && size->limit != LIMIT_KERNEL ? temp_format("%s and %s", baseline, limit)
                                                    : baseline;
    else if (!limit)
        error_set(why_not,
                  TERMS("the work-groups in a wave could not be counted, so the tail is unknown"));
    else
        return limit;
    return NULL;
}
