/* How one format writes a page. Text arrives clean (see text_clean). */
#pragma once

#include "core/temp.h"
#include "report/page.h"

/* `contents`, `image` and `group` are NULL in a format that has no such thing. */
typedef struct {
    /* Prints what stands between two blocks. BLOCK_NONE is the start or the end of the page. */
    void (*separate)(const Page *page, Block next);

    void (*text)(FILE *out, Block block, Tone tone, const char *text);
    void (*table)(FILE *out, const Table *table);
    void (*contents)(FILE *out, const char *const *headings, size_t count);
    void (*image)(FILE *out, const Image *image);
    void (*group)(FILE *out, BlockGroup group, const char *title); /* a NULL title ends it */
} Writer;

extern const Writer TERMINAL_WRITER;
extern const Writer MARKDOWN_WRITER;
extern const Writer HTML_WRITER;

/* A `separate` for plain text: a blank line, except within a list. */
void writer_blank_line(const Page *page, Block next);

/* The `group` of HTML, which Markdown takes over. */
void writer_html_group(FILE *out, BlockGroup group, const char *title);

/* The id that Markdown renderers give a heading with this text, as a temporary string. */
const char *writer_anchor(const char *heading);
