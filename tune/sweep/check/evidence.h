/* Whether a launch computes what another computes, on the given input. */
#pragma once

#include "tune/sweep/check/expected.h"

/* Runs the launch on the given input, and sets its `match` and what goes with that. A launch that
 * fails or strays is rejected instead. */
bool evidence_on_given_input(Trials *trials, Expected *given, Candidate *launch, Error *error);

/* Runs it on the given input again, until it has run `runs` times and at least once more. Its
 * `match` changes only if it is then far off. */
bool evidence_repeat(Trials *trials, Expected *given, Candidate *launch, size_t runs, Error *error);

/* No sum has more terms than the largest buffer has numbers, or the problem has items. */
double evidence_most_terms(const Trials *trials);

/* The job's, with that of the wide float types multiplied by `factor`. */
Tolerance evidence_tolerance(const Trials *trials, double factor);

/* Notes in the launch that it differs so in this buffer. */
void evidence_blame(Candidate *launch, const Buffers *buffers, size_t buffer,
                    Difference difference);
