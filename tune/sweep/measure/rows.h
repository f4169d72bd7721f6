/* Writes one size into the result: its rows, and the parameters that they refer to. */
#pragma once

#include "core/probe_result.h"
#include "tune/sweep/check/check.h"
#include "tune/sweep/measure/bounds.h"

typedef struct {
    const Candidate *best; /* the fastest launch that ran through, verified or not; may be NULL */
    CheckOutcome check;
    Estimate overhead_us;
    LaunchBounds bounds;
} SizeFindings;

void rows_add_size(ProbeResult *result, const Candidates *candidates, const Buffers *buffers,
                   const SizeFindings *found);
