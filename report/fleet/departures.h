/* Each of these adds departures of one sort to a member that has a result. */
#pragma once

#include "report/fleet/usual.h"

/* Failed and inconclusive probes, and warnings. */
void depart_by_itself(Member *member, const Criteria *criteria);

/* Another driver or method than the group's, and probes that only other cards have run. */
void depart_from_usual_setup(Member *member, const Group *group, const Criteria *criteria);

/* What `compare` would find against the baseline, which the member must have. */
void depart_from_baseline(Member *member, const Criteria *criteria);
