/* A table, alone or on a page (see page.h). Every format shows any text in a cell as it is. */
#pragma once

#include <stdio.h>

#include "core/temp.h"
#include "core/text.h"

typedef enum {
    FORMAT_TABLE, /* for a terminal */
    FORMAT_MARKDOWN,
    FORMAT_CSV, /* this and JSON are for records, not pages (see record.h) */
    FORMAT_JSON,
    FORMAT_HTML
} Format;

/* All but HTML, as --format spells them. Ends in NULL. */
extern const char *const FORMAT_NAMES[];

/* How much a text stands out. A terminal shows every tone alike. */
typedef enum {
    TONE_PLAIN,
    TONE_STRONG,  /* a main finding */
    TONE_QUIET,   /* what was not settled or not drawn */
    TONE_WARNING, /* what the reader must not miss */
} Tone;

typedef enum {
    LAYOUT_GRID,
    LAYOUT_INDENTED, /* on a terminal: no rules, and rows indented under their section's title */
    LAYOUT_TILES     /* in HTML: a box for each row, of a label, a value and a note */
} TableLayout;

typedef struct {
    const char *text; /* as people read it; never NULL */
    double number;    /* what an HTML table sorts by; NaN for a text */
    Tone tone;
} TableCell;

typedef struct {
    const char *section; /* the title above this row, or NULL */
    TableCell *cells;
    size_t cell_count;
    const char **remarks;
    size_t remark_count;
} TableRow;

/* Starts as {0}, and is temporary (see temp.h). It keeps a clean copy of each text. */
typedef struct {
    const char **headings;
    size_t column_count;
    TableRow *rows;
    size_t row_count;
    const char *next_section;
    TableLayout layout;
} Table;

/* All columns come before the first cell. `headings` is a comma-separated list. */
void table_add_columns(Table *table, const char *headings);
void table_add_heading(Table *table, const char *heading);
#define table_add_column(table, ...) table_add_heading((table), temp_format(__VA_ARGS__))

/* Cells fill each row from the left, and every row must be filled. A column of numbers is set flush
 * right. NULL text and a number that is not finite give an empty cell. */
void table_add_text(Table *table, const char *text);
#define table_add_format(table, ...) table_add_text((table), temp_format(__VA_ARGS__))
void table_add_number(Table *table, double number);

/* Marks the cell that was added last. */
void table_mark(Table *table, Tone tone);

/* A title above the next row, and a sentence that belongs to the last one. */
void table_add_section(Table *table, const char *title);
void table_add_remark_text(Table *table, const char *text);
#define table_add_remark(table, ...) table_add_remark_text((table), temp_format(__VA_ARGS__))

bool table_column_is_numeric(const Table *table, size_t column);

/* On a terminal, cells wrap to keep within TERMINAL_WIDTH, and columns that still do not fit follow
 * in further tables, each led by the first column. */
void table_print(FILE *out, const Table *table, Format format);
