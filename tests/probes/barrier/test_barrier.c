#include <math.h>

#include "probes/barrier/barrier.h"
#include "probes/probes.h"
#include "tests/support/testing.h"

/* The series of the result below, and cells of the first two. */
enum {
    CHECKS,
    ATOMIC
};
enum {
    SAFE_GAVE_UP = 2,
    SAFE_WRONG_CELLS = 4,
    UNSAFE_GAVE_UP = 7,
    UNSAFE_ARRIVED,
    NO_BARRIER_WRONG_CELLS = 14
};
enum {
    TIME = 8,
    LOW,
    HIGH,
    WRONG_ANSWERS,
    SHORT_RUN
};

static void add_costs(ProbeResult *result, const char *name, double time_us)
{
    Series *series = probe_result_add_series(
        result, name, "groups,time_us,low_us,high_us,wrong_answers,short_run_us,steps");
    SERIES_ADD(series, 1, 0.5, 0.5, 0.5, 0, 20, 200);
    SERIES_ADD(series, 10, time_us, 0.9 * time_us, 1.1 * time_us, 0, 20, 200);
    SERIES_ADD(series, 80, 99, 99, 99, 0, 20, 200);
}

/* Ten units that hold 80 groups, with no cooperative launch. */
static ProbeResult *small_gpu(void)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "barrier"));
    probe_result_set_parameter(result, "units", 10);
    probe_result_set_parameter(result, "resident_groups", 80);

    Series *checks =
        probe_result_add_series(result, "checks", "groups,barrier,gave_up,arrived,wrong_cells");
    SERIES_ADD(checks, 80, 1, 0, NAN, 0);
    SERIES_ADD(checks, 81, 1, 1, 80, 40);
    SERIES_ADD(checks, 81, 0, 0, NAN, 79);

    add_costs(result, "atomic", 2);
    add_costs(result, "relaunch", 5);
    return result;
}

/* Changes one cell, which must unsettle that finding, and leave relaunching alone. */
static void expect_unsettled(size_t series, size_t cell, double value, const char *name,
                             const char *reason, Status status)
{
    ProbeResult *result = small_gpu();
    result->series[series]->cells[cell] = value;
    barrier_analyse(result);

    assert_contains(probe_result_finding(result, name)->reason, reason);
    assert_near(probe_result_value(result, "relaunch"), 5, 0);
    assert_int_equal(result->status, status);
    probe_result_free(result);
}

TEST(costs_are_read_at_one_group_per_unit)
{
    ProbeResult *result = small_gpu();
    add_costs(result, "cooperative", 1);
    probe_result_set_parameter(result, "cooperative_groups", 80);
    barrier_analyse(result);

    assert_int_equal(result->status, STATUS_OK);
    assert_near(probe_result_value(result, "relaunch"), 5, 0);
    assert_near(probe_result_finding(result, "atomic")->estimate.high, 2.2, 1e-9);
    assert_near(probe_result_value(result, "cooperative"), 1, 0);
    assert_near(probe_result_value(result, "max_safe_groups"), 80, 0);
    assert_near(probe_result_value(result, "max_cooperative_groups"), 80, 0);
    assert_string_equal(probe_result_finding(result, "one_too_many")->text,
                        "gives up with 80 of 81 groups at the barrier");
    assert_string_equal(probe_result_finding(result, "without_barrier")->text, "a wrong answer");
    probe_result_free(result);
}

TEST(what_the_device_lacks_leaves_the_probe_ok)
{
    expect_unsettled(ATOMIC, TIME, 2, "cooperative", "unsupported: ", STATUS_OK);
    expect_unsettled(ATOMIC, WRONG_ANSWERS, 1, "atomic", "unsupported: ", STATUS_OK);
    expect_unsettled(CHECKS, SAFE_WRONG_CELLS, 3, "max_safe_groups", "unsupported: ", STATUS_OK);
}

TEST(a_cost_needs_a_narrow_interval)
{
    expect_unsettled(ATOMIC, TIME, NAN, "atomic", "giving up", STATUS_INCONCLUSIVE);
    expect_unsettled(ATOMIC, TIME, -2, "atomic", "noise", STATUS_INCONCLUSIVE);
    expect_unsettled(ATOMIC, LOW, 0, "atomic", "noise", STATUS_INCONCLUSIVE);
    expect_unsettled(ATOMIC, HIGH, 9, "atomic", "noise", STATUS_INCONCLUSIVE);
}

TEST(a_cost_behind_another_process_is_not_given)
{
    expect_unsettled(ATOMIC, SHORT_RUN, 2400, "atomic", "waited too long", STATUS_INCONCLUSIVE);
}

TEST(the_safe_grid_must_pass_and_one_more_must_give_up)
{
    expect_unsettled(CHECKS, SAFE_GAVE_UP, 1, "max_safe_groups", "vary", STATUS_INCONCLUSIVE);
    expect_unsettled(CHECKS, UNSAFE_GAVE_UP, 0, "max_safe_groups", "vary", STATUS_INCONCLUSIVE);
    expect_unsettled(CHECKS, UNSAFE_ARRIVED, 81, "one_too_many", "vary", STATUS_INCONCLUSIVE);
}

TEST(a_grid_over_the_cooperative_limit_is_not_called_safe)
{
    ProbeResult *result = small_gpu();
    probe_result_set_parameter(result, "cooperative_groups", 64);
    barrier_analyse(result);

    assert_contains(probe_result_finding(result, "max_safe_groups")->reason, "room for only 64");
    assert_near(probe_result_value(result, "max_cooperative_groups"), 64, 0);
    probe_result_free(result);
}

TEST(a_right_answer_with_no_barrier_is_not_called_wrong)
{
    expect_unsettled(CHECKS, NO_BARRIER_WRONG_CELLS, 0, "without_barrier", "no wrong answer",
                     STATUS_OK);
}

TEST(without_a_unit_count_the_safe_grid_still_stands)
{
    ProbeResult *result = small_gpu();
    probe_result_set_parameter(result, "units", NAN);
    barrier_analyse(result);

    assert_contains(probe_result_finding(result, "atomic")->reason, "compute units");
    assert_near(probe_result_value(result, "max_safe_groups"), 80, 0);
    probe_result_free(result);
}

TEST(beside_other_load_no_time_is_given_and_only_a_grid_on_every_cpu)
{
    for (int cpus = 80; cpus <= 81; cpus++) {
        ProbeResult *result = small_gpu();
        probe_result_set_parameter(result, "allowed_cpus", cpus);
        probe_result_set_parameter(result, "other_load", 1);
        barrier_analyse(result);

        assert_contains(probe_result_finding(result, "relaunch")->reason, "other processes");
        assert_int_equal(finding_is_settled(probe_result_finding(result, "max_safe_groups")),
                         cpus == 80);
        probe_result_free(result);
    }
}

TEST(no_series_gives_no_finding)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "barrier"));
    barrier_analyse(result);

    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_int_equal(result->finding_count, 7);
    for (size_t i = 0; i < result->finding_count; i++)
        assert_false(finding_is_settled(result->findings[i]));
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_are_read_at_one_group_per_unit),
        cmocka_unit_test(what_the_device_lacks_leaves_the_probe_ok),
        cmocka_unit_test(a_cost_needs_a_narrow_interval),
        cmocka_unit_test(a_cost_behind_another_process_is_not_given),
        cmocka_unit_test(the_safe_grid_must_pass_and_one_more_must_give_up),
        cmocka_unit_test(a_grid_over_the_cooperative_limit_is_not_called_safe),
        cmocka_unit_test(a_right_answer_with_no_barrier_is_not_called_wrong),
        cmocka_unit_test(without_a_unit_count_the_safe_grid_still_stands),
        cmocka_unit_test(beside_other_load_no_time_is_given_and_only_a_grid_on_every_cpu),
        cmocka_unit_test(no_series_gives_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
