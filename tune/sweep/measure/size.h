/* The experiment at one global size. */
#pragma once

#include "core/probe_result.h"
#include "tune/sweep/measure/bounds.h"

/* What lasts from one size to the next. */
typedef struct {
    Lab *lab;
    Progress *progress;
    Variants variants;
    WordKernels kernels;
    Counter counter;
    ProbeResult *result;
} SweepBench;

typedef enum {
    SIZE_DONE,
    SIZE_NONE_RIGHT, /* it is recorded, but has no launch to recommend */
    SIZE_RESTART,    /* see Trials.needs_restart */
    SIZE_FAILED      /* as the error says; `unsupported` if the user must change the input */
} SizeOutcome;

/* Fails, as `unsupported`, if the size has too many launches or builds. */
bool sweep_size_check_limits(SweepBench *bench, Shape global, Error *error);

/* Adds the size's rows to the result. `resumption` has what faults_instruct() says of an earlier
 * worker at this size, and may be NULL. */
SizeOutcome sweep_size(SweepBench *bench, Shape global, const cJSON *resumption, Error *error);
