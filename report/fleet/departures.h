/* Each of these adds departures of one sort. */
#pragma once

#include "report/fleet/requirement.h"
#include "report/fleet/usual.h"

/* Failed probes and warnings. */
void depart_by_itself(Member *member, const Criteria *criteria);

void depart_from_requirement(Member *member, const Requirement *requirement);

/* A result with nothing to set against the usual cannot pass. */
void depart_from_usual(Member *member, const Group *group, const Criteria *criteria);

/* For what the whole group cannot be judged on: times that the host paces are judged among the
 * cards of each host, and timings by an unusual method among the cards that share it. */
void depart_from_peers(const Group *group, const Criteria *criteria);

/* The alarms that `compare` would raise. The member must have both results. */
void depart_from_baseline(Member *member, const Criteria *criteria);
