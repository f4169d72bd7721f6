#include <stdlib.h>

#include "core/alloc.h"
#include "core/shape.h"
#include "core/text.h"
#include "tests/support/testing.h"

typedef struct {
    const char *text;
    const char *expected;
} Case;

TEST(sizes_read_as_users_write_them)
{
    static const Case cases[] = {
        {"7", "7"},     {"1920,1080", "1920x1080"}, {"1920X1080", "1920x1080"},
        {"100", "100"}, {" 2, 3 x 4 ", "2x3x4"},    {"2147483648", "2147483648"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Shape shape;
        Error error;
        assert_true(shape_parse(cases[i].text, &shape, &error));
        assert_string_equal(shape_text(shape).text, cases[i].expected);
    }
}

TEST(a_bad_size_is_refused_with_its_cause)
{
    static const Case cases[] = {
        {"", "'' is not a whole number from 1"},
        {"0", "'0' is not"},
        {"0x10", "'0' is not"},
        {"1,048,576", "'048' has a leading zero. Commas separate dimensions"},
        {"1,000,000", "'000' has a leading zero. Commas separate dimensions"},
        {"64x08", "'08' has a leading zero"},
        {"-1", "'-1' is not"},
        {"+1", "'+1' is not"},
        {"1e6", "'1e6' is not"},
        {"1.5", "'1.5' is not"},
        {"4,", "'' is not"},
        {"2147483649", "to 2147483648"},
        {"18446744073709551617", "to 2147483648"},
        {"1,1,1,1", "at most 3 dimensions"},
        {"65536,32769", "at most 2147483648 work-items"},
        {"2147483648,2147483648,4", "at most 2147483648 work-items"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Shape shape;
        Error error;
        assert_false(shape_parse(cases[i].text, &shape, &error));
        assert_contains(error.message, cases[i].expected);
    }
}

TEST(a_number_too_long_for_64_bits_is_not_taken_for_the_largest)
{
    uint64_t value = 0;
    Error error;
    assert_true(parse_whole("18446744073709551615", 0, UINT64_MAX, &value, &error));
    assert_true(value == UINT64_MAX);
    assert_false(parse_whole("18446744073709551616", 0, UINT64_MAX, &value, &error));
}

TEST(commas_could_be_thousands_separators_only_before_three_digits)
{
    assert_string_equal(size_without_separators("1,280"), "1280");
    assert_string_equal(size_without_separators("1,256"), "1256");
    assert_string_equal(size_without_separators("1,280x720"), "1280x720");
    assert_string_equal(size_without_separators("16,777,216"), "16777216");

    static const char *const CLEAR[] = {"1280",    "1920,1080", "1280,720", "16,16",
                                        "8,128,4", "100,100",   "64,128",   "1, 280"};
    for (size_t i = 0; i < COUNT_OF(CLEAR); i++)
        assert_null(size_without_separators(CLEAR[i]));
}

TEST(an_offset_may_be_zero_and_is_zero_where_not_given)
{
    Shape offset;
    Error error;
    assert_true(shape_parse_offset("0,5", &offset, &error));
    assert_true(shape_equal(offset, (Shape){2, {0, 5, 0}}));
}

TEST(padding_rounds_each_dimension_up_to_whole_groups)
{
    Shape global = shape_3d(100, 16, 1);
    Shape local = shape_3d(32, 8, 2);
    assert_true(shape_equal(shape_padded(global, local), shape_3d(128, 16, 2)));
    assert_int_equal(shape_groups(global, local), 8);
    assert_int_equal(shape_items(global), 1600);
    assert_false(shape_equal(shape_1d(4), shape_2d(4, 1)));
}

TEST(a_list_holds_sizes_ranges_and_shapes)
{
    ShapeList list = {0};
    Error error;
    assert_true(shape_list_parse("5, 1-3,10 - 35 : 10", 100, &list, &error));
    assert_true(shape_list_parse("4x2,2147483647-2147483648:2147483648", 100, &list, &error));

    char *text = NULL;
    for (size_t i = 0; i < list.count; i++)
        text_append(&text, "%s ", shape_text(list.shapes[i]).text);
    assert_new_text(text, "5 1 2 3 10 20 30 4x2 2147483647 ");
}

TEST(a_bad_list_is_refused_with_its_cause)
{
    static const Case cases[] = {
        {"1,,2", "'' is not"},
        {"1,048,576", "'048' has a leading zero. Commas separate the sizes of a list"},
        {"1-09", "'09' has a leading zero"},
        {"9-3", "the end of a range: '3' is not a whole number from 9"},
        {"1-", "the end of a range"},
        {"1-9:0", "the step of a range"},
        {"2x2-9", "a range takes 1D sizes"},
        {"1-11", "more than 10 sizes"},
        {"1-10,1", "more than 10 sizes"},
        {"1-2147483648", "give a step"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShapeList list = {0};
        Error error;
        assert_false(shape_list_parse(cases[i].text, 10, &list, &error));
        assert_contains(error.message, cases[i].expected);
        assert_true(list.count <= 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_read_as_users_write_them),
        cmocka_unit_test(a_bad_size_is_refused_with_its_cause),
        cmocka_unit_test(a_number_too_long_for_64_bits_is_not_taken_for_the_largest),
        cmocka_unit_test(commas_could_be_thousands_separators_only_before_three_digits),
        cmocka_unit_test(an_offset_may_be_zero_and_is_zero_where_not_given),
        cmocka_unit_test(padding_rounds_each_dimension_up_to_whole_groups),
        cmocka_unit_test(a_list_holds_sizes_ranges_and_shapes),
        cmocka_unit_test(a_bad_list_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
