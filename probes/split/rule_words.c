/* A split rule in words. */
#include "probes/split/rule.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/split/shape_rules.h"

static void describe_divisor(const SplitRule *rule, char **words)
{
    text_append(words, "The largest divisor of the global size up to %" PRIu64, rule->cap);
    if (rule->wide_cap)
        text_append(words, "; if that is below %" PRIu64 ", the largest up to %" PRIu64,
                    rule->floor, rule->wide_cap);
    if (rule->grain > 1)
        text_append(words, " that keeps the size's common factor with %" PRIu64, rule->grain);
    if (rule->groups)
        text_append(words,
                    "; then cut evenly into at most %" PRIu64 " groups in all, if that many "
                    "would still hold %" PRIu64 " items each",
                    rule->groups, rule->floor);
}

static void describe_common_factor(const SplitRule *rule, char **words)
{
    text_append(words, "The greatest common factor of the global size and %" PRIu64, rule->cap);
    if (rule->floor)
        text_append(words, "; but the whole size, if size times factor is below %" PRIu64,
                    rule->floor);
    if (rule->floor && rule->grain)
        text_append(words, " and the factor below %" PRIu64, rule->grain);
}

static void describe_prime_factors(const SplitRule *rule, char **words)
{
    text_append(words,
                "whole size, if that is at most %" PRIu64 "; else its prime factors up to 251, "
                "smallest first, while their product is at most %" PRIu64,
                max_u64(rule->cap, rule->wide_cap), rule->cap);
}

static void describe_power_of_two(const SplitRule *rule, char **words)
{
    text_append(words,
                "The largest power of two from %" PRIu64 " to %" PRIu64
                " that divides the global size",
                rule->grain, min_u64(rule->cap, POWER_OF_TWO_SUBGROUPS * rule->grain));
    if (rule->wide_cap)
        text_append(words, " (to %" PRIu64 ", for a size of just that)", rule->wide_cap);
    text_append(words, "; else the ");
    describe_prime_factors(rule, words);
}

static void describe_1d(const SplitRule *rule, bool padded, char **words)
{
    switch (rule->family) {
    case RULE_DIVISOR:
    case RULE_BALANCED:
        describe_divisor(rule, words);
        break;
    case RULE_COMMON_FACTOR:
        describe_common_factor(rule, words);
        break;
    case RULE_CLIPPED:
        text_append(words,
                    "%" PRIu64 ", or the global size if that is less; the last group is short",
                    rule->cap);
        break;
    case RULE_FIXED:
        text_append(words, "Always %" PRIu64 "%s", rule->cap,
                    rule->cap == 1 ? ": each work-item is a work-group of its own"
                    : padded       ? ", with the global size padded up to a multiple of it"
                                   : "; the last group is short");
        break;
    case RULE_FULLEST_SUBGROUPS:
        text_append(words,
                    "The largest divisor of the global size up to %" PRIu64 " that is a multiple "
                    "of %" PRIu64 "; if there is none, the largest divisor or the largest power of "
                    "two among them, whichever fills its subgroups better",
                    rule->cap, rule->grain);
        break;
    case RULE_POWER_OF_TWO:
        describe_power_of_two(rule, words);
        break;
    case RULE_PRIME_FACTORS:
        text_append(words, "The ");
        describe_prime_factors(rule, words);
        break;
    case RULE_DIVISOR_OR_CAP:
        text_append(words,
                    "The largest divisor of the global size up to %" PRIu64 ", if that is a "
                    "multiple of %" PRIu64 "; else %" PRIu64 ", or the global size if that is "
                    "less, and the last group is short",
                    rule->cap, rule->grain, rule->cap);
        break;
    }
}

static const char *whole_shape_words(RuleFamily family)
{
    switch (family) {
    case RULE_POWER_OF_TWO:
        return "the dimensions take powers of two in turn; a large size that has too few gets the "
               "divisors that need the fewest subgroups";
    case RULE_PRIME_FACTORS:
        return "a large size gets the largest group of divisors in x and y, in proportions near "
               "its own";
    case RULE_DIVISOR_OR_CAP:
        return "the dimensions take divisors in turn; failing that, the group lies along the "
               "longest one";
    default:
        return "the dimensions take their divisors in turn";
    }
}

static void describe_reach(const SplitRule *rule, char **words)
{
    const char *where = rule->not_in_3d ? "2D" : "2D and 3D";

    switch (rule->reach) {
    case RULE_1D_ONLY:
        text_append(words, " This holds in 1D only.");
        break;
    case RULE_FIRST_DIMENSION:
        if (rule->family != RULE_FIXED || rule->cap > 1)
            text_append(words, " In %s this sizes x, and %s 1.", where,
                        rule->not_in_3d ? "y gets" : "y and z get");
        break;
    case RULE_IN_TURN:
        text_append(words, " In %s, %s in turn take what is left of the %" PRIu64 ".", where,
                    rule->not_in_3d ? "x and y" : "x, y and z", rule->cap);
        break;
    case RULE_WHOLE_SHAPE:
        text_append(words, " In %s, %s.", where, whole_shape_words(rule->family));
        break;
    }
}

char *split_rule_describe(const SplitRule *rule, bool padded)
{
    char *words = NULL;
    describe_1d(rule, padded, &words);
    text_append(&words, ".");
    describe_reach(rule, &words);

    if (rule->up_to)
        text_append(&words,
                    " It is known to hold only up to %" PRIu64
                    " work-items; larger sizes are split otherwise.",
                    rule->up_to);
    return words;
}
