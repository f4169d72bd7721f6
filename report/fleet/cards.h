/* A fleet's cards, each with the results that it is judged by, and the outcome for it. */
#pragma once

#include "report/batch.h"
#include "report/fleet/matching.h"

typedef enum {
    OUTCOME_PASS,
    OUTCOME_FAIL,
    OUTCOME_MISSING,
    OUTCOME_NOT_JUDGED,
    OUTCOME_COUNT
} CardOutcome;

extern const char *const OUTCOME_NAMES[OUTCOME_COUNT];
extern const CardOutcome WORST_FIRST[OUTCOME_COUNT];

/* The batches must outlive the list; `baseline` may be empty. A result counts as none if it is no
 * newer than its own baseline, or more than `max_age_days` older than the newest of `current`. */
CardList cards_gather(const ResultBatch *current, const ResultBatch *baseline, double max_age_days,
                      const Criteria *criteria);

CardOutcome card_outcome(const Card *card);
CardOutcome member_outcome(const Member *member);
bool card_has_baseline(const Card *card);

/* Those of all its members, and then one with no subject. */
const Departure *card_departures(const Card *card);

/* Whether the member is a run on part of a card (`run --units`) that was also measured whole. */
bool card_has_whole_of(const Card *card, const Member *member);

/* How many boards the cards that are not CPUs stand for: the MIG instances of one count once,
 * though each is judged as a card of its own. */
size_t cards_count_boards(const CardList *list);

/* Whether it is a MIG instance. Results of 0.2.0 and earlier show that only in the device's name.
 */
bool device_is_partition(const DeviceRecord *device);

/* Whether they are one result, or MIG instances that are not known to be of different boards. */
bool results_share_board(const Result *one, const Result *other);
