/* The states that a sweep's series hold as numbers. Their order is part of the file format. */
#pragma once

#include <stdbool.h>

typedef enum {
    VERDICT_UNTRIED,
    VERDICT_PASSED,
    VERDICT_REFUSED, /* the device or the driver does not take it */
    VERDICT_WRONG,
    VERDICT_PAST_END, /* it wrote into a guard zone */
    VERDICT_BEFORE_START,
    VERDICT_CRASHED,
    VERDICT_HUNG,
    VERDICT_LAUNCH_ERROR, /* the driver gave an error, and the device still works */
    VERDICT_BUILD_FAILED,
    VERDICT_COUNT
} LaunchVerdict;

/* What the outputs at one size were checked against. */
typedef enum {
    CHECKED_BY_REFERENCE,
    CHECKED_BY_AGREEMENT,
    UNCHECKED_OUTPUTS_DIFFER, /* no set of launches stands out */
    UNCHECKED_ALONE,          /* only one launch passed */
    UNCHECKED_NO_OUTPUT,      /* it writes nothing, or only NaN */
    UNCHECKED_OUTPUTS_VARY,   /* one launch leaves other values each time */
    UNCHECKED_UNRECORDED,
    CHECKED_COUNT
} Checked;

static inline bool checked_is_verified(Checked checked)
{
    return checked == CHECKED_BY_REFERENCE || checked == CHECKED_BY_AGREEMENT;
}

/* Between shapes, or from one run to the next. */
static inline bool checked_outputs_differ(Checked checked)
{
    return checked == UNCHECKED_OUTPUTS_DIFFER || checked == UNCHECKED_OUTPUTS_VARY;
}
