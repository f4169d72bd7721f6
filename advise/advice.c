#include "advise/advice.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"

/* The model cannot tell launches apart that are closer than this. */
static const double NEAR = 1.03;

/* In order of preference. Groups of a few subgroups also suit kernels that the model does not
 * describe: smaller ones use up the group slots, and larger ones the registers. */
static const uint64_t GROUP_SIZES[] = {256, 128, 64, 512, 1024, 32, 16, 8, 4, 2, 1};

typedef struct {
    LaunchPlan plan;

    /* Its time if the padded items did full work, so that no advice relies on padding being free.
     * Where no time can be predicted, its number of items. */
    double cost;
    double tie_break_score;
} Candidate;

typedef struct {
    const Profile *profile;
    const Question *question;
    Shape global;
    uint64_t only_size; /* where there is no model: the size that was measured to be good */
    Candidate *candidates;
    size_t count;
} Search;

static LaunchPlan plan_for(const Profile *profile, const Question *question, Shape global,
                           Shape local)
{
    LaunchPlan plan = {.time_us = (double)NAN};
    if (!local.dims)
        return plan;

    plan.local = local;
    plan.global = shape_padded(global, local);
    plan.groups = shape_groups(global, local);
    plan.resident_exact = true;
    plan.too_many_groups = !profile_allows_grid(profile, global, local);
    if (plan.too_many_groups)
        return plan;

    uint64_t resident =
        profile_resident(profile, shape_items(local), question->local_bytes, &plan.resident_exact);
    plan.unit_waves = waves_of(plan.groups, profile->model.units);
    plan.resident_waves = waves_of(plan.groups, resident);
    plan.time_us =
        wave_model_time_us(&profile->model, (WaveLaunch){global, local, resident, question->fmas});
    return plan;
}

/* Among equally fast launches, the lowest score wins: little padding, a usual size, no padding at
 * all, and then rows of 32 neighbours. */
static double tie_break_score(size_t preference, const LaunchPlan *plan, Shape global)
{
    const double per_preference = 100;
    const double for_a_guard = 250;
    const double for_all_padding = 2000;
    const int row_log2 = 5;

    /* In several dimensions, short rows scatter a real kernel's accesses. */
    const int per_halving = global.dims > 1 ? 16 : 4;

    double padding = 1 - (double)shape_items(global) / (double)shape_items(plan->global);
    int wider = ilogb((double)plan->local.size[0]) - row_log2;
    int for_shape =
        (wider < 0 ? -per_halving * wider : 2 * wider) + ilogb((double)plan->local.size[2]);
    return per_preference * (double)preference + for_shape +
           (padding > 0 ? for_a_guard + for_all_padding * padding : 0);
}

static void add_candidates(Search *search, size_t preference, uint64_t size)
{
    Shape global = search->global;
    for (uint64_t z = 1; z <= (global.dims > 2 ? size : 1); z *= 2) {
        for (uint64_t y = 1; y <= (global.dims > 1 ? size / z : 1); y *= 2) {
            Error unfit;
            Shape local = {global.dims, {size / y / z, y, z}};
            if (!profile_allows(search->profile, local, &unfit) ||
                !profile_allows_grid(search->profile, global, local))
                continue;

            LaunchPlan plan = plan_for(search->profile, search->question, global, local);
            WaveLaunch full = {plan.global, local, plan.resident_waves.size,
                               search->question->fmas};
            double cost = search->only_size ? (double)shape_items(plan.global)
                                            : wave_model_time_us(&search->profile->model, full);
            if (isfinite(cost))
                APPEND(search->candidates, search->count) =
                    (Candidate){plan, cost, tie_break_score(preference, &plan, global)};
        }
    }
}

static LaunchPlan best_plan(Search search)
{
    for (size_t i = 0; i < COUNT_OF(GROUP_SIZES); i++) {
        if (!search.only_size || search.only_size == GROUP_SIZES[i])
            add_candidates(&search, i, GROUP_SIZES[i]);
    }

    double least = HUGE_VAL;
    for (size_t i = 0; i < search.count; i++)
        least = fmin(least, search.candidates[i].cost);

    Candidate best = {.plan.time_us = (double)NAN};
    for (size_t i = 0; i < search.count; i++) {
        const Candidate *candidate = &search.candidates[i];
        if (candidate->cost <= NEAR * least &&
            (!best.plan.local.dims || candidate->tie_break_score < best.tie_break_score))
            best = *candidate;
    }
    free(search.candidates);
    return best.plan;
}

/* Where no time can be predicted, the next larger group size that the split probe timed tells
 * whether these groups are too small. */
static void judge_by_slowdown(const Profile *profile, Advice *advice)
{
    const Series *slowdowns = probe_result_series(profile->split, "price");
    double size = (double)shape_items(advice_current(advice)->local);

    size_t row = 0;
    while (series_value(slowdowns, row, "local") < size)
        row++;

    advice->slowdown_row = row;
    advice->measured_slow =
        series_value(slowdowns, row, "local") < series_value(slowdowns, row, "padded_local") &&
        split_price_slowdown(slowdowns, row).low > NEAR;
    advice->keep = !advice->measured_slow && series_rows(slowdowns) > 1;
}

const LaunchPlan *advice_current(const Advice *advice)
{
    return advice->given.local.dims ? &advice->given : &advice->driver;
}

Advice advice_for(const Profile *profile, const Question *question, Shape global)
{
    Advice advice = {.global = global,
                     .given = plan_for(profile, question, global, question->local)};
    advice.driver =
        plan_for(profile, question, global, profile_driver_local(profile, global, &advice.source));
    if (!profile->only_suggested)
        advice.driver.global = global;

    Search search = {profile, question, .global = global};
    advice.suggested = best_plan(search);
    search.only_size = whole_or_zero(
        series_value(probe_result_series(profile->split, "price"), 0, "padded_local"));
    if (!advice.suggested.local.dims && search.only_size)
        advice.suggested = best_plan(search);

    const LaunchPlan *current = advice_current(&advice);
    advice.gain = current->time_us / advice.suggested.time_us;
    if (isfinite(advice.gain))
        advice.keep = advice.gain <= NEAR;
    else if (current->local.dims && !current->too_many_groups && advice.suggested.local.dims)
        judge_by_slowdown(profile, &advice);

    /* The occupancy API never saw the size: its hint may be mostly padding, which is no launch to
     * recommend where another is as fast. */
    if (current == &advice.driver && advice.gain >= 1 &&
        shape_items(current->global) > 2 * shape_items(advice.suggested.global))
        advice.keep = false;

    if (advice.keep) {
        advice.suggested = plan_for(profile, question, global, current->local);
        advice.gain = 1;
    }
    return advice;
}

char *advice_padding_test(const Profile *profile, const Advice *advice)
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
    return test;
}
