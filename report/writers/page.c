#include "report/page.h"

#include "core/text.h"
#include "report/writers/writer.h"

static const Writer *const WRITERS[] = {
    [FORMAT_TABLE] = &TERMINAL_WRITER,
    [FORMAT_MARKDOWN] = &MARKDOWN_WRITER,
    [FORMAT_HTML] = &HTML_WRITER,
};

static const Writer *begin_block(Page *page, Block block)
{
    const Writer *writer = WRITERS[page->format];
    writer->separate(page, block);
    page->last = block;
    return writer;
}

void writer_blank_line(const Page *page, Block next)
{
    bool in_list = page->last == BLOCK_LIST_ITEM && next == BLOCK_LIST_ITEM;
    if (page->last != BLOCK_NONE && next != BLOCK_NONE && !in_list && !page->dense)
        fputc('\n', page->out);
}

const char *writer_anchor(const char *heading)
{
    const size_t limit = 80;
    return temp_keep(text_slug(heading, limit));
}

void page_begin(Page *page, const char *title)
{
    page_text(page, BLOCK_TITLE, TONE_PLAIN, "%s", title);
}

void page_end(Page *page)
{
    begin_block(page, BLOCK_NONE);
}

void page_block(Page *page, Block block, Tone tone, const char *text)
{
    begin_block(page, block)->text(page->out, block, tone, temp_keep(text_clean(text)));
}

void page_contents(Page *page, const char *const *headings, size_t count)
{
    if (WRITERS[page->format]->contents)
        begin_block(page, BLOCK_OTHER)->contents(page->out, headings, count);
}

void page_image(Page *page, const Image *image)
{
    if (WRITERS[page->format]->image)
        begin_block(page, BLOCK_OTHER)->image(page->out, image);
}

/* Markdown has folds, by way of HTML, but no columns. */
static void put_group(Page *page, BlockGroup group, const char *title)
{
    if (WRITERS[page->format]->group && (group == GROUP_FOLD || page->format == FORMAT_HTML))
        begin_block(page, BLOCK_OTHER)->group(page->out, group, title);
}

void page_group_begin(Page *page, BlockGroup group, const char *title)
{
    put_group(page, group, temp_keep(text_clean(title)));
}

void page_group_end(Page *page, BlockGroup group)
{
    put_group(page, group, NULL);
}

FILE *page_raw_html(Page *page)
{
    begin_block(page, BLOCK_OTHER);
    return page->out;
}

void page_table(Page *page, const Table *table)
{
    if (table->row_count > 0)
        begin_block(page, BLOCK_OTHER)->table(page->out, table);
}

void table_print(FILE *out, const Table *table, Format format)
{
    WRITERS[format]->table(out, table);
}

void page_json(FILE *out, cJSON *json)
{
    fputs(temp_keep(json_print(json)), out);
    cJSON_Delete(json);
}
