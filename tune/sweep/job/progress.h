/* The worker's messages about what it is doing; see sweep.h. */
#pragma once

#include "harness/workers/worker.h"

typedef enum {
    PHASE_OWN, /* bounded work of ours, which a short deadline for the kernel must not cut off */
    PHASE_BUILD,
    PHASE_REFERENCE,  /* a fault ends the sweep */
    PHASE_KERNEL,     /* a fault costs a candidate */
    PHASE_OTHER_INPUT /* a launch that passed meets an input of ours; a fault costs those inputs */
} SweepPhase;

typedef struct {
    Channel *channel;

    /* A wrong launch has run in this process's own memory, so a later crash may be its doing. */
    bool tainted;
    bool names_every_launch;
    bool any_ran; /* some candidate at this size has run to its end */

    double last_told_us;
    bool told_candidate; /* the latest message named one */
} Progress;

/* With `names_candidate`, the text is a candidate_name(). */
void progress_tell(Progress *progress, SweepPhase phase, bool names_candidate, const char *doing);

/* Whether a repeated launch needs a message. Each message wakes the main process, so most are not.
 */
bool progress_is_due(const Progress *progress);
