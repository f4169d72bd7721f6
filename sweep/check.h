/* Launches every candidate once, and rejects those whose output is wrong. */
#pragma once

#include "sweep/trial.h"

typedef struct {
    long first;   /* a candidate to launch before all others, or NO_CANDIDATE */
    size_t limit; /* those from this index on are left untried */
} CheckOrder;

typedef struct {
    Checked checked;
    bool has_expected;
    Output expected;        /* release it */
    ArgumentSet changed;    /* by any launch that passed */
    uint64_t changed_words; /* by the fastest; set by check_find_inputs() */
} CheckOutcome;

bool check_candidates(Trials *trials, CheckOrder order, CheckOutcome *outcome, Error *error);

/* The changed buffers that must be restored before a timed launch of the kernel. One that it only
 * writes is left alone, since restoring it would push other data out of the cache. */
bool check_find_inputs(Trials *trials, Candidate *fastest, CheckOutcome *outcome,
                       ArgumentSet *inputs, Error *error);
