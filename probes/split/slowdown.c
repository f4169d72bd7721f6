/* Time the FMA kernel at the sizes that got the smallest groups, against the same work padded to a
 * good explicit local size. */
#include "probes/split/split.h"

#include <math.h>

#include "core/integers.h"

enum {
    MAX_TIMED = 7
};

/* The usual choices, in order of preference. */
static const uint64_t GOOD_SIZES[] = {256, 128, 64};

static const Sampling ROUGH = {.min_rounds = 2};
static const Sampling CAREFUL = {.budget_ms = 30, .outlasts_outliers = true};

/* Of the sizes just above `base`, one for each local size, from the smallest local size up. */
static size_t choose_sizes(const Series *sweep, uint64_t base, uint64_t *sizes)
{
    const double span = 1.1;

    size_t count = 0;
    for (double above = 0; count < MAX_TIMED;) {
        double smallest = HUGE_VAL;
        for (size_t row = 0; row < series_rows(sweep); row++) {
            double global = series_value(sweep, row, "global");
            if (global < (double)base || global > span * (double)base)
                continue;

            double local = series_value(sweep, row, "local");
            if (local > above && local < smallest) {
                smallest = local;
                sizes[count] = (uint64_t)global;
            }
        }
        if (isinf(smallest))
            break;

        above = smallest;
        count++;
    }
    return count;
}

bool split_time_worst_case(Lab *lab, WorstCase *worst, Error *error)
{
    for (size_t i = 0; i < SPLIT_TIMED_SIZE_COUNT; i++) {
        if (i > 0 && worst->round_us * (double)SPLIT_TIMED_SIZES[i] / (double)worst->items >
                         sampler_limit_us(lab->sampler))
            break;

        worst->items = SPLIT_TIMED_SIZES[i];
        Timing timing;
        if (!work_measure(lab->work, &(WorkJob){WORK_FMA, worst->items, 1, 1}, 1, ROUGH, &timing,
                          error))
            return false;
        worst->round_us = timing.fastest_us;
    }
    return true;
}

/* Sets the job's group size and rounds. */
static bool choose_good_launch(Lab *lab, WorkJob *good, double worst_round_us, Error *error)
{
    const double clearly_faster = 0.95;

    uint64_t largest = 0;
    if (!work_largest_group(lab->work, WORK_FMA, &largest, error))
        return false;

    good->group_size = min_u64(GOOD_SIZES[0], largest);
    if (!work_calibrate(lab->work, good, 1.5 * sampler_target_us(lab->sampler), error))
        return false;
    good->rounds =
        (uint32_t)fmax(1, fmin(good->rounds, sampler_limit_us(lab->sampler) / worst_round_us));

    WorkJob jobs[COUNT_OF(GOOD_SIZES)];
    Timing timings[COUNT_OF(GOOD_SIZES)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        jobs[i] = (WorkJob){WORK_FMA, good->items, min_u64(GOOD_SIZES[i], largest), good->rounds};
    if (!work_measure(lab->work, jobs, COUNT_OF(jobs), ROUGH, timings, error))
        return false;

    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(jobs); i++) {
        if (timings[i].fastest_us < clearly_faster * timings[best].fastest_us)
            best = i;
    }
    *good = jobs[best];
    return true;
}

bool split_time_slowdowns(Lab *lab, WorstCase worst, ProbeResult *result, Error *error)
{
    WorkJob good = {.kind = WORK_FMA, .items = worst.items};
    if (!choose_good_launch(lab, &good, worst.round_us, error))
        return false;

    uint64_t sizes[MAX_TIMED];
    size_t count =
        choose_sizes(probe_result_series(result, SPLIT_VARIANTS[0].series_1d), good.items, sizes);

    /* Each size as the driver splits it, and then padded. */
    WorkJob jobs[2 * MAX_TIMED];
    Timing timings[2 * MAX_TIMED];
    uint64_t chosen[MAX_TIMED];
    for (size_t i = 0; i < count; i++) {
        jobs[2 * i] = (WorkJob){WORK_FMA, sizes[i], 0, good.rounds};
        jobs[2 * i + 1] = (WorkJob){WORK_FMA, sizes[i], good.group_size, good.rounds};
        if (!work_run(lab->work, &(WorkJob){WORK_FMA, sizes[i], 0, 0}, &chosen[i], error))
            return false;
    }
    if (!work_measure(lab->work, jobs, 2 * count, CAREFUL, timings, error))
        return false;

    probe_result_set_parameter(result, "price_fmas_per_item",
                               (double)good.rounds * WORK_FMAS_PER_ROUND);
    Series *series = probe_add_series(result, "price");
    for (size_t i = 0; i < count; i++) {
        Estimate split = timings[2 * i].median_us;
        Estimate padded = timings[2 * i + 1].median_us;
        SERIES_ROW(series, {"global", (double)sizes[i]}, {"local", (double)chosen[i]},
                   TIME_CELLS(split), {"padded_local", (double)good.group_size},
                   {"padded_us", padded.value}, {"padded_low_us", padded.low},
                   {"padded_high_us", padded.high});
    }
    return true;
}
