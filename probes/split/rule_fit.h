/* Finds the rule behind observed splits. */
#pragma once

#include "probes/split/rule.h"
#include "probes/split/series.h"

typedef struct {
    bool found;
    SplitRule rule;  /* the best of any family, even if it is not good enough to be `found` */
    size_t fitted;   /* 1D sizes that chose the rule's parameters */
    size_t held_out; /* other sizes that the rule covers, and was tested on */
    size_t held_out_misses;
    size_t misses; /* among both */
} RuleFit;

/* Fits on about two thirds of the 1D sizes. A rule is found if it misses at most one in a hundred,
 * both of those and of the rest; it reaches to 2D and 3D only if it misses no shape at all. */
RuleFit rule_fit(const Split *splits, size_t count);

/* Whether the rule covers this size and predicts another local size. */
bool rule_misses(const SplitRule *rule, const Split *split);
