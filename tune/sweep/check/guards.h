/* The zones on both sides of each buffer, which show a launch that writes outside it. */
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
