/* A profiler's table in CSV, as the profiler wrote it or as a spreadsheet saved it again. Lines
 * above the header and messages between the rows are passed over. */
#pragma once

#include "tune/audit/launch_list.h"
#include "tune/audit/read/number.h"
#include "tune/audit/read/source.h"

enum {
    MAX_CSV_COLUMNS = 24, /* that a format reads; a file may have any number */
    MAX_UNIT_BYTES = 16
};

/* Columns are numbered as the format lists them. */
typedef struct {
    const char *cells[MAX_CSV_COLUMNS]; /* empty where the file has no such column */
    const char *const *headings;
    bool has[MAX_CSV_COLUMNS];
    char units[MAX_CSV_COLUMNS][MAX_UNIT_BYTES]; /* "ns" of the heading "Start (ns)" */
    NumberStyle style;
} CsvRow;

typedef struct {
    LaunchList *list;
    const char *path;
} CsvTarget;

typedef struct {
    /* In either case of letters, and with '|' between the spellings of one. Ends in NULL. A line
     * that holds the first `required` of them is this format's header. */
    const char *const *headings;
    size_t required;

    size_t state_bytes; /* zeroed, and handed to both functions */
    bool (*add_row)(void *state, CsvRow *row, const CsvTarget *target, Error *error);
    bool (*finish)(void *state, const CsvTarget *target, Error *error); /* may be NULL */
} CsvFormat;

/* Reads the first table that is of one of the `formats`, which end in NULL. */
bool csv_table_read(Source *source, const CsvFormat *const *formats, const CsvTarget *target,
                    Error *error);

/* Whether `name` is one of the spellings in a heading. */
bool csv_heading_matches(const char *heading, const char *name, size_t length);

/* Whether a cell is empty, or holds a word that stands for no value. */
bool csv_is_blank(const char *cell);

/* An error of these two names the column. */
bool csv_number(CsvRow *row, size_t column, bool whole, Number *number, Error *error);
bool csv_count(CsvRow *row, size_t column, uint32_t least, uint32_t *count, Error *error);
