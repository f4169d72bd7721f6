/* A split rule in words. */
#include "probes/split/rule.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/temp.h"
#include "probes/split/shape_rules.h"

static const char *describe_divisor(const SplitRule *rule)
{
    const char *words =
        temp_format("The largest divisor of the global size up to %" PRIu64, rule->cap);
    if (rule->wide_cap)
        temp_append(&words, "; if that is below %" PRIu64 ", the largest up to %" PRIu64,
                    rule->floor, rule->wide_cap);
    if (rule->grain > 1)
        temp_append(&words, " that keeps the size's common factor with %" PRIu64, rule->grain);
    if (rule->groups)
        temp_append(&words,
                    "; then cut evenly into at most %" PRIu64 " groups in all, if that many "
                    "would still hold %" PRIu64 " items each",
                    rule->groups, rule->floor);
    return words;
}

static const char *describe_common_factor(const SplitRule *rule)
{
    const char *words =
        temp_format("The greatest common factor of the global size and %" PRIu64, rule->cap);
    if (rule->floor)
        temp_append(&words, "; but the whole size, if size times factor is below %" PRIu64,
                    rule->floor);
    if (rule->floor && rule->grain)
        temp_append(&words, " and the factor below %" PRIu64, rule->grain);
    return words;
}

static const char *describe_prime_factors(const SplitRule *rule)
{
    return temp_format("whole size, if that is at most %" PRIu64
                       "; else its prime factors up to 251, "
                       "smallest first, while their product is at most %" PRIu64,
                       max_u64(rule->cap, rule->wide_cap), rule->cap);
}

static const char *describe_power_of_two(const SplitRule *rule)
{
    const char *words = temp_format(
        "The largest power of two from %" PRIu64 " to %" PRIu64 " that divides the global size",
        rule->grain, min_u64(rule->cap, POWER_OF_TWO_SUBGROUPS * rule->grain));
    if (rule->wide_cap)
        temp_append(&words, " (to %" PRIu64 ", for a size of just that)", rule->wide_cap);
    return temp_join(words, "; else the ", describe_prime_factors(rule));
}

static const char *describe_1d(const SplitRule *rule, bool padded)
{
    switch (rule->family) {
    case RULE_DIVISOR:
    case RULE_BALANCED:
        return describe_divisor(rule);
    case RULE_COMMON_FACTOR:
        return describe_common_factor(rule);
    case RULE_CLIPPED:
        return temp_format(
            "%" PRIu64 ", or the global size if that is less; the last group is short", rule->cap);
    case RULE_FIXED:
        return temp_format("Always %" PRIu64 "%s", rule->cap,
                           rule->cap == 1 ? ": each work-item is a work-group of its own"
                           : padded       ? ", with the global size padded up to a multiple of it"
                                          : "; the last group is short");
    case RULE_FULLEST_SUBGROUPS:
        return temp_format(
            "The largest divisor of the global size up to %" PRIu64 " that is a multiple "
            "of %" PRIu64 "; if there is none, the largest divisor or the largest power of "
            "two among them, whichever fills its subgroups better",
            rule->cap, rule->grain);
    case RULE_POWER_OF_TWO:
        return describe_power_of_two(rule);
    case RULE_PRIME_FACTORS:
        return temp_format("The %s", describe_prime_factors(rule));
    case RULE_DIVISOR_OR_CAP:
        return temp_format("The largest divisor of the global size up to %" PRIu64 ", if that is a "
                           "multiple of %" PRIu64 "; else %" PRIu64
                           ", or the global size if that is "
                           "less, and the last group is short",
                           rule->cap, rule->grain, rule->cap);
    }
    return NULL;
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

static const char *describe_reach(const SplitRule *rule)
{
    const char *where = rule->not_in_3d ? "2D" : "2D and 3D";
    if (rule->reach == RULE_1D_ONLY)
        return " This holds in 1D only.";
    if (rule->reach == RULE_WHOLE_SHAPE)
        return temp_format(" In %s, %s.", where, whole_shape_words(rule->family));
    if (rule->reach == RULE_IN_TURN)
        return temp_format(" In %s, %s in turn take what is left of the %" PRIu64 ".", where,
                           rule->not_in_3d ? "x and y" : "x, y and z", rule->cap);
    if (rule->family == RULE_FIXED && rule->cap <= 1)
        return "";
    return temp_format(" In %s this sizes x, and %s 1.", where,
                       rule->not_in_3d ? "y gets" : "y and z get");
}

const char *split_rule_describe(const SplitRule *rule, bool padded)
{
    const char *words = temp_join(describe_1d(rule, padded), ".", describe_reach(rule));

    if (rule->up_to)
        temp_append(&words,
                    " It is known to hold only up to %" PRIu64
                    " work-items; larger sizes are split otherwise.",
                    rule->up_to);
    return words;
}
