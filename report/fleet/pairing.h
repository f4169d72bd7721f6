/* Picks, from a member's histories, the results to judge and those to judge them against. */
#pragma once

#include "report/fleet/member.h"

/* Whether it has a baseline, and a later run. */
bool member_has_newer(const Member *member);

typedef struct {
    bool own_baseline; /* the baseline holds the newest runs too: pair each with the one before */
    bool with_user_launches;
    bool optional;       /* the card is judged without this member, so its absence is only noted */
    double stale_before; /* a run that started earlier counts as none */
    const Criteria *criteria;
} Pairing;

/* Fills in `result`, `baseline` and `sources` from the histories, with a departure for each result
 * that is missing, too old, or cannot be put in order. */
void member_pair(Member *member, Pairing pairing);
