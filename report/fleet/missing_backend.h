#pragma once

#include "report/fleet/cards.h"
#include "report/fleet/usual.h"

/* Adds a departure to each card of the group's model that has no result through its backend. */
void depart_for_missing_backend(const CardList *cards, const Group *group);
