/* Each of these adds departures of one sort to members that have a result. */
#pragma once

#include "report/fleet/cards.h"
#include "report/fleet/usual.h"

/* Failed and inconclusive probes, and warnings. */
void depart_by_itself(Member *member, const Criteria *criteria);

/* Another driver or method than the group's, and probes that only other cards have run. */
void depart_from_usual_setup(Member *member, const Group *group, const Criteria *criteria);

/* What `compare` would find against the baseline, which the member must have. */
void depart_from_baseline(Member *member, const Criteria *criteria);

/* Adds a departure to each card of the group's model that has no result through its backend. */
void depart_for_missing_backend(const CardList *cards, const Group *group);

/* peers.c: sets each finding of each member against the usual value and against the best card.
 * Timings are judged among the cards that share a method, and times that the host paces within each
 * host. */
void depart_from_peers(const Group *group, const Criteria *criteria);

/* evidence.c: the last step for a card that would pass: it is not judged if it has findings that
 * nothing was set against. A backend that keeps up with another of the card's shares its evidence.
 */
void depart_for_lack_of_evidence(const Card *card, const Criteria *criteria);
