#pragma once

#include "report/fleet/usual.h"

/* Sets each finding of each member against the usual value and against the best card. Timings are
 * judged among the cards that share a method, and times that the host paces within each host. */
void depart_from_peers(const Group *group, const Criteria *criteria);
