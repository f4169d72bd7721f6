/* Each family proposes a few rules, reading its parameters off the samples. The proposal with the
 * fewest misses wins, and of equals the earliest: simple families and round numbers come first. */
#include "probes/split/rule_search.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"

enum {
    MIN_SUBGROUP = 4,
    MAX_SUBGROUP = 128
};

typedef struct {
    const Sample *samples;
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

        bool rounder = (value & -value) > (best & -best) && !is_power_of_two(best);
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
}

static void propose_common_factor(Search *search)
{
    uint64_t cap = 1;
    for (const Sample *at = search->samples; at < search->samples + search->count; at++) {
        if (at->local < at->global)
            cap = max_u64(cap, at->local);
    }
    cap = min_u64(cap, RULE_MAX_PARAMETER);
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

    for (uint64_t grain = MIN_SUBGROUP; grain * grain < cap; grain *= 2)
        propose(search, (SplitRule){RULE_COMMON_FACTOR, .cap = cap, .floor = cap, .grain = grain});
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
    uint64_t *whole = temp_array(search->count, sizeof *whole);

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
}

/* These families have so few likely parameters that all are tried. */
static void propose_subgroup_rules(Search *search)
{
    uint64_t largest = search->max_local;
    uint64_t power = power_of_two_at_least(largest);

    propose(search, (SplitRule){.family = RULE_PRIME_FACTORS, .cap = power});
    for (uint64_t grain = MIN_SUBGROUP; grain <= min_u64(largest, MAX_SUBGROUP); grain *= 2) {
        SplitRule rule = {.cap = largest, .grain = grain};
        rule.family = RULE_FULLEST_SUBGROUPS;
        propose(search, rule);
        rule.family = RULE_DIVISOR_OR_CAP;
        propose(search, rule);

        rule.family = RULE_POWER_OF_TWO;
        for (rule.cap = power; rule.cap >= max_u64(power / 4, grain); rule.cap /= 2) {
            rule.wide_cap = rule.cap < power ? power : 0;
            propose(search, rule);
        }
    }
}

SplitRule rule_search(const Sample *samples, size_t count, size_t *misses)
{
    Search search = {samples, count, .max_local = 1, .best_misses = count + 1};
    for (size_t i = 0; i < count; i++)
        search.max_local = max_u64(search.max_local, min_u64(samples[i].local, RULE_MAX_PARAMETER));

    propose(&search, (SplitRule){.family = RULE_FIXED, .cap = search.max_local});
    propose(&search, (SplitRule){.family = RULE_CLIPPED, .cap = search.max_local});

    void (*const families[])(Search *) = {propose_common_factor, propose_divisor, propose_balanced,
                                          propose_subgroup_rules};
    for (size_t i = 0; i < COUNT_OF(families) && search.best_misses > 0; i++)
        families[i](&search);

    *misses = search.best_misses;
    return search.best;
}
