#include <ctype.h>
#include <string.h>

#include "report/markup.h"
#include "report/writers/writer.h"

static bool needs_backslash(const char *text, const char *at)
{
    if (*at == '_') /* within a word it is plain, and the names of findings stay searchable */
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    if (*at == '.' || *at == ')')
        return at > text && (at[1] == ' ' || !at[1]) && at == text + strspn(text, "0123456789");
    if (*at == '-' || *at == '+' || *at == '=')
        return at == text && !isdigit((unsigned char)at[1]);
    return strchr("\\`*[]|#~${}", *at) != NULL;
}

/* Escapes the text, so that none of it is read as emphasis, a link, HTML, a heading or a list. */
static void print_escaped(FILE *out, const char *text)
{
    text += strspn(text, " ");
    for (const char *at = text; *at; at++) {
        /* Entities, since not every Markdown lets a backslash escape HTML. */
        if (*at == '<' || *at == '>' || *at == '&')
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", out);
        else
            fprintf(out, "%s%c", needs_backslash(text, at) ? "\\" : "", *at);
    }
}

static void print_emphasised(FILE *out, Tone tone, const char *text)
{
    static const char *const EMPHASIS[] = {
        [TONE_PLAIN] = "", [TONE_STRONG] = "**", [TONE_QUIET] = "*", [TONE_WARNING] = "**"};

    const char *emphasis = *text ? EMPHASIS[tone] : "";
    fputs(emphasis, out);
    print_escaped(out, text);
    fputs(emphasis, out);
}

static void print_text(FILE *out, Block block, Tone tone, const char *text)
{
    static const char *const PREFIXES[] = {
        [BLOCK_TITLE] = "# ",   [BLOCK_HEADING] = "## ",  [BLOCK_SUBHEADING] = "### ",
        [BLOCK_PARAGRAPH] = "", [BLOCK_LIST_ITEM] = "- ",
    };

    fputs(PREFIXES[block], out);
    print_emphasised(out, tone, text);
    fputc('\n', out);
}

static void print_cell(FILE *out, Tone tone, const char *text)
{
    fputc(' ', out);
    print_emphasised(out, tone, text);
    fputs(" |", out);
}

static void print_section(FILE *out, const char *title, size_t columns)
{
    fputc('|', out);
    print_cell(out, TONE_STRONG, title);
    for (size_t c = 1; c < columns; c++)
        fputs(" |", out);
    fputc('\n', out);
}

static void print_remarks(FILE *out, const TableRow *row)
{
    fputc(' ', out);
    for (size_t i = 0; i < row->remark_count; i++) {
        fputs(i > 0 ? "<br>" : "", out);
        print_escaped(out, row->remarks[i]);
    }
    fputs(" |", out);
}

static void print_table(FILE *out, const Table *table)
{
    bool remarks = false;
    for (size_t r = 0; r < table->row_count; r++)
        remarks = remarks || table->rows[r].remark_count > 0;

    fputc('|', out);
    for (size_t c = 0; c < table->column_count; c++)
        print_cell(out, TONE_PLAIN, table->headings[c]);
    fputs(remarks ? " remarks |\n|" : "\n|", out);
    for (size_t c = 0; c < table->column_count; c++)
        fputs(table_column_is_numeric(table, c) ? "---:|" : "---|", out);
    fputs(remarks ? "---|\n" : "\n", out);

    for (size_t r = 0; r < table->row_count; r++) {
        const TableRow *row = &table->rows[r];
        if (row->section)
            print_section(out, row->section, table->column_count + remarks);

        fputc('|', out);
        for (size_t c = 0; c < table->column_count; c++)
            print_cell(out, row->cells[c].tone, row->cells[c].text);
        if (remarks)
            print_remarks(out, row);
        fputc('\n', out);
    }
}

static void print_contents(FILE *out, const char *const *headings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i == 0 ? "[" : " · [", out);
        print_escaped(out, headings[i]);
        fprintf(out, "](#%s)", writer_anchor(headings[i]));
    }
    fputc('\n', out);
}

static void print_image(FILE *out, const Image *image)
{
    fputs("![", out);
    print_escaped(out, image->description);
    fputs("](", out);
    markup_put_url(out, image->path);
    fputs(")\n", out);
}

const Writer MARKDOWN_WRITER = {writer_blank_line, print_text,  print_table,
                                print_contents,    print_image, writer_html_group};
