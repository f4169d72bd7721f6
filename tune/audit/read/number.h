/* Numbers and units, as profilers and spreadsheets of any locale write them. */
#pragma once

#include "core/error.h"

/* What is known of how a file writes its numbers. */
typedef struct {
    char delimiter;    /* between its cells */
    char decimal_mark; /* '.' or ',', once a number has shown which; else 0 */
} NumberStyle;

typedef struct {
    long double value; /* wide enough for a timestamp in nanoseconds */
    double last_digit; /* its place value, which tells how far the number may have been rounded */
    bool has_exponent;
} Number;

/* `whole` says that the quantity has no fractions, which settles what "1,024" means. A number that
 * could still be read in two ways is an error. */
bool number_parse(const char *text, bool whole, NumberStyle *style, Number *number, Error *error);

/* Each gives the size of a unit, or NaN if it is none of that kind. */
double unit_in_us(const char *unit);
double unit_in_bytes(const char *unit);
double unit_in_mhz(const char *unit);
