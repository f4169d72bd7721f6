#pragma once

#include "report/fleet/usual.h"

/* Fills in the shift of each of the group's usual findings, and adds a sentence for each that
 * fails the check. */
void group_find_shifts(Group *group, const Criteria *criteria, TextList *alarms);
