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

    /* The comma-separated columns that its probe declares, or NULL. A stored series may lack some
     * of them, and hold others. */
    const char *declared;
} Series;

typedef struct {
    const char *column;
    double value;
} SeriesCell;

/* Appends one row: SERIES_ROW(series, {"groups", groups}, TIME_CELLS(time_us)). It aborts unless
 * each column is named once. Values are rounded as stored_number() does, so that analysis sees the
 * same before and after a save. */
#define SERIES_ROW(series, ...)                                 \
    series_add_row((series), (const SeriesCell[]){__VA_ARGS__}, \
                   COUNT_OF(((const SeriesCell[]){__VA_ARGS__})))
void series_add_row(Series *series, const SeriesCell *cells, size_t count);

/* The three cells of an Estimate, which is evaluated three times. */
// clang-format off
#define ESTIMATE_CELLS(column, e) {(column), (e).value}, {"low", (e).low}, {"high", (e).high}
#define TIME_CELLS(e) {"time_us", (e).value}, {"low_us", (e).low}, {"high_us", (e).high}
// clang-format on

/* Accepts NULL, which has no rows. */
size_t series_rows(const Series *series);

/* NaN if there is no such series, column or row: a stored result may lack any of them. Like every
 * function below, it aborts on a column that is neither there nor declared, as that is misspelt. */
double series_value(const Series *series, size_t row, const char *column);

/* Three columns of one row. */
Estimate series_estimate(const Series *series, size_t row, const char *value, const char *low,
                         const char *high);

/* The first row in which `column` holds `value`, or series_rows() if none does. */
size_t series_find(const Series *series, const char *column, double value);

/* The largest and the smallest value in a column; NaN if there is none. */
double series_largest(const Series *series, const char *column);
double series_smallest(const Series *series, const char *column);

/* As series_value() for a name that need not be declared, such as a file's or a user's. */
double series_stored_value(const Series *series, size_t row, const char *column);

void series_free(Series *series);

/* A number that a file gives back exactly: whole ones as they are (from 10^15, to 14 significant
 * digits), others to six digits, and infinities as NaN. */
double stored_number(double value);
