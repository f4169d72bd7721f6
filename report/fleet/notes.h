/* Sentences about a fleet as a whole. */
#pragma once

#include "report/fleet/fleet.h"

/* Says what was left out or could not be compared, once the cards have been judged. */
void fleet_note_limits(Fleet *fleet);
