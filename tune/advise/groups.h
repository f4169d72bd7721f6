/* What happens to a fixed number of work-groups, such as the tiles of a matrix product. */
#pragma once

#include "tune/advise/fill.h"
#include "tune/advise/plan.h"

/* The nearest numbers of work-groups that fill whole waves, in whole clusters. Both are the
 * launch's own if it does. `fewer` is 0 under one wave, and both are 0 where the waves are unknown.
 */
typedef struct {
    uint64_t fewer;
    uint64_t more;
} WholeCounts;

WholeCounts whole_counts(uint64_t groups, Waves waves);

typedef struct {
    FixedLaunch launch;
    Fill fill;
    bool too_large;           /* not one such work-group fits on a compute unit */
    uint64_t last_idle_units; /* that get no work-group of the last resident wave */
    WholeCounts whole_resident_waves;
    WholeCounts whole_unit_waves;
    double compute_share; /* see fill_compute_share() */
    double time_us;       /* NaN unless the question has a workload of its own, and no clusters */
} GroupAdvice;

GroupAdvice group_advice_for(const Profile *profile, const Question *question, Shape grid);
