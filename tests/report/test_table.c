#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/text_stream.h"
#include "report/table.h"
#include "tests/support/testing.h"

static char *printed(Table *table, Format format)
{
    TextStream stream;
    table_print(text_stream_open(&stream), table, format);
    return text_stream_close(&stream);
}

static void expect_printed(Table table, Format format, const char *expected)
{
    char *text = printed(&table, format);
    assert_string_equal(text, expected);
    free(text);
}

static Table small_table(void)
{
    Table table = {0};
    table_add_columns(&table, "name,time_us");
    table_add_section(&table, "chain");
    table_add_text(&table, "round_trip");
    table_add_number(&table, -9.12345);
    table_add_remark(&table, "a remark");
    table_add_text(&table, "graph");
    table_add_number(&table, (double)NAN);
    return table;
}

static Table one_cell(const char *text)
{
    Table table = {0};
    table_add_columns(&table, "h");
    table_add_text(&table, text);
    return table;
}

TEST(each_format_lays_out_the_same_table)
{
    expect_printed(small_table(), FORMAT_TABLE,
                   "name        time_us\n"
                   "----------  -------\n"
                   "[chain]\n"
                   "round_trip   -9.123\n"
                   "    a remark\n"
                   "graph\n");
    expect_printed(small_table(), FORMAT_MARKDOWN,
                   "| name | time_us | remarks |\n"
                   "|---|---:|---|\n"
                   "| **chain** | | |\n"
                   "| round_trip | -9.123 | a remark |\n"
                   "| graph |  |  |\n");
}

TEST(an_indented_table_has_its_headings_beside_the_first_section)
{
    Table table = small_table();
    table.layout = LAYOUT_INDENTED;
    expect_printed(table, FORMAT_TABLE,
                   "chain         time_us\n"
                   "  round_trip   -9.123\n"
                   "  graph\n");
}

TEST(a_marked_cell_stands_out_in_markdown_and_html)
{
    Table table = one_cell("<b>");
    table_mark(&table, TONE_WARNING);
    expect_printed(table, FORMAT_MARKDOWN, "| h |\n|---|\n| **&lt;b&gt;** |\n");

    table = one_cell("<b>");
    table_mark(&table, TONE_WARNING);
    char *html = printed(&table, FORMAT_HTML);
    assert_non_null(strstr(html, "<td class=\"warning\">&lt;b&gt;</td>"));
    free(html);
}

TEST(markdown_text_is_never_markup)
{
    expect_printed(one_cell("<b>|*a* _b_ [c](d) `e` &"), FORMAT_MARKDOWN,
                   "| h |\n|---|\n| &lt;b&gt;\\|\\*a\\* \\_b\\_ \\[c\\](d) \\`e\\` &amp; |\n");
    expect_printed(one_cell("1. a"), FORMAT_MARKDOWN, "| h |\n|---|\n| 1\\. a |\n");
}

TEST(a_terminal_gets_no_control_characters)
{
    expect_printed(one_cell("\x1b[2J"), FORMAT_TABLE, "h\n----\n\xEF\xBF\xBD[2J\n");
}

TEST(wide_tables_keep_every_character_within_80_columns)
{
    const size_t columns = 9;
    const size_t repeats = 60;
    const char *const wide = "\xE6\xBC\xA2";

    Table table = {0};
    for (size_t c = 0; c < columns; c++)
        table_add_column(&table, "column %zu", c);
    table_add_text(&table, "key");
    for (size_t c = 1; c < columns; c++) {
        char *cell = NULL;
        for (size_t i = 0; i < repeats; i++)
            text_append(&cell, "%s%s", wide, c % 2 ? " " : "");
        table_add_text(&table, temp_keep(cell));
    }

    char *text = printed(&table, FORMAT_TABLE);
    size_t seen = 0;
    for (const char *at = strstr(text, wide); at; at = strstr(at + 1, wide))
        seen++;
    assert_int_equal(seen, (columns - 1) * repeats);

    for (char *rest = text; rest;)
        assert_in_range(text_width(strsep(&rest, "\n")), 0, TERMINAL_WIDTH);
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_lays_out_the_same_table),
        cmocka_unit_test(an_indented_table_has_its_headings_beside_the_first_section),
        cmocka_unit_test(a_marked_cell_stands_out_in_markdown_and_html),

        cmocka_unit_test(markdown_text_is_never_markup),
        cmocka_unit_test(a_terminal_gets_no_control_characters),
        cmocka_unit_test(wide_tables_keep_every_character_within_80_columns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
