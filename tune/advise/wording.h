/* Advice in words. Every text is the caller's to free(). */
#pragma once

#include "tune/advise/advice.h"

/* What to launch, what that gains, and why: a short paragraph. */
char *advice_verdict(const Profile *profile, const Question *question, const Advice *advice);

typedef enum {
    FACT_LOCAL,
    FACT_TIME, /* this and the next three are of one workload */
    FACT_LIMIT,
    FACT_MEMORY,
    FACT_ARITHMETIC,
    FACT_OCCUPANCY,
    FACT_RESOURCE,
    FACT_GROUPS,
    FACT_RESIDENT,
    FACT_RESIDENT_WAVES,
    FACT_UNIT_WAVES
} PlanFact;

/* For a cell of a table; NULL if it is unknown. */
char *plan_fact_text(const LaunchPlan *plan, PlanFact fact, size_t workload);
