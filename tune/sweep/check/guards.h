/* The zones on both sides of each buffer, which show a launch that writes outside it. They hold
 * other values in each run (ordinary, huge, negative, or like the input), so that a clamp cannot
 * leave them as they were, and a stray read changes the output. */
#pragma once

#include "tune/sweep/check/buffers.h"

/* Call it before buffers_reset(), since it may touch the last bytes of the data. */
bool guards_fill(const Buffers *buffers, GuardPattern pattern, Error *error);

typedef struct {
    bool found;
    size_t argument;
    bool before_start;
    bool went_far; /* it may have gone on into other memory */
} Overrun;

bool guards_check(const Buffers *buffers, GuardPattern pattern, Overrun *overrun, Error *error);
