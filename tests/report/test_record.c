#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/temp.h"
#include "core/text_stream.h"
#include "report/record.h"
#include "tests/support/testing.h"

static const char *const COLUMNS[] = {"record", "probe", "name", "time_us", NULL};

static char *printed(Format format, const char *name)
{
    TextStream stream;
    Record probe = record_begin(text_stream_open(&stream), format, COLUMNS);
    record_text(&probe, (ValueName){"name", "probe"}, "chain");

    Record findings = record_list(&probe, "findings");
    Record first = record_item(&findings);
    record_text(&first, COLUMN("name"), name);
    record_number(&first, BOTH("time_us"), -9.12345);
    record_line(&first, "finding");

    Record second = record_item(&findings);
    record_count(&second, KEY("runs"), 3);
    record_number(&second, BOTH("time_us"), (double)INFINITY);
    record_line(&second, "finding");

    record_end(&probe);
    return text_stream_close(&stream);
}

static void expect_cell(const char *text, const char *cell)
{
    TempMark mark = temp_mark();
    assert_new_text(printed(FORMAT_CSV, text), temp_format("record,probe,name,time_us\n"
                                                           "finding,chain,%s,-9.12345\n"
                                                           "finding,chain,,\n",
                                                           cell));
    temp_release(mark);
}

TEST(a_line_has_the_cells_of_its_ancestors_and_none_of_its_siblings)
{
    expect_cell("graph", "graph");
}

TEST(json_has_only_the_values_with_a_key)
{
    Error error;
    char *text = printed(FORMAT_JSON, "graph");
    cJSON *json = json_parse(text, strlen(text), &error);
    assert_new_text(cJSON_PrintUnformatted(json),
                    "{\"name\":\"chain\",\"findings\":[{\"time_us\":-9.12345},"
                    "{\"runs\":3,\"time_us\":null}]}");
    cJSON_Delete(json);
    free(text);
}

TEST(csv_text_is_never_a_formula)
{
    expect_cell("=1+1", "'=1+1");
    expect_cell("\t@SUM(A1)", "' @SUM(A1)");
    expect_cell("-2,\"x\"", "\"'-2,\"\"x\"\"\"");
    expect_cell("a\r\n+b", "a  +b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_has_the_cells_of_its_ancestors_and_none_of_its_siblings),
        cmocka_unit_test(json_has_only_the_values_with_a_key),
        cmocka_unit_test(csv_text_is_never_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
