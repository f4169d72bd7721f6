/* The arithmetic in a sweep's options: numbers, brackets and C's + - * / % << >> < <= > >= == != &&
 * || and !, over the global size (x, y, z, and their product n), the local size (lx, ly, lz, ln)
 * and the macros. It is worked out in long doubles, which hold every 64-bit integer. */
#pragma once

#include "core/shape.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    MAX_MACROS = 32
};

/* C's types, in the order in which it promotes them. */
typedef enum {
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_DOUBLE
} NumberType;

typedef struct {
    long double value;
    NumberType type;
} Number;

typedef struct {
    const char *name;
    const char *text;      /* the value as it was given; NULL for a computed one */
    Number number;         /* NaN if it is no number */
    bool needs_local;      /* it has no value until there is a local size */
    bool rounds_size_down; /* it divides the global size, and drops a remainder */
} Macro;

typedef struct {
    Shape global;
    Shape local; /* with no dimensions, an expression that depends on it is `unsupported` */
    Macro macros[MAX_MACROS];
    size_t macro_count;
} Variables;

/* What becomes of the remainder when one integer is divided by another. */
typedef enum {
    DIVIDE_AS_C,
    DIVIDE_EXACTLY,

    /* A share of the global size is rounded up, so that the items cover the problem. C's ways of
     * rounding up, (n + d - 1) / d and (n - 1) / d + 1, are not rounded twice. */
    DIVIDE_TO_COVER
} Division;

/* The value is finite. */
bool expression_evaluate(const char *text, const Variables *variables, Division division,
                         Number *number, Error *error);

/* The value alone, with DIVIDE_AS_C and with DIVIDE_EXACTLY. */
bool expression_whole(const char *text, const Variables *variables, long double *value,
                      Error *error);
bool expression_real(const char *text, const Variables *variables, long double *value,
                     Error *error);

/* What a compiler makes of this text if it is one literal with an optional sign, such as 010, -2.0f
 * or 16u. Otherwise the value is NaN. */
Number expression_literal(const char *text);

/* x, lx and their like. */
bool expression_is_size_name(const char *name, size_t length);

/* Whether the text names x, y, z or n. Accepts NULL. */
bool expression_names_global(const char *text);
