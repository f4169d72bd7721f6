#include "tests/support/testing.h"

#include <pthread.h>

#include "core/temp.h"
#include "core/text.h"

TEST(a_release_keeps_what_came_before_its_mark)
{
    TempMark start = temp_mark();
    const char *kept = temp_keep(text_copy("kept"));
    assert_null(temp_keep(NULL));

    TempMark mark = temp_mark();
    for (int i = 0; i < 1000; i++)
        assert_contains(temp_format("%s %d", kept, i), "kept ");
    temp_release(mark);

    assert_int_equal(temp_mark().depth, mark.depth);
    assert_string_equal(temp_format("%s", kept), "kept");
    temp_release(start);
}

static void *use_own_stack(void *depth_at_start)
{
    TempMark mark = temp_mark();
    *(size_t *)depth_at_start = mark.depth;
    temp_format("the other thread's");
    temp_release(mark);
    return NULL;
}

TEST(each_thread_has_its_own_stack)
{
    TempMark start = temp_mark();
    const char *mine = temp_format("mine");

    pthread_t thread;
    size_t depth = 1;
    assert_int_equal(pthread_create(&thread, NULL, use_own_stack, &depth), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);

    assert_int_equal(depth, 0);
    assert_string_equal(mine, "mine");
    temp_release(start);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_release_keeps_what_came_before_its_mark),
        cmocka_unit_test(each_thread_has_its_own_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
