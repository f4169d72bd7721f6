#include "tune/audit/read/csv_table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <csv.h>

#include "core/alloc.h"
#include "core/temp.h"

enum {
    NOT_READ = MAX_CSV_COLUMNS, /* in place of a column's number */
    MAX_CELL_BYTES = 4 << 20,
    MAX_PREAMBLE_BYTES = 64 << 20
};

typedef struct {
    const CsvFormat *format;
    const CsvTarget *target;
    void *state;
    Error *error;
    bool failed;

    uint8_t *columns; /* the format's number for each of the file's columns */
    size_t width;
    size_t least_width; /* that reaches every required column */
    size_t read_width;  /* that reaches every column that is read */
    size_t line;

    /* The row in hand. */
    CsvRow row;
    char *cells[MAX_CSV_COLUMNS];
    size_t capacities[MAX_CSV_COLUMNS];
    size_t count;
    size_t filled_width;
    bool starts_as_data;

    bool at_end_of_file;
    bool table_ended;
} Reader;

static void parser_open(struct csv_parser *parser, char delimiter)
{
    const size_t growth_bytes = 1 << 16;

    csv_init(parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(parser, (unsigned char)delimiter);
    csv_set_blk_size(parser, growth_bytes);
}

/* ---- The header ---- */

static void on_heading(void *text, size_t length, void *context)
{
    Reader *reader = context;
    const char *name = text;
    const char *open = length > 0 && name[length - 1] == ')' ? strchr(name, '(') : NULL;
    size_t name_length = open ? (size_t)(open - name) : length;
    while (name_length > 0 && name[name_length - 1] == ' ')
        name_length--;

    const char *const *headings = reader->format->headings;
    size_t column = 0;
    while (headings[column] && !csv_heading_matches(headings[column], name, name_length))
        column++;

    bool wanted = headings[column] && !reader->row.has[column];
    APPEND(reader->columns, reader->width) = wanted ? (uint8_t)column : NOT_READ;
    if (!wanted)
        return;

    reader->row.has[column] = true;
    reader->read_width = reader->width;
    if (open)
        snprintf(reader->row.units[column], MAX_UNIT_BYTES, "%.*s", (int)strcspn(open + 1, ")"),
                 open + 1);
    if (column < reader->format->required)
        reader->least_width = reader->width;
}

static bool try_header(Reader *reader, const CsvFormat *format, Chunk line, char delimiter)
{
    reader->format = format;
    reader->width = 0;
    reader->row = (CsvRow){.headings = format->headings, .style.delimiter = delimiter};
    free(reader->columns);
    reader->columns = NULL;

    struct csv_parser parser;
    parser_open(&parser, delimiter);
    csv_parse(&parser, line.bytes, line.length, on_heading, NULL, reader);
    csv_fini(&parser, on_heading, NULL, reader);
    csv_free(&parser);
    return !memchr(reader->row.has, false, format->required);
}

static bool is_header(Reader *reader, const CsvFormat *const *formats, Chunk line)
{
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        if (!memchr(line.bytes, *delimiter, line.length))
            continue;
        for (const CsvFormat *const *format = formats; *format; format++) {
            if (try_header(reader, *format, line, *delimiter))
                return true;
        }
    }
    return false;
}

/* Profilers say why they wrote no table. */
static void keep_if_complaint(Chunk line, const char **complaint)
{
    static const char *const MARKS[] = {"==ERROR==", "==WARNING==", "SKIPPED:", NULL};

    for (const char *const *mark = MARKS; *mark && !*complaint; mark++) {
        if (strncmp(line.bytes, *mark, strlen(*mark)) == 0)
            *complaint = temp_format("%.*s", (int)strcspn(line.bytes, "\r\n"), line.bytes);
    }
}

static bool find_header(Reader *reader, Source *source, const CsvFormat *const *formats,
                        Error *error)
{
    const char *complaint = NULL;
    Chunk line;
    bool ok = source_next_line(source, &line, error);
    for (size_t bytes = 0; ok && line.length > 0 && bytes < MAX_PREAMBLE_BYTES;) {
        reader->line++;
        if (is_header(reader, formats, line))
            return true;
        keep_if_complaint(line, &complaint);
        bytes += line.length;
        ok = source_next_line(source, &line, error);
    }

    if (ok && complaint)
        error_set(error, "it holds no kernel; the profiler said: %.300s", complaint);
    else if (ok)
        error_set(error, "it holds no table of launches with their shapes and times. These do: "
                         "PyTorch's export_chrome_trace(), `nsys stats --report cuda_gpu_trace "
                         "--format csv`, `ncu --csv` and `rocprofv3 --kernel-trace "
                         "--output-format csv`");
    return false;
}

/* ---- The rows ---- */

static void clear_row(Reader *reader)
{
    for (size_t column = 0; column < MAX_CSV_COLUMNS; column++)
        reader->row.cells[column] = "";
    reader->count = 0;
    reader->filled_width = 0;
}

static void on_cell(void *text, size_t length, void *context)
{
    Reader *reader = context;
    size_t place = reader->count++;
    if (length == 0)
        return;
    reader->filled_width = reader->count;

    /* `nsys stats` announces each further report like this. */
    if (place == 0) {
        reader->starts_as_data = isdigit(*(unsigned char *)text) || strncmp(text, "KERNEL", 6) == 0;
        reader->table_ended |= !reader->starts_as_data && strncmp(text, "Processing [", 12) == 0;
    }

    size_t column = place < reader->width ? reader->columns[place] : NOT_READ;
    if (column == NOT_READ)
        return;
    if (length >= reader->capacities[column]) {
        reader->capacities[column] = 2 * length;
        reader->cells[column] = alloc_checked(realloc(reader->cells[column], 2 * length));
    }
    reader->row.cells[column] = memcpy(reader->cells[column], text, length + 1);
}

static bool repeats_header(const Reader *reader)
{
    const char *cell = reader->row.cells[0];
    return isalpha((unsigned char)*cell) &&
           csv_heading_matches(reader->format->headings[0], cell, strlen(cell));
}

static bool take_row(Reader *reader, Error *error)
{
    if (reader->filled_width == 0 || reader->table_ended)
        return true;

    bool is_short = reader->count < reader->least_width;
    if (is_short && !reader->starts_as_data && 2 * reader->count < reader->least_width)
        return true;
    if (reader->count < reader->read_width && reader->at_end_of_file)
        return error_set(error, "the file is cut short in the middle of this row");
    if (is_short || reader->filled_width > reader->width)
        return error_set(error, "it has %zu cells, and the header has %zu", reader->count,
                         reader->width);

    if (repeats_header(reader))
        return error_set(error, "a second table starts here; give each trace a file of its own");
    return reader->format->add_row(reader->state, &reader->row, reader->target, error);
}

static void on_row(int ending, void *context)
{
    Reader *reader = context;
    if (!reader->failed && !take_row(reader, reader->error))
        reader->failed = !error_wrap(reader->error, "line %zu", reader->line + 1);

    reader->line += ending == '\n';
    reader->starts_as_data = false;
    clear_row(reader);
}

static bool read_rows(Reader *reader, Source *source, struct csv_parser *parser, Error *error)
{
    for (Chunk chunk; !reader->table_ended;) {
        if (!source_next(source, &chunk, error))
            return false;
        if (chunk.length == 0)
            break;

        csv_parse(parser, chunk.bytes, chunk.length, on_cell, on_row, reader);
        if (reader->failed)
            return false;
        if (csv_get_buffer_size(parser) > MAX_CELL_BYTES)
            return error_set(error, "line %zu: a cell is over %d MiB, or its quote is not closed",
                             reader->line + 1, MAX_CELL_BYTES >> 20);
    }

    reader->at_end_of_file = true;
    csv_set_opts(parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(parser, on_cell, on_row, reader) != 0 && !reader->table_ended)
        return error_set(error, "line %zu: the file is cut short, or a quote is not closed",
                         reader->line + 1);
    return !reader->failed;
}

bool csv_table_read(Source *source, const CsvFormat *const *formats, const CsvTarget *target,
                    Error *error)
{
    Reader reader = {.target = target, .error = error};
    bool ok = find_header(&reader, source, formats, error);
    if (ok) {
        struct csv_parser parser;
        parser_open(&parser, reader.row.style.delimiter);
        reader.state = temp_array(1, reader.format->state_bytes);
        clear_row(&reader);

        ok = read_rows(&reader, source, &parser, error) &&
             (!reader.format->finish || reader.format->finish(reader.state, target, error));
        csv_free(&parser);
    }

    for (size_t column = 0; column < MAX_CSV_COLUMNS; column++)
        free(reader.cells[column]);
    free(reader.columns);
    return ok;
}
