#include "core/series.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"

double stored_number(double value)
{
    /* cJSON drops digits when it prints a number this large. */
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

/* `column_count` if there is no such column. */
static size_t column_index(const Series *series, const char *column)
{
    size_t i = 0;
    while (i < series->column_count && strcmp(series->columns[i], column) != 0)
        i++;
    return i;
}

static bool is_declared(const Series *series, const char *column)
{
    for (const char *at = series->declared; at && *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (length == strlen(column) && strncmp(at, column, length) == 0)
            return true;
        at += length;
    }
    return false;
}

/* As column_index(), and aborts if the name is misspelt. */
static size_t declared_index(const Series *series, const char *column)
{
    size_t i = column_index(series, column);
    if (i == series->column_count && !is_declared(series, column))
        abort_on_bug("the series %s declares no column '%s'", series->name, column);
    return i;
}

void series_add_row(Series *series, const SeriesCell *cells, size_t count)
{
    size_t width = series->column_count;
    for (size_t i = 0; i < count; i++)
        declared_index(series, cells[i].column);
    if (count > width)
        abort_on_bug("a row of the series %s has too many cells", series->name);

    series->cells = alloc_one_more(series->cells, series->row_count, width * sizeof(double));
    for (size_t column = 0; column < width; column++) {
        const SeriesCell *cell = cells;
        while (cell < cells + count && strcmp(cell->column, series->columns[column]) != 0)
            cell++;
        if (cell == cells + count)
            abort_on_bug("a row of the series %s lacks '%s'", series->name,
                         series->columns[column]);
        series->cells[series->row_count * width + column] = stored_number(cell->value);
    }
    series->row_count++;
}

size_t series_rows(const Series *series)
{
    return series ? series->row_count : 0;
}

static double cell_at(const Series *series, size_t row, size_t column)
{
    bool present = row < series->row_count && column < series->column_count;
    return present ? series->cells[row * series->column_count + column] : (double)NAN;
}

double series_value(const Series *series, size_t row, const char *column)
{
    return series ? cell_at(series, row, declared_index(series, column)) : (double)NAN;
}

double series_stored_value(const Series *series, size_t row, const char *column)
{
    return series ? cell_at(series, row, column_index(series, column)) : (double)NAN;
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

double series_smallest(const Series *series, const char *column)
{
    double smallest = (double)NAN;
    for (size_t row = 0; row < series_rows(series); row++)
        smallest = fmin(smallest, series_value(series, row, column));
    return smallest;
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
