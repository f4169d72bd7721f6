#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/random.h"
#include "core/text.h"
#include "tests/support/testing.h"

#define BAD "\xEF\xBF\xBD"

TEST(clean_text_keeps_every_script)
{
    assert_new_text(text_clean("Radeon™ 显卡 🎮 <&\"'>"), "Radeon™ 显卡 🎮 <&\"'>");
    assert_new_text(text_clean(""), "");
}

TEST(clean_text_is_one_line_with_no_terminal_codes)
{
    assert_new_text(text_clean("a\r\nb\tc"), "a  b c");
    assert_new_text(text_clean("\x1B[2J\x7F"), BAD "[2J" BAD);
    assert_new_text(text_clean("\xC2\x9B|\xE2\x80\xA8"), BAD "|" BAD);
}

TEST(bytes_that_are_not_utf8_are_replaced)
{
    assert_new_text(text_clean("caf\xE9!"), "caf" BAD "!");
    assert_new_text(text_clean("cut \xE2\x82"), "cut " BAD BAD);
    assert_new_text(text_clean("overlong \xC0\xAF"), "overlong " BAD BAD);
    assert_new_text(text_clean("surrogate \xED\xA0\x80"), "surrogate " BAD BAD BAD);
    assert_new_text(text_clean("too high \xF4\x90\x80\x80"), "too high " BAD BAD BAD BAD);
    assert_new_text(text_clean("not in XML \xEF\xBF\xBF"), "not in XML " BAD);
}

TEST(cleaning_twice_changes_nothing_and_plain_text_needs_none)
{
    Random random = {1};
    for (int round = 0; round < 5000; round++) {
        char bytes[8] = {0};
        for (size_t i = random_between(&random, 1, sizeof bytes - 1); i-- > 0;)
            bytes[i] = (char)random_between(&random, 1, 255);

        char *clean = text_clean(bytes);
        assert_new_text(text_clean(clean), clean);
        if (text_is_plain(bytes))
            assert_string_equal(clean, bytes);
        free(clean);
    }
}

TEST(width_counts_terminal_columns)
{
    assert_int_equal(text_width("abc"), 3);
    assert_int_equal(text_width("µs"), 2);
    assert_int_equal(text_width("显卡"), 4);
    assert_int_equal(text_width("e\xCC\x81"), 1);
}

TEST(a_slug_is_a_safe_file_name)
{
    assert_new_text(text_slug("NVIDIA H100 (80GB) ", 40), "nvidia-h100-80gb");
    assert_new_text(text_slug("../../etc/x", 40), "etc-x");
    assert_new_text(text_slug("abcd efgh", 5), "abcd");
    assert_new_text(text_slug("显卡 3", 40), "显卡-3");
    assert_new_text(text_slug("Узел №7", 40), "узел-7");
    assert_new_text(text_slug("显卡显卡", 4), "显卡");
    assert_new_text(text_slug("e\u0301\u200B\xFF"
                              "b",
                              40),
                    "e\u0301-b");
    assert_new_text(text_slug("/ ★", 40), "x");
}

TEST(trimming_appending_and_comparing_accept_the_empty_cases)
{
    assert_new_text(text_trim(text_copy("  a b  ")), "a b");
    assert_new_text(text_trim(text_copy("   ")), "");

    char *text = NULL;
    text_append(&text, "%d", 1);
    text_append(&text, "+%s", text);
    assert_new_text(text, "1+1");

    assert_null(text_copy(NULL));
    assert_true(text_equal(NULL, NULL));
    assert_false(text_equal("", NULL));
}

static char *wrapped(const char *text, size_t indent, size_t width)
{
    char *output = NULL;
    size_t length = 0;
    FILE *out = alloc_checked(open_memstream(&output, &length));
    text_wrap(out, text, indent, width);
    fclose(out);
    return output;
}

TEST(wrapping_breaks_at_spaces_and_never_within_a_word)
{
    assert_new_text(wrapped("aaa bbb ccc", 2, 9), "aaa bbb\n  ccc\n");
    assert_new_text(wrapped("aaa bbb ccc", 2, 8), "aaa\n  bbb\n  ccc\n");
    assert_new_text(wrapped("a muchtoolongaword b", 0, 5), "a\nmuchtoolongaword\nb\n");
    assert_new_text(wrapped("µµµ µµµ", 0, 7), "µµµ µµµ\n");
    assert_new_text(wrapped("  ", 4, 10), "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clean_text_keeps_every_script),
        cmocka_unit_test(clean_text_is_one_line_with_no_terminal_codes),
        cmocka_unit_test(bytes_that_are_not_utf8_are_replaced),
        cmocka_unit_test(cleaning_twice_changes_nothing_and_plain_text_needs_none),
        cmocka_unit_test(width_counts_terminal_columns),
        cmocka_unit_test(a_slug_is_a_safe_file_name),
        cmocka_unit_test(trimming_appending_and_comparing_accept_the_empty_cases),
        cmocka_unit_test(wrapping_breaks_at_spaces_and_never_within_a_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
