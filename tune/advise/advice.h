/* What happens to a launch of one global size, and what to launch instead. Nothing here prints. */
#pragma once

#include "tune/advise/plan.h"

/* Why the current launch is kept, or replaced. */
typedef enum {
    REASON_NONE, /* there is no current launch, or no suggestion */
    REASON_PREDICTED,
    REASON_FAILS,
    REASON_PADDING,    /* it is as fast, but mostly padding */
    REASON_MISALIGNED, /* it is as fast by the model, but streams in groups of broken subgroups */
    REASON_SHORT_ROWS, /* its groups are narrow columns, which scatter a stream's accesses */
    REASON_MEASURED,   /* by the row `slowdown_row` of the split probe's `price` */
    REASON_MAY_STREAM_SLOWLY /* its groups are small or fit badly, and no such time is known */
} Reason;

typedef struct {
    Shape global;
    SplitSource source; /* of the driver's local size */
    LaunchPlan driver;
    LaunchPlan given;
    LaunchPlan suggested;

    bool keep; /* nothing beats the current launch, which `suggested` then repeats */
    Reason reason;
    size_t slowdown_row;
    double gains[MAX_WORKLOADS]; /* the current time over the suggested; NaN if unknown */
} Advice;

/* Of the launches that are nearly the fastest, it suggests sizes of 64 to 256 first, then shapes
 * that need no padding, then rows of 32, or of 128 for a stream whose rows are unaligned. */
Advice advice_for(const Profile *profile, const Question *question, Shape global);

/* The user's launch if there is one, and else the driver's. */
const LaunchPlan *advice_current(const Advice *advice);

/* The condition under which an item lies in the suggestion's padding, in the words of the result's
 * backend; NULL if nothing is padded. It is a temporary string. */
const char *advice_padding_test(const Profile *profile, const Advice *advice);
