#pragma once

#include "report/fleet/cards.h"

/* The last step for a card that would pass: it is not judged if it has findings that nothing was
 * set against. A backend that keeps up with another of the card's shares its evidence. */
void depart_for_lack_of_evidence(const Card *card, const Criteria *criteria);
