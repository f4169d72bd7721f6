/* Gathers the evidence on whether launches compute what one launch computes. They run on the given
 * input, and then on simple ones on which arithmetic is exact, where a dropped item cannot pass for
 * rounding. docs/sweep.md describes the method. */
#pragma once

#include "tune/sweep/check/expected.h"

/* Runs the launch on the given input, and sets its `match` and what goes with that. A launch that
 * fails or strays is rejected instead. */
bool evidence_on_given_input(Trials *trials, Expected *given, Candidate *launch, Error *error);

/* For launches that have been through that: revises each `match` by the other inputs, and by more
 * patterns in the guard zones. The buffers are left with the given input. */
bool evidence_on_other_inputs(Trials *trials, Expected *given, Candidate **launches, size_t count,
                              Error *error);

/* Runs it on the given input again, until it has run `runs` times and at least once more. Its
 * `match` changes only if it is then far off. */
bool evidence_repeat(Trials *trials, Expected *given, Candidate *launch, size_t runs, Error *error);
