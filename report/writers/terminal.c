#include <string.h>

#include "core/integers.h"
#include "core/text.h"
#include "report/writers/writer.h"

enum {
    GAP = 2,
    LIST_INDENT = 2,
    REMARK_INDENT = 4,
    /* A narrower cell wraps at nearly every word. */
    COMFORTABLE_WIDTH = 14,
    /* Any two columns fit side by side, and a UUID stays whole. */
    WIDEST_WORD = (TERMINAL_WIDTH - GAP) / 2
};

typedef struct {
    size_t index;
    size_t width;
    size_t min_width;
    bool flush_right;
} Column;

typedef struct {
    const char *start;
    size_t bytes;
    size_t width;
} Line;

/* Returns the bytes of the first character, and sets *width to its columns. */
static size_t measure_character(const char *text, size_t *width)
{
    char character[5] = {text[0]};
    size_t bytes = 1;
    for (; bytes < sizeof character - 1 && (text[bytes] & 0xC0) == 0x80; bytes++)
        character[bytes] = text[bytes];

    *width = bytes == 1 ? 1 : text_width(character);
    return bytes;
}

/* Takes whole words off the front of *text; or part of one, if not even that fits. */
static Line take_line(const char **text, size_t width)
{
    Line line = {.start = *text + strspn(*text, " ")};
    Line whole_words = line;

    while (line.start[line.bytes]) {
        size_t columns = 0;
        size_t bytes = measure_character(line.start + line.bytes, &columns);
        if (line.bytes > 0 && line.width + columns > width)
            break;

        bool in_word = line.start[line.bytes] != ' ';
        line.bytes += bytes;
        line.width += columns;
        if (in_word && (line.start[line.bytes] == ' ' || !line.start[line.bytes]))
            whole_words = line;
    }

    line = whole_words.bytes > 0 ? whole_words : line;
    *text = line.start + line.bytes + strspn(line.start + line.bytes, " ");
    return line;
}

/* Breaks even a word if it must. The first line is indented by `first_indent`. */
static void print_wrapped(FILE *out, const char *text, size_t first_indent, size_t indent)
{
    for (size_t margin = first_indent; *text; margin = indent) {
        Line line = take_line(&text, TERMINAL_WIDTH - margin);
        fprintf(out, "%*s%.*s\n", (int)margin, "", (int)line.bytes, line.start);
    }
}

static void print_text(FILE *out, Block block, Tone tone, const char *text)
{
    (void)tone;
    size_t indent = block == BLOCK_LIST_ITEM ? LIST_INDENT : 0;
    print_wrapped(out, text, indent, 2 * indent);

    if (block == BLOCK_TITLE || block == BLOCK_HEADING) {
        for (size_t i = min_u64(text_width(text), TERMINAL_WIDTH); i > 0; i--)
            fputc('=', out);
        fputc('\n', out);
    }
}

static void widen_for(Column *column, const char *text)
{
    size_t width = 0;
    for (size_t word = 0; *text && width < TERMINAL_WIDTH;) {
        size_t columns = 0;
        bool space = *text == ' ';
        text += measure_character(text, &columns);
        width += columns;
        word = space ? 0 : word + columns;
        column->min_width = max_u64(column->min_width, min_u64(word, WIDEST_WORD));
    }
    column->width = max_u64(column->width, width);
    column->min_width = max_u64(column->min_width, min_u64(width, COMFORTABLE_WIDTH));
}

static Column measure_column(const Table *table, size_t index)
{
    Column column = {.index = index, .flush_right = table_column_is_numeric(table, index)};
    widen_for(&column, table->headings[index]);
    for (size_t r = 0; r < table->row_count; r++)
        widen_for(&column, table->rows[r].cells[index].text);
    return column;
}

/* Narrows the widest columns until all fit, or all are at their minimum. */
static void narrow_to_fit(Column *columns, size_t count)
{
    size_t total = GAP * (count - 1);
    for (size_t c = 0; c < count; c++)
        total += columns[c].width;

    for (; total > TERMINAL_WIDTH; total--) {
        size_t widest = count;
        for (size_t c = 0; c < count; c++) {
            if (columns[c].width > columns[c].min_width &&
                (widest == count || columns[c].width > columns[widest].width))
                widest = c;
        }
        if (widest == count)
            return;
        columns[widest].width--;
    }
}

/* Prints one row, on as many lines as its cells need, and moves each of `texts` to its end. The
 * indent counts towards the first column's width. */
static void print_cells(FILE *out, const Column *columns, const char **texts, size_t count,
                        size_t indent)
{
    for (bool more = true; more;) {
        size_t spaces = indent;
        more = false;
        for (size_t c = 0; c < count; c++) {
            size_t width = columns[c].width - (c == 0 ? indent : 0);
            Line line = take_line(&texts[c], width);
            size_t slack = width - min_u64(line.width, width);
            spaces += columns[c].flush_right ? slack : 0;
            if (line.bytes > 0) {
                fprintf(out, "%*s%.*s", (int)spaces, "", (int)line.bytes, line.start);
                spaces = 0;
            }
            spaces += GAP + (columns[c].flush_right ? 0 : slack);
            more = more || *texts[c];
        }
        fputc('\n', out);
    }
}

static void print_head(FILE *out, const Table *table, const Column *columns, size_t count)
{
    const char *texts[TERMINAL_WIDTH];
    for (size_t c = 0; c < count; c++)
        texts[c] = table->headings[columns[c].index];
    print_cells(out, columns, texts, count, 0);

    for (size_t c = 0; c < count; c++) {
        fprintf(out, "%*s", c > 0 ? GAP : 0, "");
        for (size_t i = 0; i < columns[c].width; i++)
            fputc('-', out);
    }
    fputc('\n', out);
}

static void print_part(FILE *out, const Table *table, const Column *columns, size_t count,
                       bool with_remarks)
{
    print_head(out, table, columns, count);

    for (size_t r = 0; r < table->row_count; r++) {
        const TableRow *row = &table->rows[r];
        if (row->section) {
            fputs(r > 0 ? "\n" : "", out);
            print_wrapped(out, temp_format("[%s]", row->section), 0, 0);
        }

        const char *texts[TERMINAL_WIDTH];
        for (size_t c = 0; c < count; c++)
            texts[c] = row->cells[columns[c].index].text;
        print_cells(out, columns, texts, count, 0);

        for (size_t i = 0; with_remarks && i < row->remark_count; i++)
            print_wrapped(out, row->remarks[i], REMARK_INDENT, REMARK_INDENT + GAP);
    }
}

/* The column headings stand beside the first section's title. */
static void print_indented(FILE *out, const Table *table)
{
    size_t count = table->column_count;
    Column columns[TERMINAL_WIDTH] = {0};
    for (size_t c = 0; c < count; c++)
        columns[c] = measure_column(table, c);
    columns[0].width += LIST_INDENT;
    narrow_to_fit(columns, count);

    for (size_t r = 0; r < table->row_count; r++) {
        const TableRow *row = &table->rows[r];
        const char *texts[TERMINAL_WIDTH];
        if (row->section) {
            for (size_t c = 0; c < count; c++)
                texts[c] = c == 0 ? row->section : r == 0 ? table->headings[c] : "";
            print_cells(out, columns, texts, count, 0);
        }

        for (size_t c = 0; c < count; c++)
            texts[c] = row->cells[c].text;
        print_cells(out, columns, texts, count, LIST_INDENT);
    }
}

static void print_table(FILE *out, const Table *table)
{
    if (table->layout == LAYOUT_INDENTED) {
        print_indented(out, table);
        return;
    }

    size_t next = 1;
    do {
        Column columns[TERMINAL_WIDTH] = {measure_column(table, 0)};
        size_t count = 1;
        fputs(next > 1 ? "\n" : "", out);

        for (size_t min_width = columns[0].min_width; next < table->column_count; next++, count++) {
            columns[count] = measure_column(table, next);
            min_width += GAP + columns[count].min_width;
            if (min_width > TERMINAL_WIDTH)
                break;
        }

        narrow_to_fit(columns, count);
        print_part(out, table, columns, count, next == table->column_count);
    } while (next < table->column_count);
}

const Writer TERMINAL_WRITER = {writer_blank_line, print_text, .table = print_table};
