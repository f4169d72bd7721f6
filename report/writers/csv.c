#include <math.h>
#include <string.h>

#include "report/writers/writer.h"

static void print_text(FILE *out, const char *text)
{
    char first = text[strspn(text, " ")];
    bool formula = first && strchr("=+-@", first);
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";

    fprintf(out, "%s%s", quote, formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputs(quote, out);
}

static void print_table(FILE *out, const Table *table)
{
    for (size_t c = 0; c < table->column_count; c++) {
        print_text(out, table->headings[c]);
        fputc(c + 1 < table->column_count ? ',' : '\n', out);
    }

    for (size_t r = 0; r < table->row_count; r++) {
        for (size_t c = 0; c < table->column_count; c++) {
            const TableCell *cell = &table->rows[r].cells[c];
            if (isnan(cell->number))
                print_text(out, cell->text);
            else
                fprintf(out, "%.15g", cell->number);
            fputc(c + 1 < table->column_count ? ',' : '\n', out);
        }
    }
}

const Writer CSV_WRITER = {.table = print_table};
