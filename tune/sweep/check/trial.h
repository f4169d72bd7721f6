/* Launches candidates one at a time, and records what became of each. */
#pragma once

#include "tune/sweep/check/buffers.h"
#include "tune/sweep/search/candidates.h"

typedef struct {
    Candidates *candidates;
    Buffers *buffers;
    Sampler *sampler;
    Progress *progress;
    cJSON *parameters;      /* of the result, which keep the first error of each kind */
    bool needs_restart;     /* set with a failure: a launch may have damaged our own buffers */
    bool given_input_only;  /* the kernel has crashed or hung on an input of ours */
    size_t fruitless_hints; /* launches in a row for which no --compare would have helped */
    uint32_t launches;      /* that were checked; it seeds what they find in local memory */
} Trials;

/* Takes over what earlier workers found at this size: trial_reject()'s messages, by candidate. */
void trials_recall(const Trials *trials, const cJSON *verdicts);

/* Sets the verdict, and tells it to the main process. */
void trial_reject(const Trials *trials, Candidate *candidate, LaunchVerdict verdict);

/* Launches it on the buffers as they are. A refusal, or an error that the device survives, sets the
 * verdict and is no failure. `is_named` tells the main process which candidate it is. */
bool trial_launch(const Trials *trials, Candidate *candidate, bool is_named, double *time_us,
                  Error *error);

/* Launches it on the loaded input, with new values in the guard zones and in local memory. It then
 * has a verdict, and if that is VERDICT_PASSED, its output is in the buffers. */
bool trial_run(Trials *trials, Candidate *candidate, Error *error);

/* A CPU's kernels run in this process, where one that is wrong may have damaged anything. */
void trial_note_stray(const Trials *trials);
