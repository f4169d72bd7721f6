/* The --compare that would make two different outputs agree, to suggest it. */
#pragma once

#include "tune/sweep/check/output.h"

/* For two outputs of one input that differ in place; COMPARE_IN_PLACE if nothing suggests another.
 * `most_terms` is the size of the problem. */
CompareBy output_likely_comparison(const Output *found, const Output *expected, const char *input,
                                   double most_terms);
