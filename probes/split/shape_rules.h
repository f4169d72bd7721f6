/* The families that look at all of a size's dimensions together, for split_rule_predict(). */
#pragma once

#include "probes/split/rule.h"

/* The most subgroups in a group that RULE_POWER_OF_TWO makes of powers of two. */
enum {
    POWER_OF_TWO_SUBGROUPS = 32
};

Shape predict_fullest_subgroups(const SplitRule *rule, Shape global);
Shape predict_power_of_two(const SplitRule *rule, Shape global);
Shape predict_prime_factors(const SplitRule *rule, Shape global);
Shape predict_divisor_or_cap(const SplitRule *rule, Shape global);
