#include "core/series.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double stored_number(double value)
{
    /* From here on, cJSON drops digits when it prints. */
    const double exact_below = 1e15;

    if (!isfinite(value))
        return (double)NAN;
    bool whole = value == floor(value);
    if (whole && fabs(value) < exact_below)
        return value;

    char digits[32];
    snprintf(digits, sizeof digits, whole ? "%.14g" : "%.6g", value);
    return strtod(digits, NULL);
}

void series_add(Series *series, const double *row, size_t count)
{
    assert(count == series->column_count);

    series->cells = alloc_one_more(series->cells, series->row_count, count * sizeof *row);
    for (size_t i = 0; i < count; i++)
        series->cells[series->row_count * count + i] = stored_number(row[i]);
    series->row_count++;
}

size_t series_rows(const Series *series)
{
    return series ? series->row_count : 0;
}

double series_value(const Series *series, size_t row, const char *column)
{
    if (row >= series_rows(series))
        return (double)NAN;

    for (size_t i = 0; i < series->column_count; i++) {
        if (strcmp(series->columns[i], column) == 0)
            return series->cells[row * series->column_count + i];
    }
    return (double)NAN;
}

Estimate series_estimate(const Series *series, size_t row, const char *value, const char *low,
                         const char *high)
{
    return (Estimate){series_value(series, row, value), series_value(series, row, low),
                      series_value(series, row, high)};
}

size_t series_find(const Series *series, const char *column, double value)
{
    size_t row = 0;
    while (row < series_rows(series) && series_value(series, row, column) != value)
        row++;
    return row;
}

double series_largest(const Series *series, const char *column)
{
    double largest = (double)NAN;
    for (size_t row = 0; row < series_rows(series); row++)
        largest = fmax(largest, series_value(series, row, column));
    return largest;
}

void series_free(Series *series)
{
    for (size_t i = 0; i < series->column_count; i++)
        free(series->columns[i]);
    free(series->columns);
    free(series->cells);
    free(series->name);
    free(series);
}
