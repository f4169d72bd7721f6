#include <math.h>

#include "core/integers.h"
#include "tests/support/testing.h"

TEST(rounding_up_does_not_overflow_on_the_way)
{
    assert_int_equal(round_up(0, 32), 0);
    assert_int_equal(round_up(32, 32), 32);
    assert_int_equal(round_up(33, 32), 64);
    assert_true(divide_up(UINT64_MAX, 2) == UINT64_C(1) << 63);
}

TEST(the_common_divisor_is_the_greatest)
{
    assert_int_equal(common_divisor(1920, 1080), 120);
    assert_int_equal(common_divisor(1031, 256), 1);
    assert_int_equal(common_divisor(0, 7), 7);
}

TEST(divisors_agree_with_trying_every_number)
{
    for (uint64_t value = 1; value <= 300; value++) {
        uint64_t below = 1;
        for (uint64_t bound = 0; bound <= value + 1; bound++) {
            if (bound > 0 && value % bound == 0)
                below = bound;
            assert_int_equal(largest_divisor(value, bound), below);

            uint64_t above = bound + 1;
            while (above <= value && value % above != 0)
                above++;
            assert_int_equal(next_divisor(value, bound), above <= value ? above : 0);
        }
    }
}

TEST(the_next_prime_may_be_the_number_itself)
{
    assert_int_equal(next_prime(0), 2);
    assert_int_equal(next_prime(2), 2);
    assert_int_equal(next_prime(120), 127);
    assert_int_equal(next_prime(1000000), 1000003);
    assert_int_equal(next_prime(2147483647), 2147483647);
}

TEST(only_exact_whole_numbers_convert)
{
    assert_int_equal(whole_or_zero(132), 132);
    assert_true(whole_or_zero(0x1p53) == UINT64_C(1) << 53);
    assert_int_equal(whole_or_zero(0x1p54), 0);
    assert_int_equal(whole_or_zero(1.5), 0);
    assert_int_equal(whole_or_zero(-1), 0);
    assert_int_equal(whole_or_zero((double)NAN), 0);
    assert_int_equal(whole_or_zero(HUGE_VAL), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_up_does_not_overflow_on_the_way),
        cmocka_unit_test(the_common_divisor_is_the_greatest),
        cmocka_unit_test(divisors_agree_with_trying_every_number),
        cmocka_unit_test(the_next_prime_may_be_the_number_itself),
        cmocka_unit_test(only_exact_whole_numbers_convert),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
