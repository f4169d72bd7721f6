#include "cli/devices.h"
#include "core/alloc.h"
#include "tests/support/testing.h"

#define COUNT_GPUS(...) \
    count_gpus((DeviceRecord[]){__VA_ARGS__}, COUNT_OF(((DeviceRecord[]){__VA_ARGS__})))

enum {
    MAX_DEVICES = 4
};

static size_t count_gpus(const DeviceRecord *records, size_t count)
{
    CatalogEntry entries[MAX_DEVICES];
    CatalogEntry *pointers[MAX_DEVICES];
    for (size_t i = 0; i < count; i++) {
        entries[i] = (CatalogEntry){.record = records[i]};
        pointers[i] = &entries[i];
    }
    return selection_count_gpus((Selection){pointers, count});
}

static DeviceRecord gpu(const char *backend, const char *uuid, const char *pci)
{
    return (DeviceRecord){.backend = backend, .type = "gpu", .uuid = uuid, .pci = pci};
}

TEST(a_card_counts_once_across_backends_and_partitions)
{
    assert_int_equal(COUNT_GPUS(gpu("cuda", "a", "1"), gpu("opencl", "a", NULL)), 1);
    assert_int_equal(COUNT_GPUS(gpu("cuda", "a", "1"), gpu("cuda", "b", "1")), 1);
    assert_int_equal(COUNT_GPUS(gpu("cuda", "a", "1"), gpu("cuda", "b", "2"),
                                gpu("opencl", "a", "1"), gpu("opencl", "b", "2")),
                     2);
}

TEST(cards_that_nothing_identifies_are_told_apart_only_within_a_platform)
{
    assert_int_equal(COUNT_GPUS(gpu("opencl", NULL, NULL), gpu("opencl", NULL, NULL)), 2);
    assert_int_equal(COUNT_GPUS(gpu("opencl", NULL, NULL), gpu("cuda", "a", "1")), 1);
    assert_int_equal(
        COUNT_GPUS(gpu("opencl", NULL, NULL), gpu("cuda", "a", "1"), gpu("cuda", "b", "2")), 2);
}

TEST(a_cpu_is_no_gpu)
{
    assert_int_equal(COUNT_GPUS({.backend = "opencl", .type = "cpu"}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_card_counts_once_across_backends_and_partitions),
        cmocka_unit_test(cards_that_nothing_identifies_are_told_apart_only_within_a_platform),
        cmocka_unit_test(a_cpu_is_no_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
