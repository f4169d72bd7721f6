/* Holds several launches against one on an input of ours, and keeps what that has shown so far. */
#pragma once

#include "tune/sweep/check/expected.h"

#define QUARTERS ((Input){FLOATS_AS_QUARTERS, .kept_share = 1})

/* With fewer items for each value, the given input shows well enough which were read. */
enum {
    MANY_TERMS = 16
};

/* What the source's output in one buffer has shown. */
typedef struct {
    double terms;      /* that go into each value, as far as that is known */
    bool is_exact;     /* on some input of quarters */
    double unit;       /* of that exact output; 0 if that is all zero */
    bool is_compared;  /* on the input in hand */
    bool selects;      /* many items give each value, and yet it does not grow: a maximum, say */
    double negligible; /* as for difference_without_rounding() */
} BufferFacts;

/* What one launch has shown on the other inputs. */
typedef struct {
    Candidate *launch;
    bool is_identical; /* on the given input */
    bool is_inexact;   /* it differed, however slightly, where the source was exact */
} Member;

typedef struct {
    Trials *trials;
    Expected *given;
    Member *members;
    size_t count;
    BufferFacts *facts;
    bool *jumps; /* NULL until a difference makes it worth finding out */
} Inquiry;

/* Whether it has not yet been shown to be wrong. */
bool member_is_open(const Member *member);

/* Runs each open member on the loaded input, and compares the buffers that are `is_compared`. An
 * input of ordinary values needs a `tolerance_factor`, and one on which arithmetic may be exact 0.
 */
bool inquiry_compare(Inquiry *inquiry, Expected *expected, double tolerance_factor, Error *error);

/* The same for an input of ordinary values that is still to be loaded. */
bool inquiry_compare_on(Inquiry *inquiry, Input input, double tolerance_factor, Error *error);

/* Whether the source writes floats to this buffer. */
bool inquiry_has_floats(const Inquiry *inquiry, size_t buffer);

/* The share of the items to keep, so that each compared value has about `terms` terms. */
double inquiry_share_for(const Inquiry *inquiry, double terms);

/* The open members for which `keep` holds. What they show reaches their launches, but not
 * `inquiry`. */
Inquiry inquiry_some_of(const Inquiry *inquiry, bool (*keep)(const Inquiry *, const Member *));
