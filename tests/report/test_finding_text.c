#include <math.h>
#include <stdlib.h>

#include "report/finding_text.h"
#include "tests/support/made_series.h"
#include "tests/support/testing.h"

static const FindingSpec UNITS = {"compute_units", KIND_COUNT, "units", .better = BETTER_HIGHER};
static const FindingSpec WAVE = {"wave_time", KIND_TIME, "us", .better = BETTER_LOWER};

TEST(numbers_keep_four_digits_and_counts_keep_all)
{
    assert_string_equal(number_text(0), "0");
    assert_string_equal(number_text(270336), "270336");
    assert_string_equal(number_text(65432.1), "65432");
    assert_string_equal(number_text(69.123), "69.12");
    assert_string_equal(number_text(0.0012346), "0.001235");
}

TEST(a_finding_stands_beside_its_interval_and_the_drivers_word)
{
    ProbeResult *probe = probe_result_new("saturation", 1);
    Finding *units = finding_add_count(probe, declare(probe, &UNITS), 2);
    assert_string_equal(finding_full_text(units), "2 units");
    units->reported = 2;
    assert_string_equal(finding_full_text(units), "2 units, as reported");
    units->reported = 8;
    assert_string_equal(finding_full_text(units), "2 units, but the driver reports 8");

    assert_string_equal(finding_full_text(finding_add_count(probe, declare(probe, &UNITS), 1)),
                        "1 unit");

    Finding *wave =
        finding_add_estimate(probe, declare(probe, &WAVE), (Estimate){69.1, 68.9, 69.4});
    assert_string_equal(finding_full_text(wave), "69.10 us (68.90 to 69.40)");
    probe_result_free(probe);
}

TEST(an_unsettled_finding_gives_its_reason_and_agrees_with_nothing)
{
    ProbeResult *probe = probe_result_new("saturation", 1);
    Finding *units = finding_add_unsettled(probe, declare(probe, &UNITS), "no steps");
    units->reported = 8;
    assert_string_equal(finding_full_text(units), "inconclusive: no steps (the driver reports 8)");
    assert_false(finding_contradicts_driver(units));
    probe_result_free(probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_four_digits_and_counts_keep_all),
        cmocka_unit_test(a_finding_stands_beside_its_interval_and_the_drivers_word),
        cmocka_unit_test(an_unsettled_finding_gives_its_reason_and_agrees_with_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
