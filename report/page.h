/* All formatted output: headings, sentences, tables and images one after another, written for a
 * terminal, as Markdown or as HTML. Any text that is handed in stays text. */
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

/* Blocks that belong together. A format with no such thing just shows them in order. */
typedef enum {
    GROUP_FOLD,   /* hidden behind its title until the reader opens it */
    GROUP_COLUMNS /* side by side, where there is room */
} BlockGroup;

/* `last` starts as 0. A format leaves out what it cannot
 * hold: a terminal has no links or images. */
typedef struct {
    FILE *out;
    Format format;
    bool dense;         /* no blank lines between blocks */
    const char *script; /* the project's own JavaScript, to run at the end of an HTML page */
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

void page_block(Page *page, Block block, Tone tone, const char *text);
#define page_text(page, block, tone, ...) page_block(page, block, tone, temp_format(__VA_ARGS__))

#define page_heading(page, ...) page_text(page, BLOCK_HEADING, TONE_PLAIN, __VA_ARGS__)
#define page_paragraph(page, ...) page_text(page, BLOCK_PARAGRAPH, TONE_PLAIN, __VA_ARGS__)
#define page_list_item(page, ...) page_text(page, BLOCK_LIST_ITEM, TONE_PLAIN, __VA_ARGS__)

/* Links to the headings that have these texts, which must be clean. */
void page_contents(Page *page, const char *const *headings, size_t count);

void page_image(Page *page, const Image *image);

/* `title` is for a fold, and else empty. */
void page_group_begin(Page *page, BlockGroup group, const char *title);
void page_group_end(Page *page, BlockGroup group);

/* Starts a block that the caller prints to an HTML page itself, such as an inline SVG. Text in it
 * must go through markup_xml(). */
FILE *page_raw_html(Page *page);

/* A table with no rows is left out. */
void page_table(Page *page, const Table *table);

/* Prints the JSON and deletes it. */
void page_json(FILE *out, cJSON *json);
