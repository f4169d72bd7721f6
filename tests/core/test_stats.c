#include <math.h>

#include "core/alloc.h"
#include "core/random.h"
#include "core/stats.h"
#include "tests/support/testing.h"

static void expect_estimate(Estimate estimate, double value, double low, double high)
{
    assert_near(estimate.value, value, 0);
    assert_near(estimate.low, low, 0);
    assert_near(estimate.high, high, 0);
}

TEST(the_median_ignores_an_outlier)
{
    assert_near(stats_median((double[]){1e9, 1, 2}, 3), 2, 0);
    assert_near(stats_median((double[]){4, 1e9, 1, 2}, 4), 3, 0);
    assert_true(isnan(stats_median(NULL, 0)));
}

TEST(missing_values_sort_last_and_leave_the_rest_in_order)
{
    double values[] = {3, (double)NAN, 1, (double)NAN, 2};
    stats_sort(values, COUNT_OF(values));
    for (size_t i = 0; i < 3; i++)
        assert_near(values[i], (double)i + 1, 0);
}

TEST(the_interval_of_a_few_values_is_their_range)
{
    expect_estimate(stats_estimate((double[]){5}, 1), 5, 5, 5);
    expect_estimate(stats_estimate((double[]){8, 1, 7, 2, 6, 3, 5, 4}, 8), 4.5, 1, 8);
}

TEST(the_interval_holds_the_true_median_about_95_times_in_100)
{
    static const size_t counts[] = {6, 9, 15, 40, 100};
    const int rounds = 2000;

    Random random = {2};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        int held = 0;
        for (int round = 0; round < rounds; round++) {
            /* A long tail, with its median at 2. */
            double values[100];
            for (size_t i = 0; i < counts[c]; i++)
                values[i] = 1 / (1 - random_unit(&random));

            Estimate estimate = stats_estimate(values, counts[c]);
            held += estimate.low <= 2 && 2 <= estimate.high;
        }
        assert_near((double)held / rounds, 0.965, 0.03);
    }
}

TEST(arithmetic_takes_the_widest_outcome_and_stays_above_zero)
{
    Estimate large = {12, 8, 16};
    Estimate small = {3, 2, 4};
    expect_estimate(estimate_ratio(large, small), 4, 2, 8);
    expect_estimate(estimate_difference(large, small), 9, 4, 14);
    expect_estimate(estimate_difference(large, estimate_exact(13)), 0, 0, 3);
    expect_estimate(estimate_scaled(small, 0.5), 1.5, 1, 2);
}

TEST(a_difference_from_a_missing_value_is_missing_and_not_zero)
{
    Estimate difference = estimate_difference(estimate_exact(5), estimate_exact((double)NAN));
    assert_true(isnan(difference.value) && isnan(difference.low) && isnan(difference.high));
}

TEST(the_generator_is_splitmix64_and_keeps_to_its_bounds)
{
    Random random = {0};
    assert_true(random_next(&random) == UINT64_C(0xE220A8397B1DCDAF));

    unsigned seen = 0;
    for (int round = 0; round < 100; round++)
        seen |= 1U << random_between(&random, 3, 5);
    assert_int_equal(seen, 0x38);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_ignores_an_outlier),
        cmocka_unit_test(missing_values_sort_last_and_leave_the_rest_in_order),
        cmocka_unit_test(the_interval_of_a_few_values_is_their_range),
        cmocka_unit_test(the_interval_holds_the_true_median_about_95_times_in_100),
        cmocka_unit_test(arithmetic_takes_the_widest_outcome_and_stays_above_zero),
        cmocka_unit_test(a_difference_from_a_missing_value_is_missing_and_not_zero),
        cmocka_unit_test(the_generator_is_splitmix64_and_keeps_to_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
