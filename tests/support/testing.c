#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

void check_new_text(char *text, const char *expected, const char *file, int line)
{
    _assert_string_equal(text ? text : "(null)", expected, file, line);
    free(text);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;

    print_error("%s:%d: %g is not within %g of %g\n", file, line, value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;

    print_error("%s:%d: '%s' lacks '%s'\n", file, line, text ? text : "(null)", part);
    _fail(file, line);
}

void series_add(Series *series, const double *row, size_t count)
{
    assert_int_equal(count, series->column_count);

    SeriesCell *cells = alloc_array(count, sizeof *cells);
    for (size_t i = 0; i < count; i++)
        cells[i] = (SeriesCell){series->columns[i], row[i]};
    series_add_row(series, cells, count);
    free(cells);
}

char *source_path(const char *relative)
{
    const char *root = getenv("WGPROBE_SOURCE");
    return text_format("%s/%s", root ? root : ".", relative);
}
