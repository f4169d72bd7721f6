/* The healthy cards of a group may be its minority. */
#pragma once

#include "core/probe_result.h"

/* Whether so many of a group's cards are more than luck: two, and one in a hundred. */
bool is_quorum(size_t cards, size_t group_size);

typedef struct {
    size_t first;
    size_t count; /* 0 if there is no such minority */
} Minority;

/* The best minority among those that are better than `common` by more than the threshold, and that
 * a gap parts from the rest. `findings` are sorted best first. The threshold of a count is 0. */
Minority find_better_minority(const Finding *findings, size_t count, double common,
                              double threshold);
