/* The local shapes that a sweep tries at one global size. */
#pragma once

#include "backends/backend.h"

typedef struct {
    Shape global;
    const DeviceLimits *limits;
    uint64_t multiple; /* the driver's preferred one; 0 if it has none */
    bool pad;          /* adds sides that do not divide: powers of two, and multiples in x */
    bool every_side;   /* with `pad`, adds all other sides too */
    size_t max_count;

    bool (*is_allowed)(void *context, Shape local); /* may be NULL */
    void *context;
} ShapeSearch;

/* Largest groups first. Where there are more than `max_count`, the likeliest to be fast are kept,
 * and *left_out tells how many were not. */
ShapeList shapes_to_try(const ShapeSearch *search, size_t *left_out);

/* Whether the device's limits allow groups of this shape. */
bool shape_within_limits(Shape local, const DeviceLimits *limits);
