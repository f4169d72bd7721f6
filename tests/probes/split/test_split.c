/* The split probe's kernels, its bound on launches, and the slowdown that it reports. */
#include <math.h>

#include "probes/probes.h"
#include "probes/split/id_check.h"
#include "probes/split/split.h"
#include "tests/support/rig.h"

RIG_TEST(a_size_that_could_run_too_long_is_not_launched)
{
    const uint64_t max_load = 100;

    IdChecker checker = {0};
    Program *program =
        program_build(rig->device, &(ProgramParams){.source = &split_program}, &rig->error);
    Kernel *kernel = program ? kernel_create(program, "split_light", &rig->error) : NULL;
    assert_works(kernel && id_checker_init(&checker, program, rig->queue, max_load, &rig->error));

    SplitLaunch launches[] = {
        {.global = shape_1d(97), .local = shape_1d(1)},
        {.global = shape_1d(101), .local = shape_1d(1)},
        {.global = shape_1d(800), .local = shape_1d(8)},
    };
    assert_works(id_checker_run(&checker, kernel, launches, COUNT_OF(launches), &rig->error));
    assert_int_equal(launches[1].local.dims, 0);
    assert_int_equal(checker.items_checked, 97 + 800);
    assert_int_equal(checker.id_errors, 0);
}

RIG_TEST(a_large_launch_tells_its_local_size_without_a_slot_for_each_item)
{
    IdChecker checker = {0};
    Program *program =
        program_build(rig->device, &(ProgramParams){.source = &split_program}, &rig->error);
    Kernel *kernel = program ? kernel_create(program, "split_light", &rig->error) : NULL;
    assert_works(kernel && id_checker_init(&checker, program, rig->queue, UINT32_MAX, &rig->error));

    checker.counted_up_to = 100;
    SplitLaunch launch = {.global = shape_1d(1024)};
    assert_works(id_checker_run(&checker, kernel, &launch, 1, &rig->error));
    assert_int_equal(launch.local.dims, 1);
    assert_int_equal(1024 % launch.local.size[0], 0);
    assert_int_equal(checker.items_checked, 0);
    assert_int_equal(checker.id_errors, 0);
}

/* Small enough for Oclgrind, which is too slow for the probe's sweep. */
RIG_TEST(each_kernel_accounts_for_every_item)
{
    static const char *const KERNELS[] = {"split_light", "split_heavy", "split_barrier"};

    IdChecker checker = {0};
    Program *program =
        program_build(rig->device, &(ProgramParams){.source = &split_program}, &rig->error);
    assert_works(program &&
                 id_checker_init(&checker, program, rig->queue, UINT32_MAX, &rig->error));

    for (size_t i = 0; i < COUNT_OF(KERNELS); i++) {
        SplitLaunch launches[] = {
            {.global = shape_1d(96), .local = shape_1d(32)},
            {.global = shape_2d(12, 10), .local = shape_2d(4, 5)},
            {.global = shape_3d(6, 4, 4), .local = shape_3d(3, 2, 4)},
        };
        Kernel *kernel = kernel_create(program, KERNELS[i], &rig->error);
        assert_works(kernel &&
                     id_checker_run(&checker, kernel, launches, COUNT_OF(launches), &rig->error));
    }
    assert_int_equal(checker.items_checked, COUNT_OF(KERNELS) * (96 + 120 + 96));
    assert_int_equal(checker.id_errors, 0);
}

static double slowdown(double padded_low_us)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "split"));
    Series *price = probe_result_add_series(
        result, "price", "time_us,low_us,high_us,padded_us,padded_low_us,padded_high_us");
    SERIES_ADD(price, 3000, 2900, 3100, 100, padded_low_us, 110);
    split_analyse(result);

    double value = probe_result_value(result, "worst_slowdown");
    probe_result_free(result);
    return value;
}

TEST(a_slowdown_needs_a_padded_time_that_stands_out_of_the_overhead)
{
    assert_near(slowdown(90), 30, 0);
    assert_true(isnan(slowdown(0.2)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_that_could_run_too_long_is_not_launched),
        cmocka_unit_test(a_large_launch_tells_its_local_size_without_a_slot_for_each_item),
        cmocka_unit_test(each_kernel_accounts_for_every_item),
        cmocka_unit_test(a_slowdown_needs_a_padded_time_that_stands_out_of_the_overhead),
    };
    return rig_run(tests, COUNT_OF(tests), NULL);
}
