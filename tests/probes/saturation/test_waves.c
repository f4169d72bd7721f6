#include <math.h>

#include "probes/saturation/waves.h"
#include "tests/support/testing.h"

/* A step takes 1 us, so times count steps. */
static const WaveModel GPU = {
    .units = 132, .items_per_step = 128, .subgroup_size = 32, .step_us_per_fma = 1};

static double steps(const WaveModel *model, uint64_t groups, uint64_t size, uint64_t resident)
{
    return wave_model_time_us(model,
                              (WaveLaunch){shape_1d(groups * size), shape_1d(size), resident, 1});
}

TEST(the_last_wave_is_full_at_a_multiple_and_nearly_empty_after_it)
{
    Waves full = waves_of(264, 132);
    Waves past = waves_of(265, 132);
    assert_int_equal(full.count, 2);
    assert_near(waves_last_fill(full), 1, 0);
    assert_int_equal(past.count, 3);
    assert_int_equal(past.last, 1);
    assert_true(isnan(waves_last_fill(waves_of(5, 0))));
}

/* The places of the steps are those measured on an H200. */
TEST(time_steps_where_the_staircases_do)
{
    assert_near(steps(&GPU, 132, 256, 1056), 2, 0);
    assert_near(steps(&GPU, 133, 256, 1056), 4, 0);
    assert_near(steps(&GPU, 528, 32, 4224), 1, 0);
    assert_near(steps(&GPU, 529, 32, 4224), 2, 0);
    assert_near(steps(&GPU, 1, 128, 0), 1, 0);
    assert_near(steps(&GPU, 1, 129, 0), 2, 0);
}

TEST(a_group_of_one_costs_a_whole_subgroup)
{
    assert_near(steps(&GPU, 52800, 1, 4224), steps(&GPU, 52800, 32, 4224), 0);
}

TEST(subgroups_wholly_in_the_padding_cost_nothing)
{
    WaveLaunch one = {shape_1d(100), shape_1d(1024), .fmas = 1};
    WaveLaunch past_a_wave = {shape_1d(132 * 1024 + 256), shape_1d(1024), .fmas = 1};
    WaveLaunch narrow_rows = {shape_2d(100, 1320), shape_2d(1024, 1), .fmas = 1};
    WaveLaunch narrow_tiles = {shape_2d(1, 8), shape_2d(32, 8), .fmas = 1};
    assert_near(wave_model_time_us(&GPU, one), 1, 0);
    assert_near(wave_model_time_us(&GPU, past_a_wave), 8 + 2, 0);
    assert_near(wave_model_time_us(&GPU, narrow_rows), 10, 0);
    assert_near(wave_model_time_us(&GPU, narrow_tiles), 2, 0);
}

TEST(groups_that_are_not_resident_together_share_no_step)
{
    assert_near(steps(&GPU, 528, 32, 132), 4, 0);
}

TEST(a_cpu_pays_for_each_item_and_each_group)
{
    WaveModel cpu = {2, 1, 1, .step_us_per_fma = 1, .group_us = 0.5};
    assert_near(steps(&cpu, 3, 100, 2), 2 * 100.5, 0);
}

TEST(what_the_model_lacks_is_not_guessed)
{
    WaveModel no_subgroup = GPU;
    no_subgroup.subgroup_size = 0;
    assert_near(steps(&no_subgroup, 133, 256, 0), 4, 0);
    assert_true(isnan(steps(&no_subgroup, 133, 32, 0)));
    assert_true(isnan(steps(&(WaveModel){0}, 133, 256, 0)));
    assert_true(isnan(steps(&GPU, 1, WAVE_MAX_GROUP_SIZE + 1, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_wave_is_full_at_a_multiple_and_nearly_empty_after_it),
        cmocka_unit_test(time_steps_where_the_staircases_do),
        cmocka_unit_test(a_group_of_one_costs_a_whole_subgroup),
        cmocka_unit_test(subgroups_wholly_in_the_padding_cost_nothing),
        cmocka_unit_test(groups_that_are_not_resident_together_share_no_step),
        cmocka_unit_test(a_cpu_pays_for_each_item_and_each_group),
        cmocka_unit_test(what_the_model_lacks_is_not_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
