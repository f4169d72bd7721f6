/* A group of cards may fall into two camps, of which the smaller is the healthy one. */
#pragma once

#include "core/probe_result.h"

/* Whether so many of a group's cards are more than luck: two, and one in a hundred. */
bool is_camp(size_t cards, size_t group_size);

typedef struct {
    size_t first;
    size_t count; /* 0 if there is no such camp */
} Camp;

/* The best camp among those that are better than `common` by more than the threshold, and that a
 * gap parts from the rest. `findings` are sorted best first. The threshold of a count is 0. */
Camp find_better_camp(const Finding *findings, size_t count, double common, double threshold);
