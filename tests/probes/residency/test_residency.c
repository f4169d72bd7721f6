#include <math.h>

#include "probes/probes.h"
#include "probes/residency/residency.h"
#include "tests/support/testing.h"

static const char COLUMNS[] = "group_size,local_bytes,live_values,groups,reported_groups";

enum {
    GROUPS = 3,
    REPORTED_GROUPS,
    WIDTH
};

static void add_lockstep(ProbeResult *result, double width)
{
    Series *series = probe_result_add_series(result, "lockstep", "group_size,fewest,most");
    for (int size = 1; size <= 128; size *= 2)
        SERIES_ADD(series, size, fmin(size, width), fmin(size, width));
}

/* Ten units, each with 16 group slots, 1,024 item slots and 64 KiB. */
static ProbeResult *small_gpu(void)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "residency"));
    Series *sizes = probe_result_add_series(result, "by_group_size", COLUMNS);
    SERIES_ADD(sizes, 32, 0, 1, 160, 160);
    SERIES_ADD(sizes, 64, 0, 1, 160, 160);
    SERIES_ADD(sizes, 96, 0, 1, 100, 100);
    SERIES_ADD(sizes, 768, 0, 1, 10, 10);

    Series *local = probe_result_add_series(result, "by_local_memory", COLUMNS);
    SERIES_ADD(local, 96, 4096, 1, 100, 100);
    SERIES_ADD(local, 96, 16384, 1, 40, 40);

    Series *registers = probe_result_add_series(result, "by_registers", COLUMNS);
    SERIES_ADD(registers, 64, 0, 32, 160, 160);
    SERIES_ADD(registers, 64, 0, 128, 70, 70);

    add_lockstep(result, 32);
    return result;
}

static void expect_limits(const ProbeResult *result, const char *series, const char *expected)
{
    assert_new_text(cJSON_PrintUnformatted(json_get(result->model, series)), expected);
}

static void expect_no_counts(const ProbeResult *result, const char *reason)
{
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(probe_result_finding(result, "max_groups")->reason, reason);
    assert_true(isnan(probe_result_value(result, "max_items")));
    assert_null(result->model);
}

TEST(the_maxima_and_each_rows_limit_are_found)
{
    ProbeResult *result = small_gpu();
    residency_analyse(result);

    assert_int_equal(result->status, STATUS_OK);
    assert_near(probe_result_value(result, "max_groups"), 160, 0);
    assert_near(probe_result_value(result, "max_items"), 10240, 0);
    assert_near(probe_result_value(result, "subgroup_size"), 32, 0);
    assert_near(probe_result_value(result, "occupancy_misses"), 0, 0);

    expect_limits(result, "by_group_size", "[\"groups\",\"groups\",\"items\",\"items\"]");
    expect_limits(result, "by_local_memory", "[\"items\",\"local_memory\"]");
    expect_limits(result, "by_registers", "[\"groups\",\"registers\"]");
    assert_string_equal(probe_result_finding(result, "limits")->text,
                        "group slots, then item slots from 96 items per group, local memory from "
                        "16 KiB, registers from 128 live values");
    probe_result_free(result);
}

TEST(reported_values_are_recorded_and_do_not_change_the_counts)
{
    ProbeResult *result = small_gpu();
    result->series[0]->cells[REPORTED_GROUPS] = 320;
    probe_result_set_parameter(result, "reported_subgroup_size", 64);
    residency_analyse(result);

    assert_near(probe_result_value(result, "max_groups"), 160, 0);
    assert_near(probe_result_finding(result, "max_groups")->reported, 320, 0);
    assert_near(probe_result_value(result, "occupancy_misses"), 1, 0);
    assert_near(probe_result_value(result, "subgroup_size"), 32, 0);
    assert_near(probe_result_finding(result, "subgroup_size")->reported, 64, 0);
    probe_result_free(result);
}

TEST(misses_by_one_factor_everywhere_are_not_the_apis)
{
    ProbeResult *result = small_gpu();
    for (size_t i = 0; i < 3; i++) {
        for (size_t row = 0; row < result->series[i]->row_count; row++)
            result->series[i]->cells[row * WIDTH + REPORTED_GROUPS] *= 4;
    }
    residency_analyse(result);

    assert_near(probe_result_value(result, "max_groups"), 160, 0);
    assert_contains(probe_result_finding(result, "occupancy_misses")->reason, "0.25 times");
    probe_result_free(result);
}

TEST(one_row_without_a_whole_count_unsettles_the_maxima)
{
    const double counts[] = {NAN, -1, 0, 2.5, 1e300};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ProbeResult *result = small_gpu();
        result->series[1]->cells[WIDTH + GROUPS] = counts[i];
        residency_analyse(result);
        expect_no_counts(result, "did not repeat at 16 KiB");
        probe_result_free(result);
    }
}

static ProbeResult *analysed_cpu(double groups, double other_load)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "residency"));
    Series *sizes = probe_result_add_series(result, "by_group_size", COLUMNS);
    SERIES_ADD(sizes, 1, 0, 1, 4, NAN);
    SERIES_ADD(sizes, 64, 0, 1, groups, NAN);
    probe_result_set_parameter(result, "allowed_cpus", 4);
    probe_result_set_parameter(result, "other_load", other_load);
    residency_analyse(result);
    return result;
}

TEST(beside_other_load_only_a_group_on_every_cpu_is_believed)
{
    ProbeResult *full = analysed_cpu(4, 1);
    assert_near(probe_result_value(full, "max_items"), 256, 0);
    assert_contains(probe_result_finding(full, "occupancy_misses")->reason, "unsupported: ");
    probe_result_free(full);

    ProbeResult *idle = analysed_cpu(3, 0);
    assert_near(probe_result_value(idle, "max_items"), 192, 0);
    probe_result_free(idle);

    ProbeResult *busy = analysed_cpu(3, 1);
    expect_no_counts(busy, "other processes");
    probe_result_free(busy);
}

static double subgroup_size(double width, double fewest_in_largest)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "residency"));
    add_lockstep(result, width);
    result->series[0]->cells[3 * result->series[0]->row_count - 2] = fewest_in_largest;
    residency_analyse(result);

    double size = probe_result_value(result, "subgroup_size");
    probe_result_free(result);
    return size;
}

TEST(a_subgroup_must_be_steady_and_smaller_than_the_group)
{
    assert_near(subgroup_size(1, 1), 1, 0);
    assert_near(subgroup_size(64, 64), 64, 0);
    assert_true(isnan(subgroup_size(64, 32)));
    assert_true(isnan(subgroup_size(128, 128)));
}

TEST(no_series_gives_no_finding)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "residency"));
    residency_analyse(result);
    expect_no_counts(result, "no group size");
    assert_true(isnan(probe_result_value(result, "subgroup_size")));
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_maxima_and_each_rows_limit_are_found),
        cmocka_unit_test(reported_values_are_recorded_and_do_not_change_the_counts),
        cmocka_unit_test(misses_by_one_factor_everywhere_are_not_the_apis),
        cmocka_unit_test(one_row_without_a_whole_count_unsettles_the_maxima),
        cmocka_unit_test(beside_other_load_only_a_group_on_every_cpu_is_believed),
        cmocka_unit_test(a_subgroup_must_be_steady_and_smaller_than_the_group),
        cmocka_unit_test(no_series_gives_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
