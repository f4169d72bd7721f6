/* Finds the period of a staircase: a time that steps up after every `period` of x. A tread is the
 * level stretch between two steps, and an edge is where the time steps. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/series.h"

/* The first steps are the ones whose edges are checked. */
enum {
    STEP_EDGES = 4,
    STEP_MAX_PERIOD = 16384,
    STEP_MAX_POINTS = 4096
};

typedef struct {
    uint64_t x;
    double time_us;
} StepPoint;

/* In rising order of x, each once. */
typedef struct {
    StepPoint *points; /* temporary */
    size_t count;
} StepPoints;

typedef struct {
    uint64_t period;     /* the best fit, even if it fails the checks; 0 for none */
    const char *problem; /* the check that it fails; NULL if it passes */
    double first_us;     /* the level of the first tread */
    double step_us;      /* what each further period adds */

    /* The period if it passes the checks, or if at least its first step doubles the time at once.
     * Later steps blur once a unit can hold no more groups. Otherwise 0. */
    uint64_t first_period;
} StepFit;

/* Adds a point, or lowers the time of the one at the same x. Points that cannot be measurements,
 * and those past STEP_MAX_POINTS, are left out. */
void step_points_put(StepPoints *points, double x, double time_us);

/* The fastest times of a series against `x_column`, with both divided by `batch`. */
StepPoints step_points_read(const Series *series, const char *x_column, uint64_t batch);

/* NaN if there is no point at `x`. */
double step_points_at(StepPoints points, uint64_t x);

/* Launch overhead should be taken out of the times. An edge counts only if it has a point on each
 * side of it. */
StepFit step_fit(StepPoints points);

/* The most work per unit of time at any point, over that at x = 1. */
double step_speedup(StepPoints points);

/* For threads that an operating system shares out, whose time is level and then climbs with no
 * clean steps: the x at which the climb begins, or 0 if there is no clear knee. */
uint64_t step_knee(StepPoints points);
