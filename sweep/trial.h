/* Launches candidates one at a time, and records what became of each. */
#pragma once

#include "sweep/candidates.h"

typedef struct {
    Candidates *candidates;
    cJSON *parameters;  /* of the result, which keep the first error of each kind */
    bool needs_restart; /* set with a failure: a launch may have damaged our own buffers */
} Trials;

/* Takes over what earlier workers found at this size, from an array of trial_reject()'s messages.
 */
void trials_recall(const Trials *trials, const cJSON *verdicts);

/* Sets the verdict, and tells it to the main process. */
void trial_reject(const Trials *trials, Candidate *candidate, LaunchVerdict verdict);

/* Launches it on the buffers as they are. A refusal, or an error that the device survives, sets the
 * verdict and is no failure. `is_named` tells the main process which candidate it is. */
bool trial_launch(const Trials *trials, Candidate *candidate, bool is_named, double *time_us,
                  Error *error);

/* Launches it on the input and checks the guard zones. It then has a verdict, and if that is
 * VERDICT_PASSED, its output is in the buffers. */
bool trial_run(Trials *trials, Candidate *candidate, Error *error);

/* Whether the buffers hold this output. A difference is noted in the candidate. */
bool trial_matches(const Trials *trials, Candidate *candidate, const Output *expected,
                   bool *matches, Error *error);

/* The two together: a candidate that leaves another output is rejected. */
bool trial_check(Trials *trials, Candidate *candidate, const Output *expected, Error *error);
