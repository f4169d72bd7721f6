#include "probes/split/rule_fit.h"

#include "core/integers.h"
#include "core/random.h"
#include "core/temp.h"
#include "probes/split/rule_search.h"

/* Fewer samples than this fit anything. More add only time: a thorough sweep is thinned to the
 * upper number, and the rest are held out. */
enum {
    MIN_SAMPLES = 100,
    MAX_SAMPLES = 6000,
    MIN_SHAPES = 10 /* in 2D, and again in 3D */
};

typedef struct {
    const Split *splits;
    size_t count;
    bool *fitted; /* for each split */
    uint64_t every_size_to;
} Sweep;

bool rule_misses(const SplitRule *rule, const Split *split)
{
    Shape predicted = split_rule_predict(rule, split->global);
    return predicted.dims && !shape_equal(predicted, split->local);
}

/* Decided by a hash, so that neither part lacks the even sizes, the primes or the large ones. */
static bool is_fitted_at_first(const Split *split, size_t count)
{
    double share = 2.0 / 3;
    if ((double)count * share > MAX_SAMPLES && split->global.size[0] > MAX_SAMPLES)
        share = (double)MAX_SAMPLES / (double)count / 2;
    return split->global.dims == 1 && random_unit(&(Random){split->global.size[0]}) < share;
}

static SplitRule search_fitted(const Sweep *sweep, size_t *misses)
{
    Sample *samples = temp_array(sweep->count, sizeof *samples);
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++) {
        const Split *split = &sweep->splits[i];
        if (sweep->fitted[i])
            samples[count++] = (Sample){split->global.size[0], split->local.size[0]};
    }

    return rule_search(samples, count, misses);
}

/* The smallest 1D size that a rule of 1D reach misses, or 0. */
static uint64_t find_first_miss(const Sweep *sweep, const SplitRule *rule)
{
    uint64_t first = 0;
    for (const Split *at = sweep->splits; at < sweep->splits + sweep->count; at++) {
        if ((!first || at->global.size[0] < first) && rule_misses(rule, at))
            first = at->global.size[0];
    }
    return first;
}

static void set_fitted(Sweep *sweep, uint64_t from, uint64_t to, bool fitted)
{
    for (size_t i = 0; i < sweep->count; i++) {
        Shape global = sweep->splits[i].global;
        if (global.dims == 1 && global.size[0] >= from && global.size[0] <= to)
            sweep->fitted[i] = fitted;
    }
}

/* The rule that is right for the longest run of sizes from 1 on; or the best, if none gets far. */
static SplitRule fit_1d(Sweep *sweep)
{
    const int max_refits = 6;

    size_t misses = 0;
    SplitRule rule = search_fitted(sweep, &misses);
    if (misses > 0) {
        /* Large sizes that follow another rule mislead the search. */
        set_fitted(sweep, sweep->every_size_to + 1, UINT64_MAX, false);
        rule = search_fitted(sweep, &misses);
    }

    /* Only a few sizes tell a parameter from its neighbour, and they may all have been held out. */
    for (int refit = 0; refit < max_refits && misses == 0; refit++) {
        uint64_t first_miss = find_first_miss(sweep, &rule);
        if (!first_miss)
            break;

        set_fitted(sweep, min_u64(first_miss, sweep->every_size_to + 1), first_miss, true);
        SplitRule better = search_fitted(sweep, &misses);
        rule = misses == 0 ? better : rule;
    }
    return rule;
}

static void count_1d(const Sweep *sweep, RuleFit *fit)
{
    for (size_t i = 0; i < sweep->count; i++) {
        if (sweep->splits[i].global.dims > 1)
            continue;

        bool missed = rule_misses(&fit->rule, &sweep->splits[i]);
        fit->misses += missed;
        fit->held_out_misses += missed && !sweep->fitted[i];
        fit->held_out += !sweep->fitted[i];
        fit->fitted += sweep->fitted[i];
    }
}

/* The bound for a rule that misses; 0 if it deserves none. Scattered misses among sampled sizes
 * mean more of them among the sizes between, at places that nobody knows. */
static uint64_t bound_below(const Sweep *sweep, const RuleFit *fit, uint64_t first_miss)
{
    const size_t sizes_per_miss = 8;

    size_t from_there = 0;
    for (const Split *at = sweep->splits; at < sweep->splits + sweep->count; at++)
        from_there += at->global.dims == 1 && at->global.size[0] >= first_miss;

    /* The driver changes somewhere before the first miss: two rules agree at many sizes. */
    uint64_t bound = first_miss / 2;
    bool another_rule = fit->misses * sizes_per_miss >= from_there;
    return another_rule && first_miss > fit->every_size_to && fit->every_size_to >= MIN_SAMPLES
               ? max_u64(bound, fit->every_size_to)
               : 0;
}

/* The sizes of `dims` dimensions that the rule predicts; 0 if it misses any. */
static size_t count_right(const Sweep *sweep, const SplitRule *rule, uint32_t dims)
{
    size_t right = 0;
    for (const Split *at = sweep->splits; at < sweep->splits + sweep->count; at++) {
        Shape local = at->global.dims == dims ? split_rule_predict(rule, at->global) : (Shape){0};
        if (local.dims && !shape_equal(local, at->local))
            return 0;
        right += local.dims > 0;
    }
    return right;
}

/* Makes `wider` the fit's rule if it predicts the shapes. */
static bool try_reach(const Sweep *sweep, SplitRule wider, RuleFit *fit)
{
    size_t right_2d = count_right(sweep, &wider, 2);
    if (right_2d < MIN_SHAPES || (wider.floor != fit->rule.floor && !count_right(sweep, &wider, 1)))
        return false;

    size_t right_3d = count_right(sweep, &wider, 3);
    wider.not_in_3d = right_3d < MIN_SHAPES;
    fit->rule = wider;
    fit->held_out += right_2d + (wider.not_in_3d ? 0 : right_3d);
    return true;
}

/* The smallest group of more than one item that was cut out of a larger shape. */
static uint64_t least_cut_group(const Sweep *sweep)
{
    uint64_t least = RULE_MAX_PARAMETER;
    for (const Split *at = sweep->splits; at < sweep->splits + sweep->count; at++) {
        if (at->global.dims > 1 && shape_items(at->local) > 1 &&
            !shape_equal(at->local, at->global))
            least = min_u64(least, shape_items(at->local));
    }
    return least;
}

static void find_reach(const Sweep *sweep, RuleFit *fit)
{
    const uint64_t max_line_words = 64;

    SplitRule wider = fit->rule;
    if (!split_rule_takes_whole_shapes(&wider)) {
        wider.reach = RULE_FIRST_DIMENSION;
        if (try_reach(sweep, wider, fit))
            return;
    }

    /* Two families have a `floor` that shows only in shapes. */
    wider.reach = split_rule_takes_whole_shapes(&wider) ? RULE_WHOLE_SHAPE : RULE_IN_TURN;
    if (wider.family == RULE_DIVISOR_OR_CAP) {
        for (wider.floor = 1; wider.floor < max_line_words; wider.floor *= 2) {
            if (try_reach(sweep, wider, fit))
                return;
        }
    } else if (wider.family == RULE_PRIME_FACTORS) {
        wider.floor = least_cut_group(sweep);
    }
    try_reach(sweep, wider, fit);
}

RuleFit rule_fit(const Split *splits, size_t count)
{
    Sweep sweep = {splits, count, .fitted = temp_array(count, sizeof(bool))};
    for (size_t i = 0; i < count; i++) {
        sweep.fitted[i] = is_fitted_at_first(&splits[i], count);
        sweep.every_size_to += shape_equal(splits[i].global, shape_1d(sweep.every_size_to + 1));
    }

    RuleFit fit = {.rule = fit_1d(&sweep), .every_size_to = sweep.every_size_to};
    count_1d(&sweep, &fit);
    uint64_t first_miss = find_first_miss(&sweep, &fit.rule);
    if (first_miss)
        fit.rule.up_to = bound_below(&sweep, &fit, first_miss);

    fit.found = fit.fitted >= MIN_SAMPLES && fit.held_out >= MIN_SAMPLES / 4 &&
                (!first_miss || fit.rule.up_to);
    if (fit.found)
        find_reach(&sweep, &fit);
    return fit;
}
