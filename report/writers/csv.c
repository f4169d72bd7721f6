#include <math.h>

#include "report/markup.h"
#include "report/writers/writer.h"

static void print_table(FILE *out, const Table *table)
{
    for (size_t c = 0; c < table->column_count; c++) {
        markup_put_csv(out, table->headings[c]);
        fputc(c + 1 < table->column_count ? ',' : '\n', out);
    }

    for (size_t r = 0; r < table->row_count; r++) {
        for (size_t c = 0; c < table->column_count; c++) {
            const TableCell *cell = &table->rows[r].cells[c];
            if (isnan(cell->number))
                markup_put_csv(out, cell->text);
            else
                fprintf(out, "%.15g", cell->number);
            fputc(c + 1 < table->column_count ? ',' : '\n', out);
        }
    }
}

const Writer CSV_WRITER = {.table = print_table};
