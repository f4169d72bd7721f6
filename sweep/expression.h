/* The arithmetic in a sweep's options: numbers, brackets and C's + - * / % << >> < <= > >= == != &&
 * || and !, over the global size (x, y, z, and their product n), the local size (lx, ly, lz, ln)
 * and the macros. It is worked out in long doubles, which hold every 64-bit integer. */
#pragma once

#include "core/shape.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    MAX_MACROS = 32
};

typedef struct {
    const char *name;
    const char *text;  /* a tuned value as it was given; NULL for a computed one */
    long double value; /* NaN if it is no number */
    bool needs_local;  /* it has no value until there is a local size */
} Macro;

typedef struct {
    Shape global;
    Shape local; /* with no dimensions, an expression that depends on it is `unsupported` */
    Macro macros[MAX_MACROS];
    size_t macro_count;
} Variables;

/* The value is finite. In the first, division rounds towards zero as in C, unless the expression
 * has a decimal point. */
bool expression_whole(const char *text, const Variables *variables, long double *value,
                      Error *error);
bool expression_real(const char *text, const Variables *variables, long double *value,
                     Error *error);

/* x, lx and their like. */
bool expression_is_size_name(const char *name, size_t length);

/* Whether the text names x, y, z or n. Accepts NULL. */
bool expression_names_global(const char *text);
