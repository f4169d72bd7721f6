/* Finds which results belong to one card. It works by sorting, so the time grows as n log n, and
 * the order and the names of the files do not matter. */
#pragma once

#include "report/fleet/member.h"

typedef struct {
    Member *members; /* one for each backend, and for each size of part that it ran on */
    size_t member_count;
} Card;

typedef struct {
    Card *cards; /* by label, then by UUID or address */
    size_t count;
    size_t superseded;    /* results left out because their card has a newer one of each probe */
    size_t relabelled;    /* results that share a UUID with a newer one from another host */
    size_t sweeps;        /* left out, unless there is nothing else */
    const Result *newest; /* that from which --max-age counts; NULL if none has a date */
    bool any_newer;       /* whether any card has run since its baseline */
} CardList;

/* Fills in the cards and their members' histories. Unless `with_user_launches`, a user's launches
 * are kept only for a card that has no other result: it is present, but has not been checked. */
CardList cards_match(const History *current, const History *baseline, bool with_user_launches);
