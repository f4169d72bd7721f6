/* Each family proposes a few rules, reading its parameters off the samples. The proposal with the
 * fewest misses wins, and of equals the earliest: simple families and round numbers come first. */
#include "probes/split/rule_fit.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/random.h"

/* Fewer samples than this fit anything. More add only time: a thorough sweep is thinned to the
 * upper number, and the rest are held out. */
enum {
    MIN_SAMPLES = 100,
    MAX_SAMPLES = 6000,
    MIN_SHAPES = 20,
    SAMPLES_PER_MISS = 100
};

typedef struct {
    uint64_t global;
    uint64_t local;
} Sample;

typedef struct {
    Sample *samples;
    size_t count;
    uint64_t max_local;
    SplitRule best;
    size_t best_misses;
} Search;

static void propose(Search *search, SplitRule rule)
{
    size_t misses = 0;
    for (size_t i = 0; i < search->count && misses < search->best_misses; i++) {
        const Sample *sample = &search->samples[i];
        misses += split_rule_predict(&rule, shape_1d(sample->global)).size[0] != sample->local;
    }

    if (misses < search->best_misses) {
        search->best = rule;
        search->best_misses = misses;
    }
}

/* Each sample allows a range of values for a parameter; the value that most allow wins. */
typedef struct {
    int32_t *changes; /* in the number of votes, from one value to the next */
} Votes;

static Votes votes_new(void)
{
    return (Votes){alloc_array(RULE_MAX_PARAMETER + 2, sizeof(int32_t))};
}

/* From `low` up to but not including `end`, where 0 is no end. */
static void vote(Votes votes, uint64_t low, uint64_t end)
{
    const uint64_t past_all = RULE_MAX_PARAMETER + 1;
    votes.changes[min_u64(low, past_all)]++;
    votes.changes[end ? min_u64(max_u64(end, low), past_all) : past_all]--;
}

/* Of winners next to each other, takes the one with the most factors of two, as a driver's author
 * would. */
static uint64_t votes_winner(Votes votes)
{
    uint64_t best = 1;
    int32_t best_votes = -1;
    int32_t total = votes.changes[0];
    bool same_run = false;

    for (uint64_t value = 1; value <= RULE_MAX_PARAMETER; value++) {
        total += votes.changes[value];
        same_run = same_run && total == best_votes;

        bool rounder = (value & -value) > (best & -best) && (best & (best - 1)) != 0;
        if (total > best_votes || (same_run && rounder)) {
            best = value;
            best_votes = total;
            same_run = true;
        }
    }
    free(votes.changes);
    return best;
}

static void propose_two_clauses(Search *search, uint64_t cap)
{
    Votes floors = votes_new();
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        uint64_t first_choice = largest_divisor(at->global, cap);
        uint64_t passed_over = next_divisor(at->global, cap);
        if (at->local > cap)
            vote(floors, first_choice + 1, 0);
        else if (passed_over && passed_over <= search->max_local)
            vote(floors, 1, first_choice + 1);
    }
    uint64_t floor = votes_winner(floors);

    Votes wide_caps = votes_new();
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        if (largest_divisor(at->global, cap) < floor)
            vote(wide_caps, at->local, next_divisor(at->global, at->local));
    }
    propose(search, (SplitRule){.family = RULE_DIVISOR,
                                .cap = cap,
                                .floor = floor,
                                .wide_cap = votes_winner(wide_caps)});
}

static void propose_divisor(Search *search)
{
    /* With a second clause, this many sizes above `cap` can be chosen and never passed over. */
    const uint64_t max_gap = 16;

    Votes caps = votes_new();
    uint64_t least_passed_over = RULE_MAX_PARAMETER;
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        uint64_t passed_over = next_divisor(at->global, at->local);
        vote(caps, at->local, passed_over);
        if (passed_over)
            least_passed_over = min_u64(least_passed_over, passed_over);
    }
    uint64_t voted_cap = votes_winner(caps);
    propose(search, (SplitRule){.family = RULE_DIVISOR, .cap = voted_cap});

    /* Neither clause passes over a divisor within `cap`. Round numbers go first. */
    for (uint64_t multiple = max_gap; multiple > 0; multiple /= 2) {
        for (uint64_t gap = 1; gap <= max_gap && gap < least_passed_over; gap++) {
            uint64_t cap = least_passed_over - gap;
            if (common_divisor(cap, max_gap) == multiple && search->best_misses > 0)
                propose_two_clauses(search, cap);
        }
    }

    /* A few exceptions spoil that bound, but not the vote. */
    if (search->best_misses > 0)
        propose_two_clauses(search, voted_cap);
}

static void propose_common_factor(Search *search)
{
    uint64_t cap = 1;
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        if (at->local < at->global)
            cap = max_u64(cap, at->local);
    }
    propose(search, (SplitRule){.family = RULE_COMMON_FACTOR, .cap = cap});

    Votes floors = votes_new();
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        uint64_t factor = common_divisor(at->global, cap);
        if (at->local != factor)
            vote(floors, at->global * factor + 1, 0);
        else if (at->global != factor)
            vote(floors, 1, at->global * factor + 1);
    }
    propose(search,
            (SplitRule){.family = RULE_COMMON_FACTOR, .cap = cap, .floor = votes_winner(floors)});
}

/* `uncut` is the balanced rule before its second clause, and `whole` its local size for each
 * sample. */
static void propose_cuts(Search *search, SplitRule uncut, const uint64_t *whole)
{
    /* The most groups seen after a cut can be a little short of the target. */
    const uint64_t max_shortfall = 4;

    uint64_t most_groups = 0;
    for (size_t i = 0; i < search->count; i++) {
        const Sample *at = &search->samples[i];
        if (at->local != whole[i])
            most_groups = max_u64(most_groups, at->global / at->local);
    }

    SplitRule rule = uncut;
    for (rule.groups = max_u64(most_groups, 2);
         rule.groups <= min_u64(most_groups + max_shortfall, RULE_MAX_PARAMETER) &&
         search->best_misses > 0;
         rule.groups++) {
        Votes floors = votes_new();
        for (size_t i = 0; i < search->count; i++) {
            const Sample *at = &search->samples[i];
            uint64_t cuts = rule.groups / (at->global / whole[i]);
            uint64_t grains = whole[i] / common_divisor(at->global, rule.grain);
            if (largest_divisor(grains, cuts) == 1)
                continue;

            if (at->local != whole[i])
                vote(floors, 1, whole[i] / cuts + 1);
            else
                vote(floors, whole[i] / cuts + 1, 0);
        }
        rule.floor = votes_winner(floors);
        propose(search, rule);
    }
}

static void propose_balanced(Search *search)
{
    const uint64_t max_grain = 64;
    uint64_t *whole = alloc_array(search->count, sizeof *whole);

    for (uint64_t grain = 1; grain <= max_grain && search->best_misses > 0; grain *= 2) {
        /* No cap is below the largest local size, nor reaches a divisor passed over where so many
         * groups were left that no cut can be the reason. */
        Votes caps = votes_new();
        for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
            uint64_t factor = common_divisor(at->global, grain);
            uint64_t passed_over = factor * next_divisor(at->global / factor, at->local / factor);
            if (at->global > search->max_local)
                vote(caps, search->max_local, passed_over);
        }

        SplitRule rule = {.family = RULE_BALANCED, .cap = votes_winner(caps), .grain = grain};
        propose(search, rule);
        for (size_t i = 0; i < search->count; i++)
            whole[i] = split_rule_predict(&rule, shape_1d(search->samples[i].global)).size[0];
        propose_cuts(search, rule, whole);
    }
    free(whole);
}

/* A few exceptions can tip a vote to a near neighbour of the right parameter. */
static void refine(Search *search)
{
    const uint64_t reach = 32;
    const size_t nearly_right = search->count / 20;

    for (size_t before = nearly_right; search->best_misses > 0 && search->best_misses < before;) {
        before = search->best_misses;
        SplitRule rule = search->best;
        uint64_t *const parameters[] = {&rule.cap, &rule.floor, &rule.wide_cap};

        for (size_t i = 0; i < COUNT_OF(parameters); i++) {
            rule = search->best;
            uint64_t centre = *parameters[i];
            uint64_t last = centre ? min_u64(centre + reach, RULE_MAX_PARAMETER) : 0;
            for (uint64_t value = centre > reach ? centre - reach : 1; value <= last; value++) {
                *parameters[i] = value;
                propose(search, rule);
            }
        }
    }
}

bool rule_misses(const SplitRule *rule, const Split *split)
{
    Shape predicted = split_rule_predict(rule, split->global);
    return predicted.dims && !shape_equal(predicted, split->local);
}

/* Decided by a hash, so that neither part lacks the even sizes, the primes or the large ones. */
static bool is_fitted(const Split *split, size_t count)
{
    double share = 2.0 / 3;
    if ((double)count * share > MAX_SAMPLES && split->global.size[0] > MAX_SAMPLES)
        share = (double)MAX_SAMPLES / (double)count / 2;
    return split->global.dims == 1 && random_unit(&(Random){split->global.size[0]}) < share;
}

static RuleReach find_reach(SplitRule rule, const Split *splits, size_t count)
{
    static const RuleReach reaches[] = {RULE_FIRST_DIMENSION, RULE_IN_TURN};

    for (size_t r = 0; r < COUNT_OF(reaches); r++) {
        rule.reach = reaches[r];
        size_t shapes = 0;
        bool missed = false;
        for (size_t i = 0; i < count && !missed; i++) {
            shapes += splits[i].global.dims > 1;
            missed = splits[i].global.dims > 1 && rule_misses(&rule, &splits[i]);
        }
        if (!missed && shapes >= MIN_SHAPES)
            return rule.reach;
    }
    return RULE_1D_ONLY;
}

static Search search_families(const Split *splits, size_t count)
{
    Search search = {.max_local = 1};
    for (size_t i = 0; i < count; i++) {
        if (is_fitted(&splits[i], count)) {
            Sample sample = {splits[i].global.size[0], splits[i].local.size[0]};
            APPEND(search.samples, search.count) = sample;
            search.max_local = max_u64(search.max_local, min_u64(sample.local, RULE_MAX_PARAMETER));
        }
    }

    search.best = (SplitRule){.family = RULE_FIXED, .cap = search.max_local};
    search.best_misses = search.count + 1;
    propose(&search, search.best);
    propose(&search, (SplitRule){.family = RULE_CLIPPED, .cap = search.max_local});

    void (*const families[])(Search *) = {propose_common_factor, propose_divisor, propose_balanced};
    for (size_t i = 0; i < COUNT_OF(families) && search.best_misses > 0; i++)
        families[i](&search);
    refine(&search);

    free(search.samples);
    search.samples = NULL;
    return search;
}

RuleFit rule_fit(const Split *splits, size_t count)
{
    Search search = search_families(splits, count);
    RuleFit fit = {.rule = search.best, .fitted = search.count};
    fit.rule.reach = find_reach(fit.rule, splits, count);

    size_t held_out_1d = 0;
    for (const Split *at = splits; at < splits + count; at++) {
        if (is_fitted(at, count) || (at->global.dims > 1 && fit.rule.reach == RULE_1D_ONLY))
            continue;
        fit.held_out++;
        held_out_1d += at->global.dims == 1;
        fit.held_out_misses += rule_misses(&fit.rule, at);
    }

    fit.misses = search.best_misses + fit.held_out_misses;
    fit.found = fit.fitted >= MIN_SAMPLES && held_out_1d >= MIN_SAMPLES / 4 &&
                search.best_misses * SAMPLES_PER_MISS <= fit.fitted &&
                fit.held_out_misses * SAMPLES_PER_MISS <= held_out_1d;
    return fit;
}
