/* Whether two outputs of one input differ by more than rounding can explain. */
#pragma once

#include "tune/sweep/check/output.h"
#include "tune/sweep/search/verdict.h"

typedef struct {
    Match match;
    Example example;

    /* A sum of this many terms could round so far off; 0 if that is not what makes it unsure. */
    double terms;
    bool needs_noise; /* measuring the allowances (further) could make the match better */
} Difference;

/* The output that others are held against. */
typedef struct {
    Output output;
    OutputSurvey survey;

    /* For each number, the difference that runs on a noisy input have shown rounding could make.
     * NULL before the first such run; free() it. */
    double *allowances;
    size_t noisy_runs;
    size_t moved_integers; /* in all those runs together */
} Standard;

typedef struct {
    double user;       /* --tolerance, or NaN for that of each type */
    double factor;     /* widens that of the types of over 16 bits */
    double most_terms; /* that any sum of the kernel can have */
} Tolerance;

enum {
    MAX_NOISY_RUNS = 8
};

/* Raises the allowances by how far the output moved when its input was moved by `noise`. */
void standard_add_noisy_run(Standard *standard, const char *input, const Output *moved,
                            const char *moved_input, double noise, Tolerance tolerance);

/* For an input of ordinary values. Integers must be equal, unless they are quantised floats. */
Difference difference_with_rounding(const Standard *standard, const char *input,
                                    const Output *found, Tolerance tolerance);

/* Whether every float has so many bits to spare that no rounding can have made it. */
bool survey_is_exact(OutputSurvey survey);

/* For an input on which arithmetic may be exact. Only finite floats count. A difference of up to
 * `negligible`, or of a few last places, is too small to be a dropped item; if that is NaN, none
 * is. */
Difference difference_without_rounding(const Standard *standard, const char *input,
                                       const Output *found, double negligible);
