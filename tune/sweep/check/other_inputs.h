/* Tries launches on inputs that are made from the given one, where a tolerance could hide a
 * dropped item: arithmetic is exact there, or each item counts for much.
 * - Quarters: every float is 1/4 or 1/2, and in long sums most are 0. Sums and products are then
 *   exact, as the output's trailing zeros prove, so any difference is wrong, however small. A
 *   launch that is equal here, and near on shorter sums of the given values, is right even if
 *   the reference rounds far more. Quarters do not count for a buffer whose values jump under
 *   noise, as when the kernel breaks ties.
 * - Zeros, where quarters are not exact, or tiny values if zeros give infinities or NaN. exp()
 *   is exact there, so a softmax counts its items. A difference near what one item makes is
 *   unproven.
 * - The given input with ever more floats 0, where zeros add nothing; for a maximum or minimum,
 *   a few floats drawn many times. Each remaining item counts for much, and launches are judged
 *   as on the given input.
 * - The given input with its last float the largest, and then the smallest, where few integers
 *   come from many floats. That shows whether the search for an index reads to the end, and any
 *   difference is wrong. */
#pragma once

#include "tune/sweep/check/expected.h"

/* For launches that have been through evidence_on_given_input(): revises each `match`. The buffers
 * are left with the given input. */
bool other_inputs_compare(Trials *trials, Expected *given, Candidate **launches, size_t count,
                          Error *error);
