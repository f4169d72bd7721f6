/* Decides which launches at one size are right: those that give the reference's output, or all of
 * them if they all agree. Otherwise none is, and they are sorted into sets that agree. */
#pragma once

#include "sweep/expected.h"

typedef struct {
    long first;   /* a candidate to launch before all others, or NO_CANDIDATE */
    size_t limit; /* those from this index on are left untried */
} CheckOrder;

typedef struct {
    Checked checked;
    Hint hint;
    size_t argument;   /* that the hint, or the reason for no check, is about */
    Expected expected; /* the right output, if the size is verified; release it */
    uint64_t changed_words;
} CheckOutcome;

bool check_candidates(Trials *trials, CheckOrder order, CheckOutcome *outcome, Error *error);

/* Checks a launch that passed once more, since one with a race may be right only at times. If it
 * now differs, it is rejected, or else the launches no longer all agree. */
bool check_again(Trials *trials, Candidate *candidate, CheckOutcome *outcome, Error *error);
