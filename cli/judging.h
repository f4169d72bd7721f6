/* What `compare` and `fleet` share: --threshold and --ignore. */
#pragma once

#include "cli/arguments.h"
#include "core/result.h"
#include "report/compare/criteria.h"

#define THRESHOLD_HELP                                                                            \
    "the change in percent up to which a timing passes, for all or for one kind, probe or "       \
    "finding: 10, rate=3, round_trip=50 (5 for rates and 30 for the rest, unless a probe's page " \
    "gives another)"
#define IGNORE_HELP "a probe, finding or kind that cannot fail the check"

/* The criteria are temporary (see temp.h). */
bool judging_read(const Arguments *arguments, Criteria *criteria, Error *error);

/* Refuses a --threshold or --ignore that names nothing in these results, as a misspelt one does. */
bool judging_check_names(const Criteria *criteria, const Result *const *results, size_t count,
                         Error *error);
