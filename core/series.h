/* A table of raw measurements: named columns of numbers, NaN where there is none. */
#pragma once

#include <stddef.h>

#include "core/alloc.h"
#include "core/stats.h"

typedef struct {
    char *name;
    char **columns;
    size_t column_count;
    double *cells; /* row after row */
    size_t row_count;
} Series;

/* Appends one row: SERIES_ADD(series, groups, time_us). Every column needs its value. */
#define SERIES_ADD(series, ...) \
    series_add((series), (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

/* Rounds as stored_number() does, so that analysis sees the same before and after a save. */
void series_add(Series *series, const double *row, size_t count);

/* Accepts NULL, which has no rows. */
size_t series_rows(const Series *series);

/* NaN if there is no such series, column or row: a stored result may lack any of them. */
double series_value(const Series *series, size_t row, const char *column);

/* Three columns of one row. */
Estimate series_estimate(const Series *series, size_t row, const char *value, const char *low,
                         const char *high);

/* The first row in which `column` holds `value`, or series_rows() if none does. */
size_t series_find(const Series *series, const char *column, double value);

/* The largest value in a column; NaN if there is none. */
double series_largest(const Series *series, const char *column);

void series_free(Series *series);

/* A number that a file gives back exactly: whole ones as they are (from 10^15, to 14 significant
 * digits), others to six digits, and infinities as NaN. */
double stored_number(double value);
