#include <math.h>

#include "report/compare/comparison.h"
#include "tests/support/made_series.h"
#include "tests/support/testing.h"

static const FindingSpec LATENCY = {"latency", KIND_TIME, "us", .better = BETTER_LOWER};
static const FindingSpec RATE = {"rate", KIND_RATE, "GFLOP/s", .better = BETTER_HIGHER};
static const FindingSpec SHARE = {"share", KIND_RATIO, "x", .better = BETTER_NONE};
static const Criteria DEFAULTS = {0};

static void expect(const FindingSpec *spec, Estimate before, Estimate after, Verdict verdict,
                   Concern concern)
{
    ProbeResult *probe = probe_result_new("probe", 1);
    Reading reference = {probe, finding_add_estimate(probe, declare(probe, spec), before)};
    Reading other = {probe, finding_add_estimate(probe, declare(probe, spec), after)};

    Judgement judgement = judge_finding(reference, other, &DEFAULTS);
    assert_string_equal(VERDICT_NAMES[judgement.verdict], VERDICT_NAMES[verdict]);
    assert_string_equal(CONCERN_NAMES[judgement.concern], CONCERN_NAMES[concern]);
    assert_true(isnan(judgement.change) || isfinite(judgement.change));
    probe_result_free(probe);
}

TEST(a_change_past_the_threshold_counts_only_if_the_intervals_bear_it_out)
{
    Estimate before = {100, 99, 101};
    expect(&RATE, before, (Estimate){90, 89, 91}, VERDICT_SLOWER, CONCERN_ALARM);
    expect(&RATE, before, (Estimate){90, 70, 105}, VERDICT_AMBIGUOUS, CONCERN_NOT_JUDGED);
    expect(&RATE, before, (Estimate){110, 95, 130}, VERDICT_AMBIGUOUS, CONCERN_NOTE);
    expect(&RATE, before, (Estimate){75, 50, 105}, VERDICT_SLOWER, CONCERN_ALARM);
    expect(&RATE, before, (Estimate){110, 109, 111}, VERDICT_FASTER, CONCERN_NOTE);
    expect(&RATE, before, (Estimate){97, 96.9, 97.1}, VERDICT_SAME, CONCERN_NONE);
}

TEST(intervals_that_overlap_a_little_hide_no_change)
{
    Estimate before = {10, 7.5, 12.5};
    expect(&LATENCY, before, estimate_scaled(before, 1.5), VERDICT_SLOWER, CONCERN_ALARM);
}

TEST(a_noisy_reference_excuses_less_than_half_as_long_again)
{
    Estimate noisy = {5, 4.6, 7.6};
    expect(&LATENCY, noisy, estimate_scaled(noisy, 1.45), VERDICT_AMBIGUOUS, CONCERN_NOT_JUDGED);
    expect(&LATENCY, noisy, estimate_scaled(noisy, 1.5), VERDICT_SLOWER, CONCERN_ALARM);

    Estimate rate = {100, 85, 105};
    expect(&RATE, rate, estimate_scaled(rate, 0.9), VERDICT_SLOWER, CONCERN_ALARM);
}

TEST(close_values_with_wide_intervals_are_not_called_the_same)
{
    Estimate wide = {100, 80, 120};
    expect(&RATE, wide, (Estimate){101, 80, 120}, VERDICT_AMBIGUOUS, CONCERN_NONE);
    expect(&RATE, wide, wide, VERDICT_SAME, CONCERN_NONE);
}

TEST(a_finding_with_no_better_direction_raises_no_alarm)
{
    expect(&SHARE, estimate_exact(1), estimate_exact(9), VERDICT_DIFFERENT, CONCERN_NOTE);
    expect(&SHARE, estimate_exact(9), estimate_exact(1), VERDICT_DIFFERENT, CONCERN_NOTE);
}

TEST(zero_and_huge_values_are_judged_too)
{
    expect(&LATENCY, estimate_exact(0), estimate_exact(0), VERDICT_SAME, CONCERN_NONE);
    expect(&LATENCY, estimate_exact(0), estimate_exact(5), VERDICT_SLOWER, CONCERN_ALARM);
    expect(&LATENCY, estimate_exact(1e-300), estimate_exact(1e300), VERDICT_SLOWER, CONCERN_ALARM);
}

TEST(values_in_other_units_are_not_compared)
{
    ProbeResult *probe = probe_result_new("probe", 1);
    FindingSpec in_ms = {"latency", KIND_TIME, "ms", .better = BETTER_LOWER};
    Reading reference = {probe,
                         finding_add_estimate(probe, declare(probe, &LATENCY), estimate_exact(1))};
    Reading other = {probe, finding_add_estimate(probe, declare(probe, &in_ms), estimate_exact(1))};
    assert_int_equal(judge_finding(reference, other, &DEFAULTS).verdict, VERDICT_NOT_COMPARED);
    probe_result_free(probe);
}

TEST(results_are_lettered_as_spreadsheet_columns_are)
{
    assert_string_equal(result_key(0), "A");
    assert_string_equal(result_key(25), "Z");
    assert_string_equal(result_key(26), "AA");
    assert_string_equal(result_key(63), "BL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_past_the_threshold_counts_only_if_the_intervals_bear_it_out),
        cmocka_unit_test(intervals_that_overlap_a_little_hide_no_change),
        cmocka_unit_test(a_noisy_reference_excuses_less_than_half_as_long_again),
        cmocka_unit_test(close_values_with_wide_intervals_are_not_called_the_same),
        cmocka_unit_test(a_finding_with_no_better_direction_raises_no_alarm),
        cmocka_unit_test(zero_and_huge_values_are_judged_too),
        cmocka_unit_test(values_in_other_units_are_not_compared),
        cmocka_unit_test(results_are_lettered_as_spreadsheet_columns_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
