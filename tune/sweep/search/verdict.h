/* What can become of a launch and of a size. A result holds these as numbers, so their order is
 * part of the file format. */
#pragma once

#include <stdbool.h>

#include "tune/sweep/job/argument.h"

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
    VERDICT_UNPROVEN, /* its output differs in a way that may be harmless */
    VERDICT_COUNT
} LaunchVerdict;

/* How one output stands to another, from the best to the worst. */
typedef enum {
    MATCH_EXACT,
    MATCH_NEAR,   /* within rounding */
    MATCH_UNSURE, /* rounding and an error could both explain it */
    MATCH_FAR
} Match;

/* The element that differs most clearly, and its two values. */
typedef struct {
    double element;
    double found;
    double expected;
    CompareBy by; /* if it reduces the buffer, the values are totals and `element` is a field */
} Example;

/* What the outputs at one size were checked against. */
typedef enum {
    CHECKED_BY_REFERENCE,
    CHECKED_BY_AGREEMENT,
    UNCHECKED_OUTPUTS_DIFFER, /* and there is no reference */
    UNCHECKED_ALONE,          /* only one launch passed */
    UNCHECKED_NO_OUTPUT,      /* it writes nothing */
    UNCHECKED_OUTPUTS_VARY,   /* one launch leaves other values each time */
    UNCHECKED_UNRECORDED,
    UNCHECKED_NOT_FINITE, /* nearly all that it writes to a buffer is infinite or NaN */
    UNCHECKED_CONSTANT,   /* it writes one value everywhere, whatever the input */
    CHECKED_COUNT
} Checked;

/* The option that might make launches agree, the most specific first. The first six are those of
 * CompareBy. */
typedef enum {
    HINT_NONE,
    HINT_SUM,
    HINT_MAX,
    HINT_MIN,
    HINT_SORTED,
    HINT_IGNORE,
    HINT_TOLERANCE,
    HINT_COUNT
} Hint;

/* Each set of launches that agree costs another run of all the others, so only so many are found.
 */
enum {
    MAX_SETS = 8
};

static inline bool checked_is_verified(Checked checked)
{
    return checked == CHECKED_BY_REFERENCE || checked == CHECKED_BY_AGREEMENT;
}

/* Between shapes, or from one run to the next. */
static inline bool checked_outputs_differ(Checked checked)
{
    return checked == UNCHECKED_OUTPUTS_DIFFER || checked == UNCHECKED_OUTPUTS_VARY;
}
