/* Which set of launches that agree may be taken for right, where the user trusts none. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sweep/verdict.h"

/* One launch that ran, in a stated shape. */
typedef struct {
    size_t set; /* launches with the same output have the same number */
    uint64_t group_size;
    bool has_several_groups;
    bool has_numbers; /* as in Output */
} Voter;

/* Sets *winner for CHECKED_BY_AGREEMENT. The sets are numbered from 0 to below `set_count`. */
Checked agreement_judge(const Voter *voters, size_t count, size_t set_count, size_t *winner);
