/* A program's first launch often writes values that are already there: zeros over zeros, in the
 * first step of a simulation or past an array's end in a pool. A launch that writes fewer or more
 * of them gives the same output. So launches are also compared with other values in those places.
 */
#pragma once

#include "tune/sweep/check/inquiry.h"

/* Changes the values that the recorded launch left as they were: all floats, but integers only by a
 * little, since they may be indices. In memory that it did not change, integers other than 0 stay.
 */
void marks_set(const Argument *argument, size_t bytes, char *values);

/* Blames the members that are far from the recorded launch on that input. */
bool marks_compare(const Inquiry *inquiry, Error *error);
