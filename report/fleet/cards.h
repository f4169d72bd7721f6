/* Sorts a fleet's results, and those of its baseline, by physical card. */
#pragma once

#include "report/fleet/batch.h"
#include "report/fleet/member.h"

typedef struct {
    Member *members; /* one for each backend, and for each size of part that it ran on */
    size_t member_count;
} Card;

typedef struct {
    Card *cards; /* by label, then by UUID or address */
    size_t count;
    size_t superseded; /* results left out because their card has a newer one of each probe */
    size_t relabelled; /* results that share a UUID with a newer one from another host */
    size_t sweeps;     /* left out, unless there is nothing else */
    bool any_newer;    /* whether any card has run since its baseline */
} CardList;

typedef enum {
    OUTCOME_PASS,
    OUTCOME_FAIL,
    OUTCOME_MISSING
} CardOutcome;

extern const char *const OUTCOME_NAMES[];
extern const CardOutcome WORST_FIRST[3];

/* The batches must outlive the list; `baseline` may be empty. A result that is no newer than its
 * own baseline counts as none. */
CardList cards_gather(const ResultBatch *current, const ResultBatch *baseline);
void card_list_free(CardList *list);

CardOutcome card_outcome(const Card *card);
bool card_has_baseline(const Card *card);
