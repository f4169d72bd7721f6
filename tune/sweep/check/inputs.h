/* The inputs that launches are checked on. Each is made from the given one by replacing its
 * floats; integers stay, since they may be indices. other_inputs.h gives the reason for each. */
#pragma once

#include "tune/sweep/job/argument.h"

typedef enum {
    FLOATS_AS_GIVEN,
    FLOATS_AS_QUARTERS, /* 1/4 or 1/2, so that sums and products of them are exact */

    /* Halved, which keeps their order, so that the last one alone can be the largest or smallest.
     */
    FLOATS_LARGEST_LAST,
    FLOATS_SMALLEST_LAST
} InputFloats;

typedef enum {
    FILL_ZERO,
    FILL_TINY, /* a power of two far below the largest value, which has a finite logarithm */
    FILL_HIGH  /* a power of two near the largest value */
} InputFill;

typedef struct {
    InputFloats floats;

    /* The share of each buffer's items whose floats are kept; the others' are set by `fill`. This
     * many items at each end are kept too, since that is where launches most often drop some. */
    double kept_share;
    size_t kept_at_ends;
    uint64_t choice_seed;
    InputFill fill;

    /* Each float is then moved by a random share of itself, of up to `noise`. */
    double noise;
    uint64_t noise_seed;

    bool is_marked; /* first, a recording's values are changed as marks.h says */
} Input;

#define GIVEN_INPUT ((Input){FLOATS_AS_GIVEN, .kept_share = 1})

bool input_is_given(Input input);

/* Writes that input for one buffer, whose given input is `given`. */
void input_make(Input input, const Argument *argument, const char *given, size_t bytes, char *to);

/* Whether a value of a float type is so small or so large that it is more likely an integer's bits:
 * a struct of floats and integers is often passed as floats alone. */
bool float_looks_like_integer(const Element *element, double value);
