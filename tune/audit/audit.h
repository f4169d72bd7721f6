/* A program's launches, judged on one device and ranked. */
#pragma once

#include "tune/audit/verdict.h"
#include "tune/replay/replay.h"

typedef struct {
    size_t kernels;
    double launches;
    double time_us;
    double recoverable_us; /* the estimates; for AUDIT_UNKNOWN, the most that is suspected */
} VerdictSum;

/* What the time between launches costs. Each is NaN where it is unknown. */
typedef struct {
    double span_us;
    double idle_us;
    double pause_us; /* the part of that in pauses of PAUSE_US and more */

    /* What a graph would save: by the measured costs of launching, and if it also removes all the
     * host's work in the gaps. Neither counts the pauses. */
    double graph_saves_us;
    double graph_saves_most_us;
} Gaps;

typedef struct {
    const LaunchList *list;
    Profile profile;
    Costs costs;
    bool model_confirmed; /* the trace names the model of the result */

    JudgedKernel *kernels; /* the most recoverable time first, and then the most time */
    size_t count;
    VerdictSum sums[AUDIT_VERDICT_COUNT];
    double launches;
    double gpu_time_us;
    Estimate resizing_saves_us; /* the sum of the four misfits, without merging short launches */
    Gaps gaps;
    Replayed *replays; /* one for each kernel; NULL until audit_replay() */
} Audit;

/* Fails if the result is of another model than the launches, or holds too little for a trace; a
 * recording can still be measured. Both must outlive the audit, which is temporary. */
bool audit_make(const LaunchList *list, const Result *result, Audit *audit, Error *error);
