#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/files.h"
#include "core/text.h"
#include "harness/timing/cpu_quota.h"
#include "tests/support/scratch.h"

/* `files` is a path and its text, and so on, ending in NULL. */
static double quota_of(const char *const *files)
{
    char root[] = "root-XXXXXX";
    assert_non_null(mkdtemp(root));

    Error error;
    for (; *files; files += 2) {
        char *path = text_format("%s/%s", root, files[0]);
        char *folder = strndup(path, (size_t)(strrchr(path, '/') - path));
        assert_true(folder_prepare(folder, &error));
        assert_true(file_write(path, files[1], strlen(files[1]), &error));
        free(folder);
        free(path);
    }

    return cpu_quota(root);
}

#define QUOTA_OF(...) quota_of((const char *const[]){__VA_ARGS__, NULL})

TEST(the_tightest_group_on_the_path_binds)
{
    assert_near(QUOTA_OF("proc/self/cgroup", "0::/a/b\n", "sys/fs/cgroup/a/b/cpu.max",
                         "max 100000\n", "sys/fs/cgroup/a/cpu.max", "250000 100000\n",
                         "sys/fs/cgroup/cpu.max", "800000 100000\n"),
                2.5, 0);
}

TEST(version_1_is_read_where_a_container_mounts_it)
{
    assert_near(QUOTA_OF("proc/self/cgroup", "4:memory:/x\n1:cpu,cpuacct:/docker/1\n",
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n",
                         "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
                0.5, 0);
}

TEST(no_quota_is_no_limit)
{
    assert_true(
        isinf(QUOTA_OF("proc/self/cgroup", "1:cpu:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us",
                       "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n")));
    assert_true(isinf(QUOTA_OF("proc/other", "")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_tightest_group_on_the_path_binds),
        SCRATCH_TEST(version_1_is_read_where_a_container_mounts_it),
        SCRATCH_TEST(no_quota_is_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
