#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "core/text.h"
#include "tests/support/scratch.h"

enum {
    MIB = 1 << 20
};

static void put(const char *path, const char *text)
{
    Error error;
    assert_true(file_write(path, text, strlen(text), &error));
}

static void expect_file(const char *path, const char *text)
{
    Error error;
    size_t length = 0;
    assert_new_text(file_read(path, MIB, &length, &error), text);
    assert_int_equal(length, strlen(text));
}

/* Hidden ones too. */
static size_t entries_here(void)
{
    glob_t found;
    assert_int_equal(glob("*", GLOB_PERIOD, NULL, &found), 0);
    size_t count = found.gl_pathc - 2;
    globfree(&found);
    return count;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

TEST(a_file_is_replaced_whole_and_nothing_is_left_beside_it)
{
    put("a", "the longer text");
    put("a", "");
    expect_file("a", "");
    assert_int_equal(entries_here(), 1);
}

TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode)
{
    mode_t before = umask(022);
    put("a", "one");
    assert_int_equal(mode_of("a") & ACCESSPERMS, 0644);

    chmod("a", 0600);
    put("a", "two");
    assert_int_equal(mode_of("a") & ACCESSPERMS, 0600);
    umask(before);
}

TEST(a_name_of_the_greatest_length_can_be_written)
{
    char *name = text_format("%0255d", 0);
    put(name, "text");
    expect_file(name, "text");
    free(name);
}

TEST(writing_through_a_link_keeps_the_link)
{
    put("target", "old");
    assert_int_equal(symlink("target", "link"), 0);
    put("link", "new");
    expect_file("target", "new");
    assert_true(S_ISLNK(mode_of("link")));
}

TEST(a_write_that_runs_out_of_room_leaves_the_old_file)
{
    put("a", "old");

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    Error error;
    bool written = file_write("a", "too long", 8, &error);
    setrlimit(RLIMIT_FSIZE, &before);

    assert_false(written);
    assert_contains(error.message, "cannot write a: File too large");
    expect_file("a", "old");
    assert_int_equal(entries_here(), 1);
}

TEST(a_pipe_is_written_and_read_where_it_is)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    char *in = text_format("/dev/fd/%d", ends[1]);
    char *out = text_format("/dev/fd/%d", ends[0]);
    char *text = text_format("%030000d", 0);

    put(in, text);
    close(ends[1]);
    expect_file(out, text);

    close(ends[0]);
    free(text);
    free(out);
    free(in);
}

TEST(reading_stops_at_the_limit_even_where_there_is_no_end)
{
    Error error;
    size_t length = 0;
    put("a", "");
    assert_int_equal(truncate("a", MIB), 0);
    free(file_read("a", MIB, &length, &error));
    assert_int_equal(length, MIB);

    assert_int_equal(truncate("a", MIB + 1), 0);
    assert_null(file_read("a", MIB, &length, &error));
    assert_contains(error.message, "a is over the limit of 1 MiB");
    assert_null(file_read("/dev/zero", MIB, &length, &error));
    assert_contains(error.message, "over the limit");
}

TEST(what_cannot_be_read_or_written_is_named_with_the_cause)
{
    Error error;
    size_t length = 0;
    assert_null(file_read("absent", MIB, &length, &error));
    assert_contains(error.message, "cannot read absent: No such file");
    assert_null(file_read(".", MIB, &length, &error));
    assert_contains(error.message, "Is a directory");
    assert_false(file_write("absent/a", "", 0, &error));
    assert_contains(error.message, "cannot write absent/a: No such file");
    assert_false(file_write(".", "", 0, &error));
    assert_contains(error.message, "Is a directory");
}

TEST(a_folder_is_made_with_its_parents_unless_a_file_is_in_the_way)
{
    Error error;
    assert_true(folder_prepare("a//b/", &error));
    assert_true(folder_prepare("a/b", &error));
    assert_int_equal(rmdir("a/b"), 0);

    put("file", "");
    assert_false(folder_prepare("file", &error));
    assert_contains(error.message, "file: Not a directory; name another");
    assert_false(folder_prepare("", &error));
}

TEST(a_folder_stands_for_its_results_in_order_of_name)
{
    Error error;
    TextList list = {0};
    assert_true(folder_prepare("in/folder.json", &error));
    assert_false(path_list_add(&list, "in", &error));
    assert_contains(error.message, "holds no .json file");

    put("in/b.JSON", "");
    put("in/a.json", "");
    put("in/._a.json", "");
    put("in/a.json.bak", "");
    put("in/schema.json", "");
    assert_true(path_list_add(&list, "in/", &error));
    assert_true(path_list_add(&list, "named.txt", &error));

    assert_int_equal(list.count, 3);
    assert_string_equal(list.texts[0], "in/a.json");
    assert_string_equal(list.texts[1], "in/b.JSON");
    assert_string_equal(list.texts[2], "named.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_file_is_replaced_whole_and_nothing_is_left_beside_it),
        SCRATCH_TEST(a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode),
        SCRATCH_TEST(a_name_of_the_greatest_length_can_be_written),
        SCRATCH_TEST(writing_through_a_link_keeps_the_link),
        SCRATCH_TEST(a_write_that_runs_out_of_room_leaves_the_old_file),
        SCRATCH_TEST(a_pipe_is_written_and_read_where_it_is),
        SCRATCH_TEST(reading_stops_at_the_limit_even_where_there_is_no_end),
        SCRATCH_TEST(what_cannot_be_read_or_written_is_named_with_the_cause),
        SCRATCH_TEST(a_folder_is_made_with_its_parents_unless_a_file_is_in_the_way),
        SCRATCH_TEST(a_folder_stands_for_its_results_in_order_of_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
