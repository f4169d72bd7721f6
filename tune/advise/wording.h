/* Advice in words. Every text is a temporary string. */
#pragma once

#include "tune/advise/advice.h"

/* What to launch, what that gains, and why: a short paragraph. */
const char *advice_verdict(const Profile *profile, const Question *question, const Advice *advice);

typedef struct {
    const char *label;
    const char *text; /* NULL if it is unknown */
} PlanFact;

/* A launch's column of the table, which ends in a fact with no label. Every launch of one question
 * has the same labels. */
const PlanFact *plan_facts(const Question *question, const LaunchPlan *plan);

/* "registers", or whichever resource this is. */
const char *occupancy_limit_text(OccupancyLimit limit);

/* "1.09", rounded up so that a tail of one work-group shows; NULL if they are unknown. */
const char *waves_count_text(Waves waves);
