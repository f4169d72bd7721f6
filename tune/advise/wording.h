/* Advice in words. Every text is a temporary string. */
#pragma once

#include "tune/advise/advice.h"

/* What to launch, what that gains, and why: a short paragraph. */
const char *advice_verdict(const Profile *profile, const Question *question, const Advice *advice);

typedef enum {
    FACT_LOCAL,
    FACT_TIME, /* this and the next three are of one workload */
    FACT_LIMIT,
    FACT_MEMORY,
    FACT_ARITHMETIC,
    FACT_IDLE_UNITS,
    FACT_OCCUPANCY,
    FACT_FULL_OCCUPANCY, /* only for a launch of less than a wave */
    FACT_RESOURCE,
    FACT_GROUPS,
    FACT_RESIDENT,
    FACT_RESIDENT_WAVES,
    FACT_UNIT_WAVES
} PlanFact;

/* For a cell of a table; NULL if it is unknown. */
const char *plan_fact_text(const LaunchPlan *plan, PlanFact fact, size_t workload);

/* "registers", or whichever resource this is. */
const char *occupancy_limit_text(OccupancyLimit limit);

/* "1.09", rounded up so that a tail of one work-group shows; NULL if they are unknown. */
const char *waves_count_text(Waves waves);
