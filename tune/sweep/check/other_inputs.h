/* Tries launches on inputs of our own, on which a dropped item cannot pass for rounding: the
 * arithmetic is exact there, or each item counts for much. docs/sweep.md describes the method. */
#pragma once

#include "tune/sweep/check/expected.h"

/* For launches that have been through evidence_on_given_input(): revises each `match`. The buffers
 * are left with the given input. */
bool other_inputs_compare(Trials *trials, Expected *given, Candidate **launches, size_t count,
                          Error *error);
