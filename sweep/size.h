/* The experiment at one global size. */
#pragma once

#include "core/probe_result.h"
#include "sweep/bounds.h"
#include "sweep/check.h"

/* What lasts from one size to the next. */
typedef struct {
    Variants variants;
    WordKernels kernels;
    Counter counter;
    ProbeResult *result;
    Series *sizes; /* the result's, like the next three */
    Series *shapes;
    Series *rejected;
    Series *local_arguments;
} SweepBench;

/* Where an earlier worker left off at this size. */
typedef struct {
    const cJSON *verdicts; /* may be NULL */
    CheckOrder order;
    bool given_input_only;
} Resumption;

typedef enum {
    SIZE_DONE,
    SIZE_NONE_RIGHT, /* it is recorded, but has no launch to recommend */
    SIZE_RESTART,    /* see Trials.needs_restart */
    SIZE_FAILED      /* as the error says; `unsupported` if the user must change the input */
} SizeOutcome;

/* Adds a row to `sizes`, and its launches to `shapes` and `rejected`. */
SizeOutcome sweep_size(SweepBench *bench, Shape global, Resumption resumption, Error *error);

/* record.c. `best` is the fastest launch that ran through, whether it is verified or not, or NULL.
 */
typedef struct {
    const Candidate *best;
    const CheckOutcome *check;
    Estimate overhead_us;
    LaunchBounds bounds;
} SizeFindings;

void sweep_record_size(const SweepBench *bench, const Candidates *candidates,
                       const SizeFindings *found);
