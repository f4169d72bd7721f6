#include "report/table.h"

#include <math.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"
#include "report/finding_text.h"

const char *const FORMAT_NAMES[] = {"table", "markdown", "csv", "json", NULL};

void table_add_heading(Table *table, const char *heading)
{
    TEMP_APPEND(table->headings, table->column_count) = temp_keep(text_clean(heading));
}

void table_add_columns(Table *table, const char *headings)
{
    for (char *rest = temp_copy(headings); rest;)
        table_add_heading(table, strsep(&rest, ","));
}

static void add_cell(Table *table, const char *text, double number)
{
    if (table->row_count == 0 ||
        table->rows[table->row_count - 1].cell_count == table->column_count) {
        TEMP_APPEND(table->rows, table->row_count).section = table->next_section;
        table->next_section = NULL;
    }

    TableRow *row = &table->rows[table->row_count - 1];
    TEMP_APPEND(row->cells, row->cell_count) =
        (TableCell){temp_keep(text_clean(text ? text : "")), number, TONE_PLAIN};
}

void table_add_text(Table *table, const char *text)
{
    add_cell(table, text, (double)NAN);
}

void table_add_number(Table *table, double number)
{
    bool known = isfinite(number);
    add_cell(table, known ? number_text(number) : NULL, known ? number : (double)NAN);
}

void table_mark(Table *table, Tone tone)
{
    TableRow *row = &table->rows[table->row_count - 1];
    row->cells[row->cell_count - 1].tone = tone;
}

void table_add_section(Table *table, const char *title)
{
    table->next_section = temp_keep(text_clean(title));
}

void table_add_remark_text(Table *table, const char *text)
{
    TableRow *row = &table->rows[table->row_count - 1];
    TEMP_APPEND(row->remarks, row->remark_count) = temp_keep(text_clean(text));
}

bool table_column_is_numeric(const Table *table, size_t column)
{
    for (size_t r = 0; r < table->row_count; r++) {
        if (!isnan(table->rows[r].cells[column].number))
            return true;
    }
    return false;
}
