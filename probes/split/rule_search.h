/* Searches the families for the rule that fits 1D splits best. */
#pragma once

#include "probes/split/rule.h"

typedef struct {
    uint64_t global;
    uint64_t local;
} Sample;

/* The rule with the fewest misses, however many those are. Its reach is 1D. */
SplitRule rule_search(const Sample *samples, size_t count, size_t *misses);
