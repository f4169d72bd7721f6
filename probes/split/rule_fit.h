/* Finds the rule behind observed splits: one that is exact wherever it predicts, or none. */
#pragma once

#include "probes/split/rule.h"
#include "probes/split/series.h"

typedef struct {
    bool found;
    SplitRule rule; /* the best of any family, even if it is not `found` */
    uint64_t every_size_to;
    size_t fitted;   /* 1D sizes that chose the rule's parameters */
    size_t held_out; /* other sizes that it was tested on */

    /* In a rule that is found, these all lie past its `up_to`. */
    size_t held_out_misses;
    size_t misses; /* among both */
} RuleFit;

/* Fits on about two thirds of the 1D sizes, and tests on all. A rule that fails only at large sizes
 * gets a bound well below them. It reaches to 2D, and then to 3D, if it misses no such shape. */
RuleFit rule_fit(const Split *splits, size_t count);

/* Whether the rule covers this size and predicts another local size. */
bool rule_misses(const SplitRule *rule, const Split *split);
