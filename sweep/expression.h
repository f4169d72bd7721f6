/* The arithmetic in a sweep's arguments: numbers, + - * / and brackets, over the global size
 * (x, y, z, and their product n) and the local size (lx, ly, lz, ln). */
#pragma once

#include "core/shape.h"

typedef struct {
    Shape global;
    Shape local; /* with no dimensions, naming it is an error */
    bool whole;  /* division rounds towards zero, as in C */
} Variables;

/* The value is finite. */
bool expression_value(const char *text, const Variables *variables, double *value, Error *error);

/* For a valid expression. */
bool expression_names_local(const char *text);
