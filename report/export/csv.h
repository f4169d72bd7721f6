/* Results as tidy CSV, written as they come: a row for each finding, or for each row of one series.
 * Every row starts with the columns that say which result it is from. */
#pragma once

#include <stdio.h>

#include "core/result.h"
#include "core/text_list.h"

/* Set the first three members; the others start as 0. */
typedef struct {
    FILE *out;
    const char *probe; /* with `series`, the series to write; both NULL for the findings */
    const char *series;

    size_t written;   /* results that gave rows */
    TextList columns; /* of the series, once the header is written; temporary (see temp.h) */
} CsvExport;

/* A result that lacks the series adds nothing. False if its series has a column that the header,
 * which is made for the first result, does not. */
bool csv_export_add(CsvExport *export, const Result *result, Error *error);
