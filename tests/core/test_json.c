#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/json.h"
#include "tests/support/testing.h"

static cJSON *parse(const char *text)
{
    Error error;
    cJSON *json = json_parse(text, strlen(text), &error);
    assert_non_null(json);
    return json;
}

static void expect_refusal(const char *text, size_t length, const char *message)
{
    Error error;
    assert_null(json_parse(text, length, &error));
    assert_contains(error.message, message);
}

TEST(a_byte_order_mark_and_crlf_change_nothing)
{
    cJSON *json = parse("\xEF\xBB\xBF{\r\n\"a\": 1\r\n}\r\n");
    assert_near(json_number(json, "a"), 1, 0);
    cJSON_Delete(json);
}

TEST(bad_syntax_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"", "it is empty"},
        {" \r\n", "it is empty"},
        {"{\n\"a\": oops\n}", "line 2, column 6: not valid JSON"},
        {"{\"a\": 1}\n{\"a\": 2}", "line 2, column 1: not valid JSON"},
        {"{\"a\": NaN}", "not valid JSON near '{\"a\": NaN}'"},
        {"{\"a\": 1,}", "not valid JSON near '{\"a\": 1,}'"},
        {"```json\n{\"a\": 1}\n```", "line 1, column 1: not valid JSON near '```json"},
        {"{\"a\": \"}\\\"}", "cut short"},
        {"{\"a\": [1, 2", "cut short"},
        {"{\"a\": {\"b\": 1}", "cut short"},
        {"{\"a\": \"unfinish", "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i][0], strlen(cases[i][0]), cases[i][1]);

    expect_refusal("{}\0junk", 7, "byte 3 is NUL");
}

TEST(deep_nesting_is_refused_and_does_not_exhaust_the_stack)
{
    const size_t depth = 1000000;

    char *text = memset(alloc_array(depth + 1, 1), '[', depth);
    expect_refusal(text, depth, "line 1");
    free(text);
}

TEST(strings_and_keys_come_back_clean)
{
    cJSON *json = parse("{\"a\\nb\": [{\"c\": \"\\u001b\xFF\\u00b5\"}]}");
    assert_string_equal(json_text(json_get(json, "a b")->child, "c"), "\xEF\xBF\xBD\xEF\xBF\xBDµ");
    cJSON_Delete(json);
}

TEST(look_ups_mind_case_and_type)
{
    cJSON *json = parse("{\"Key\": 1, \"text\": \"2\", \"huge\": 1e999, \"list\": [3]}");
    assert_null(json_get(json, "key"));
    assert_null(json_text(json, "Key"));
    assert_null(json_get(json_get(json, "list"), "key"));
    assert_null(json_get(NULL, "key"));
    assert_true(isnan(json_number(json, "text")));
    assert_true(isnan(json_number(json, "huge")));
    cJSON_Delete(json);
}

TEST(an_unmet_expectation_names_the_key_and_both_types)
{
    cJSON *json = parse("{\"text\": \"2\", \"huge\": 1e999, \"none\": null}");
    Error error;
    assert_true(json_expect(json, "absent", cJSON_Number | cJSON_NULL, &error));
    assert_false(json_expect(json, "absent", cJSON_Number, &error));
    assert_string_equal(error.message, "\"absent\" is missing");
    assert_false(json_expect(json, "text", cJSON_Number | cJSON_NULL, &error));
    assert_string_equal(error.message, "\"text\" is a string, not a number");
    assert_false(json_expect(json, "none", cJSON_Array, &error));
    assert_string_equal(error.message, "\"none\" is null, not an array");
    assert_false(json_expect(json, "huge", cJSON_Number, &error));
    assert_string_equal(error.message, "\"huge\" is too large a number");
    cJSON_Delete(json);
}

TEST(setting_replaces_in_place_and_writes_null_for_what_json_cannot_hold)
{
    cJSON *json = parse("{\"a\": 1, \"A\": 2}");
    json_set_text(json, "a", "x\ty");
    json_set_number(json, "b", HUGE_VAL);
    json_set_text(json, "c", NULL);
    assert_new_text(json_print(json),
                    "{\n\t\"a\":\t\"x y\",\n\t\"A\":\t2,\n\t\"b\":\tnull,\n\t\"c\":\tnull\n}\n");
    cJSON_Delete(json);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_byte_order_mark_and_crlf_change_nothing),
        cmocka_unit_test(bad_syntax_is_refused_with_its_place),
        cmocka_unit_test(deep_nesting_is_refused_and_does_not_exhaust_the_stack),
        cmocka_unit_test(strings_and_keys_come_back_clean),
        cmocka_unit_test(look_ups_mind_case_and_type),
        cmocka_unit_test(an_unmet_expectation_names_the_key_and_both_types),
        cmocka_unit_test(setting_replaces_in_place_and_writes_null_for_what_json_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
