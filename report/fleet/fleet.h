/* Judges each card of a fleet against its like, its own past and the user's requirements. Nothing
 * here prints, and all that it makes is temporary (see temp.h). */
#pragma once

#include "report/fleet/cards.h"
#include "report/fleet/requirement.h"
#include "report/fleet/usual.h"

/* They must outlive the fleet. */
typedef struct {
    ResultBatch current;
    ResultBatch baseline; /* empty for none */
    Criteria criteria;
    Requirement *requirements;
    size_t requirement_count;
    uint64_t expected_cards; /* 0 for no expectation */
    double max_age_days;     /* behind the newest of `current` */
} FleetParams;

typedef struct {
    size_t cards[OUTCOME_COUNT]; /* by outcome; missing are also those that were only expected */
    size_t new_cards;            /* not in the baseline */

    size_t unknown_requirements; /* those whose finding no result has */
    size_t other_method;         /* cards with timings that were not compared for that reason */
} FleetTally;

typedef struct {
    CardList cards;
    Group *groups;
    size_t group_count;
    bool has_baseline;
    TextList unreadable; /* from both batches */
    TextList notes;      /* sentences about the fleet as a whole */
    TextList shifts;     /* a sentence for each finding that got worse across a whole group */
    FleetTally tally;
} Fleet;

Fleet fleet_judge(const FleetParams *params);

/* Whether something fails the check that is not the outcome of a known card. */
bool fleet_fails_as_a_whole(const Fleet *fleet);

bool fleet_passes(const Fleet *fleet);
bool fleet_card_is_new(const Fleet *fleet, const Card *card);

/* "197 pass, 2 fail, 1 missing", whatever else fails the check, and what it could not compare. */
const char *fleet_summary(const Fleet *fleet);
