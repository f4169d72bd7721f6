#include "report/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/finding_text.h"

const char *const FORMAT_NAMES[] = {"table", "markdown", "csv", "json", NULL};

void table_add_column(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    APPEND(table->headings, table->column_count) = text_vformat_clean(format, arguments);
    va_end(arguments);
}

void table_add_columns(Table *table, const char *headings)
{
    while (*headings) {
        size_t length = strcspn(headings, ",");
        table_add_column(table, "%.*s", (int)length, headings);
        headings += length + (headings[length] == ',');
    }
}

static void add_cell(Table *table, const char *text, double number)
{
    if (table->row_count == 0 ||
        table->rows[table->row_count - 1].cell_count == table->column_count) {
        APPEND(table->rows, table->row_count).section = table->next_section;
        table->next_section = NULL;
    }

    TableRow *row = &table->rows[table->row_count - 1];
    APPEND(row->cells, row->cell_count) =
        (TableCell){text_clean(text ? text : ""), number, TONE_PLAIN};
}

void table_take_text(Table *table, char *text)
{
    table_add_text(table, text);
    free(text);
}

void table_add_text(Table *table, const char *text)
{
    add_cell(table, text, (double)NAN);
}

void table_add_number(Table *table, double number)
{
    TempMark mark = temp_mark();
    bool known = isfinite(number);
    add_cell(table, known ? number_text(number) : NULL, known ? number : (double)NAN);
    temp_release(mark);
}

void table_mark(Table *table, Tone tone)
{
    TableRow *row = &table->rows[table->row_count - 1];
    row->cells[row->cell_count - 1].tone = tone;
}

void table_add_section(Table *table, const char *title)
{
    free(table->next_section);
    table->next_section = text_clean(title);
}

void table_add_remark(Table *table, const char *format, ...)
{
    TableRow *row = &table->rows[table->row_count - 1];

    va_list arguments;
    va_start(arguments, format);
    APPEND(row->remarks, row->remark_count) = text_vformat_clean(format, arguments);
    va_end(arguments);
}

bool table_column_is_numeric(const Table *table, size_t column)
{
    for (size_t r = 0; r < table->row_count; r++) {
        if (!isnan(table->rows[r].cells[column].number))
            return true;
    }
    return false;
}

void table_free(Table *table)
{
    for (size_t r = 0; r < table->row_count; r++) {
        TableRow *row = &table->rows[r];
        for (size_t i = 0; i < row->cell_count; i++)
            free(row->cells[i].text);
        for (size_t i = 0; i < row->remark_count; i++)
            free(row->remarks[i]);
        free(row->cells);
        free(row->remarks);
        free(row->section);
    }
    for (size_t c = 0; c < table->column_count; c++)
        free(table->headings[c]);

    free(table->rows);
    free(table->headings);
    free(table->next_section);
    *table = (Table){0};
}
