/* All formatted output: headings, sentences, tables and images one after another, written for a
 * terminal, as Markdown, as HTML or as CSV. Any text that is handed in stays text. */
#pragma once

#include "core/json.h"
#include "report/table.h"

typedef enum {
    BLOCK_NONE,
    BLOCK_TITLE,
    BLOCK_HEADING,
    BLOCK_SUBHEADING,
    BLOCK_PARAGRAPH,
    BLOCK_LIST_ITEM, /* consecutive items make a list */
    BLOCK_OTHER
} Block;

/* A terminal shows all alike. */
typedef enum {
    TONE_PLAIN,
    TONE_STRONG,  /* a main finding */
    TONE_QUIET,   /* what was not settled or not drawn */
    TONE_WARNING, /* what the reader must not miss */
} Tone;

/* The caller sets `out` and `format`, and zeroes the rest. A format leaves out what it cannot
 * hold: CSV has only tables, and a terminal has no links or images. */
typedef struct {
    FILE *out;
    Format format;
    Block last;
} Page;

typedef struct {
    const char *description;
    const char *path;      /* for Markdown: the image's file, relative to the page */
    const char *svg;       /* for HTML, which embeds it */
    const char *phone_svg; /* the same, drawn for a narrow screen */
} Image;

/* An HTML page needs both; in the other formats they are optional. */
void page_begin(Page *page, const char *title);
void page_end(Page *page);

void page_text(Page *page, Block block, Tone tone, const char *format, ...) PRINTF_LIKE(4, 5);

#define page_heading(page, ...) page_text(page, BLOCK_HEADING, TONE_PLAIN, __VA_ARGS__)
#define page_paragraph(page, ...) page_text(page, BLOCK_PARAGRAPH, TONE_PLAIN, __VA_ARGS__)
#define page_list_item(page, ...) page_text(page, BLOCK_LIST_ITEM, TONE_PLAIN, __VA_ARGS__)

/* Links to the headings that have these texts, which must be clean. */
void page_contents(Page *page, char *const *headings, size_t count);

void page_image(Page *page, const Image *image);

/* Each prints its last argument and frees it. A table with no rows is left out. */
void page_table(Page *page, Table *table);
void page_json(FILE *out, cJSON *json);
