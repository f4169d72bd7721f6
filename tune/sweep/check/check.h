/* Decides which launches at one size are right: those that give the reference's output, or all of
 * them if they all agree. Otherwise none is, and they are sorted into sets that agree. */
#pragma once

#include "tune/sweep/check/expected.h"

typedef struct {
    Checked checked;
    Hint hint;
    size_t argument;   /* that the hint, or the reason for no check, is about */
    Expected expected; /* the right output, if the size is verified; release it */
    uint64_t changed_words;
} CheckOutcome;

/* After a fault, `first` is a candidate to launch before all others, and those past the last that
 * `stop_after` names are left untried. Either may be NULL. */
bool check_candidates(Trials *trials, const char *first, const cJSON *stop_after,
                      CheckOutcome *outcome, Error *error);

/* Checks a launch that passed once more, since one with a race may be right only at times. If it
 * now differs, it is rejected, or else the launches no longer all agree. */
bool check_again(Trials *trials, Candidate *candidate, CheckOutcome *outcome, Error *error);
