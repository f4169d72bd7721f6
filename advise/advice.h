/* What happens to a launch of one global size, and what to launch instead. Nothing here prints. */
#pragma once

#include "advise/profile.h"

typedef struct {
    Shape local;          /* the user's own; with no dimensions, the driver picks */
    uint64_t local_bytes; /* for each group */
    double fmas;          /* for each item, in the kernel that times are given for */
} Question;

typedef struct {
    Shape local;  /* with no dimensions if there is no such launch, or it is unknown */
    Shape global; /* as launched: padded, unless the driver makes the last group short */
    uint64_t groups;
    bool too_many_groups; /* for a grid, so that the launch would fail: it has no waves or time */
    Waves unit_waves;
    Waves resident_waves;
    bool resident_exact; /* else it is the count of the next larger demand */
    double time_us;      /* NaN if unknown */
} LaunchPlan;

typedef struct {
    Shape global;
    SplitSource source; /* of the driver's local size */
    LaunchPlan driver;
    LaunchPlan given;
    LaunchPlan suggested;
    bool keep;   /* nothing beats the current launch, which `suggested` then repeats */
    double gain; /* the current time over the suggested; NaN if unknown */

    /* Without a time, the row of the split probe's `price` that the suggestion rests on. */
    bool measured_slow;
    size_t slowdown_row;
} Advice;

Advice advice_for(const Profile *profile, const Question *question, Shape global);

/* The user's launch if there is one, and else the driver's. */
const LaunchPlan *advice_current(const Advice *advice);

/* The condition under which an item lies in the suggestion's padding, in the words of the result's
 * backend; NULL if nothing is padded. To free(). */
char *advice_padding_test(const Profile *profile, const Advice *advice);
