/* What the cells of a profiler's table hold. */
#include "tune/audit/read/csv_table.h"

#include <math.h>
#include <string.h>

bool csv_heading_matches(const char *heading, const char *name, size_t length)
{
    for (const char *at = heading; *at; at += *at == '|') {
        size_t own_length = strcspn(at, "|");
        if (own_length == length && strncasecmp(at, name, length) == 0)
            return true;
        at += own_length;
    }
    return false;
}

bool csv_is_blank(const char *cell)
{
    return !*cell || (!(*cell >= '0' && *cell <= '9') &&
                      csv_heading_matches("None|n/a|na|nan|null|-", cell, strlen(cell)));
}

static bool in_column(const CsvRow *row, size_t column, Error *error)
{
    const char *heading = row->headings[column];
    return error_wrap(error, "%.*s", (int)strcspn(heading, "|"), heading);
}

bool csv_number(CsvRow *row, size_t column, bool whole, Number *number, Error *error)
{
    return number_parse(row->cells[column], whole, &row->style, number, error) ||
           in_column(row, column, error);
}

bool csv_count(CsvRow *row, size_t column, uint32_t least, uint32_t *count, Error *error)
{
    Number number;
    if (!csv_number(row, column, true, &number, error))
        return false;

    double value = (double)number.value;
    if (value < least || value > UINT32_MAX || value != floor(value)) {
        error_set(error, "'%s' is not a whole number from %u to %u", row->cells[column], least,
                  UINT32_MAX);
        return in_column(row, column, error);
    }
    *count = (uint32_t)value;
    return true;
}
