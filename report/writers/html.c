/* An HTML page is one self-contained file: its style, script and images are all inside it. */
#include <math.h>

#include "report/assets.h"
#include "report/markup.h"
#include "report/writers/writer.h"

static const char *const CLASSES[] = {
    [TONE_PLAIN] = "",
    [TONE_STRONG] = " class=\"strong\"",
    [TONE_QUIET] = " class=\"quiet\"",
    [TONE_WARNING] = " class=\"warning\"",
};

static void separate(const Page *page, Block next)
{
    FILE *out = page->out;
    if ((page->last == BLOCK_LIST_ITEM) != (next == BLOCK_LIST_ITEM))
        fputs(next == BLOCK_LIST_ITEM ? "<ul>\n" : "</ul>\n", out);

    if (next == BLOCK_TITLE)
        fprintf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'%s\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n",
                page->script ? "; script-src 'unsafe-inline'" : "", asset_text("page.css"));

    if (next == BLOCK_NONE) {
        if (page->script)
            fprintf(out, "<script>\n%s</script>\n", page->script);
        fputs("</main>\n</body>\n</html>\n", out);
    }
}

static void put_text(FILE *out, Block block, Tone tone, const char *text)
{
    static const char *const ELEMENTS[] = {
        [BLOCK_TITLE] = "h1",    [BLOCK_HEADING] = "h2",   [BLOCK_SUBHEADING] = "h3",
        [BLOCK_PARAGRAPH] = "p", [BLOCK_LIST_ITEM] = "li",
    };

    if (block == BLOCK_TITLE) {
        markup_put_element(out, "title", "", text);
        fputs("</head>\n<body>\n<main>\n", out);
    }

    const char *attributes =
        block == BLOCK_HEADING ? temp_format(" id=\"%s\"", writer_anchor(text)) : CLASSES[tone];
    markup_put_element(out, ELEMENTS[block], attributes, text);
}

static void put_contents(FILE *out, const char *const *headings, size_t count)
{
    fputs("<nav>\n", out);
    for (size_t i = 0; i < count; i++) {
        const char *link = temp_format(" href=\"#%s\"", writer_anchor(headings[i]));
        markup_put_element(out, "a", link, headings[i]);
    }
    fputs("</nav>\n", out);
}

static void put_tiles(FILE *out, const Table *table)
{
    fputs("<dl class=\"tiles\">\n", out);
    for (size_t r = 0; r < table->row_count; r++) {
        const TableCell *cells = table->rows[r].cells;
        fputs("<div>\n", out);
        for (size_t c = 0; c < table->column_count; c++)
            markup_put_element(out, c == 0 ? "dt" : "dd", CLASSES[cells[c].tone], cells[c].text);
        fputs("</div>\n", out);
    }
    fputs("</dl>\n", out);
}

static void put_spanning_row(FILE *out, const char *class, const char *text, size_t columns)
{
    fprintf(out, "<tr class=\"%s\"><td colspan=\"%zu\">%s</td></tr>\n", class, columns,
            markup_xml(text));
}

static void put_row(FILE *out, const TableRow *row)
{
    if (row->section)
        put_spanning_row(out, "section", row->section, row->cell_count);

    fputs("<tr>\n", out);
    for (const TableCell *cell = row->cells; cell < row->cells + row->cell_count; cell++) {
        const char *attributes = CLASSES[cell->tone];
        if (!isnan(cell->number))
            attributes = temp_format("%s data-number=\"%.15g\"", attributes, cell->number);
        markup_put_element(out, "td", attributes, cell->text);
    }
    fputs("</tr>\n", out);

    for (size_t i = 0; i < row->remark_count; i++)
        put_spanning_row(out, "remark", row->remarks[i], row->cell_count);
}

static void put_table(FILE *out, const Table *table)
{
    if (table->layout == LAYOUT_TILES) {
        put_tiles(out, table);
        return;
    }

    fprintf(out, "<div class=\"table%s\"><table>\n<thead><tr>\n",
            table->column_count > 3 ? " wide" : "");
    for (size_t c = 0; c < table->column_count; c++)
        markup_put_element(out, "th", table_column_is_numeric(table, c) ? " class=\"number\"" : "",
                           table->headings[c]);
    fputs("</tr></thead>\n<tbody>\n", out);

    for (size_t r = 0; r < table->row_count; r++) {
        TempMark mark = temp_mark();
        put_row(out, &table->rows[r]);
        temp_release(mark);
    }
    fputs("</tbody>\n</table></div>\n", out);
}

void writer_html_group(FILE *out, BlockGroup group, const char *title)
{
    if (group == GROUP_COLUMNS) {
        fputs(title ? "<div class=\"columns\">\n" : "</div>\n", out);
    } else if (title) {
        fputs("<details>\n", out);
        markup_put_element(out, "summary", "", title);
    } else {
        fputs("</details>\n", out);
    }
}

static void put_svg(FILE *out, const char *class, const char *description, const char *svg)
{
    fprintf(out, "<img class=\"%s\" alt=\"%s\" src='data:image/svg+xml,", class,
            markup_xml(description));
    markup_put_data_url(out, svg);
    fputs("'>\n", out);
}

/* The style sheet shows one of the two sizes. With <picture>, a browser would print whichever was
 * last on the screen. */
static void put_image(FILE *out, const Image *image)
{
    fputs("<figure>\n", out);
    put_svg(out, "desktop", image->description, image->svg);
    put_svg(out, "phone", image->description, image->phone_svg);
    fputs("</figure>\n", out);
}

const Writer HTML_WRITER = {separate,     put_text,  put_table,
                            put_contents, put_image, writer_html_group};
