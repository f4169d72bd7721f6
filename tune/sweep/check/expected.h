/* What one launch leaves on one input, kept to hold other launches against. */
#pragma once

#include "tune/sweep/check/rounding.h"
#include "tune/sweep/check/trial.h"

/* Starts as {0}, and needs expected_release(). Each array has an entry for each buffer. */
typedef struct {
    Candidate *source;
    Candidate
        as_run; /* the source as it was then, so that only the noise differs in its later runs */
    Input input;
    size_t count; /* of buffers; 0 if the source did not run through */

    Buffer **copies; /* on the device; NULL where the source left the input as it was */
    Standard *standards;
    char **inputs; /* on the host; NULL, and the standard empty, until they are needed */
    uint64_t changed_words;
} Expected;

/* Loads the input, and runs the source on it. Only on the given input is the source rejected if it
 * does not run through. */
bool expected_make(Expected *expected, Trials *trials, Candidate *source, Input input,
                   Error *error);
void expected_release(Expected *expected);

/* Whether launches that leave this output are thereby shown to agree: CHECKED_BY_AGREEMENT, or why
 * not. *argument is set to the buffer that a reason speaks of. */
Checked expected_is_evidence(const Expected *expected, const Buffers *buffers, size_t *argument);

/* The outputs that the buffers now hold, as a temporary array, or NULL after a failure. An entry is
 * empty where the buffer is ignored or equal to the expected one. Each needs output_free(). */
Output *expected_read_different(Expected *expected, const Buffers *buffers, Error *error);

/* Compares one of those. Where that needs it, the source runs on noisy inputs to show how far
 * rounding can move each value. */
bool expected_difference(Expected *expected, Trials *trials, size_t buffer, const Output *found,
                         Tolerance tolerance, Difference *difference, Error *error);

/* Sets, for each buffer, whether a little noise on this input makes some value jump, as when the
 * kernel breaks a tie. The buffers keep the input that they have. */
bool expected_find_jumps(Trials *trials, Candidate *source, Input input, bool *jumps, Error *error);
