#include <stdlib.h>
#include <string.h>

#include "core/result.h"
#include "core/series_skip.h"
#include "core/text.h"
#include "tests/support/scratch.h"

#define ROWS "[[1, 2.5], [-3e-05, null],\r\n\t[ 5 , 6E+2 ]]"

static const char FILE_TEXT[] =
    "{\"format\": \"wgprobe-result\", \"format_version\": 1, \"tool\": {},\n"
    " \"host\": {\"label\": \"} \\\" {\"}, \"device\": {\"backend\": \"cuda\", \"name\": \"x\"},\n"
    " \"probes\": {\"p\": {\"status\": \"ok\", \"method_version\": 1,\n"
    " \"parameters\": {\"a\": {\"rows\": [[1], [2]]}},\n"
    " \"series\": {\"a\": {\"columns\": [\"x\", \"y\"], \"rows\": " ROWS "},\n"
    "              \"b\": {\"rows\" : " ROWS ", \"columns\": [\"x\", \"y\"]}},\n"
    " \"findings\": {\"n\": {\"value\": 7, \"kind\": \"count\", \"better\": \"none\"}}}}}";

static void write_text(const char *text, size_t length)
{
    FILE *file = fopen("a.json", "wb");
    assert_int_equal(fwrite(text, 1, length, file), length);
    fclose(file);
}

TEST(only_the_rows_of_series_are_cut)
{
    char *text = text_copy(FILE_TEXT);
    size_t length = series_skip_rows(text, strlen(text), NULL);
    assert_int_equal(length, strlen(text));
    assert_contains(text, "\"rows\": [[1], [2]]}");
    assert_contains(text, "\"rows\": [[1, 2.5]]}");
    assert_contains(text, "\"rows\" : [[1, 2.5]], \"columns\"");
    free(text);
}

TEST(the_findings_and_the_chosen_series_are_kept)
{
    write_text(FILE_TEXT, strlen(FILE_TEXT));
    Error error;
    Result *result = result_load_findings("a.json", NULL, "b", &error);
    const ProbeResult *probe = result_probe(result, "p");
    assert_near(probe_result_value(probe, "n"), 7, 0);
    assert_null(probe_result_series(probe, "a"));
    assert_near(series_value(probe_result_series(probe, "b"), 2, "y"), 600, 0);
    result_free(result);
}

/* Returns whether the text is refused. */
static bool both_loaders_agree(const char *text, size_t length)
{
    write_text(text, length);
    Error whole_error;
    Error error;
    Result *whole = result_load("a.json", NULL, &whole_error);
    Result *findings = result_load_findings("a.json", NULL, NULL, &error);

    bool refused = !whole;
    assert_string_equal(findings ? "read" : error.message, whole ? "read" : whole_error.message);
    result_free(whole);
    result_free(findings);
    return refused;
}

TEST(any_damage_to_the_rows_is_refused_in_the_same_words)
{
    static const char DAMAGE[] = {'\0', ' ', ',', '[', ']', '"', '}', '-', '.', 'e', '9', 'x'};

    size_t length = strlen(FILE_TEXT);
    size_t start = (size_t)(strstr(FILE_TEXT, ROWS) - FILE_TEXT);
    size_t refused = 0;
    for (size_t at = start; at < start + strlen(ROWS); at++) {
        for (size_t d = 0; d < COUNT_OF(DAMAGE); d++) {
            char *text = text_copy(FILE_TEXT);
            text[at] = DAMAGE[d];
            refused += both_loaders_agree(text, length);
            free(text);
        }
        assert_true(both_loaders_agree(FILE_TEXT, at));
    }
    assert_true(refused > strlen(ROWS) * COUNT_OF(DAMAGE) / 2);
}

TEST(a_bad_last_row_is_refused)
{
    static const char *const BAD[] = {"[1]", "[1, 2, 3]", "[1, 1e999]", "[1, \"2\"]", "[]", "3"};

    const char *end = strstr(FILE_TEXT, ROWS) + strlen(ROWS) - 1;
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        char *text = text_format("%.*s, %s%s", (int)(end - FILE_TEXT), FILE_TEXT, BAD[i], end);
        assert_true(both_loaders_agree(text, strlen(text)));
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_rows_of_series_are_cut),
        SCRATCH_TEST(the_findings_and_the_chosen_series_are_kept),
        SCRATCH_TEST(any_damage_to_the_rows_is_refused_in_the_same_words),
        SCRATCH_TEST(a_bad_last_row_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
