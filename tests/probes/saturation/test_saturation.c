/* The whole probe, on simulated devices whose topology is known. */
#include <math.h>

#include "tests/support/simulated.h"
#include "tests/support/testing.h"

static double find(Simulation simulation, const char *finding)
{
    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    double value = probe_result_value(result, finding);
    probe_result_free(result);
    return value;
}

TEST(recovers_1_to_304_units_under_noise_and_drift)
{
    static const uint32_t UNITS[] = {1,  2,  3,  4,  5,   7,   8,   12,  16,  23, 30,
                                     46, 60, 68, 96, 108, 131, 132, 133, 220, 304};
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        Simulation simulation = simulation_of(UNITS[i]);
        simulation.noise = 0.08;
        simulation.outlier_share = 0.1;
        simulation.drift_per_s = 0.15;
        assert_near(find(simulation, "compute_units"), UNITS[i], 0);
    }
}

TEST(the_search_needs_few_points_however_many_units)
{
    Simulation simulation = simulation_of(1500);
    simulation.reported_units = 0;

    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_near(probe_result_value(result, "compute_units"), 1500, 0);
    assert_in_range(series_rows(probe_result_series(result, "staircase")), 30, 100);
    probe_result_free(result);
}

TEST(a_misreported_count_is_refuted)
{
    static const uint32_t REPORTED[] = {0, 1, 48, 95, 97, 16 * 96};
    for (size_t i = 0; i < COUNT_OF(REPORTED); i++) {
        Simulation simulation = simulation_of(96);
        simulation.reported_units = REPORTED[i];
        assert_near(find(simulation, "compute_units"), 96, 0);
    }
}

TEST(finds_the_lanes_the_rate_and_where_it_levels_off)
{
    ProbeResult *result = simulated_probe("saturation", simulation_of(20), EFFORT_DEFAULT);
    assert_int_equal(result->status, STATUS_OK);
    assert_near(probe_result_value(result, "items_per_step"), 128, 0);
    assert_near(probe_result_value(result, "lanes_per_unit"), 128, 0);
    assert_near(probe_result_value(result, "saturation_items"), 20 * 128, 0);
    assert_near(probe_result_value(result, "peak_gflops"), 20 * 128 * 2, 25);
    assert_near(probe_result_value(result, "wave_time"), 256.0 * 8192 * 8 / 128 / 1000, 1);
    assert_null(json_text(result->parameters, "warning"));
    probe_result_free(result);
}

TEST(lanes_are_not_taken_from_the_items_per_step)
{
    Simulation simulation = simulation_of(108);
    simulation.lanes = 64;
    assert_near(find(simulation, "items_per_step"), 128, 0);
    assert_near(find(simulation, "lanes_per_unit"), 64, 0);

    simulation.cycle_counter = false;
    assert_true(isnan(find(simulation, "lanes_per_unit")));
}

TEST(a_wide_first_tread_is_not_the_items_per_step)
{
    /* A scheduler needs two subgroups to stay busy, and the time still steps with each. */
    Simulation simulation = simulation_of(10);
    simulation.schedulers = 2;

    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_near(probe_result_value(result, "compute_units"), 10, 0);
    assert_contains(probe_result_finding(result, "items_per_step")->reason, "wider");
    probe_result_free(result);
}

TEST(half_the_speed_is_twice_the_wave_time)
{
    Simulation slow = simulation_of(30);
    slow.clock_mhz /= 2;
    assert_near(find(slow, "wave_time") / find(simulation_of(30), "wave_time"), 2, 0.02);
}

TEST(other_shapes_of_unit_are_counted)
{
    Simulation wide = simulation_of(60);
    wide.subgroup_size = 64;
    wide.lanes = 64;
    assert_near(find(wide, "compute_units"), 60, 0);
    assert_near(find(wide, "items_per_step"), 256, 0);

    Simulation narrow = simulation_of(6);
    narrow.subgroup_size = 8;
    narrow.schedulers = 2;
    narrow.lanes = 16;
    narrow.max_group_size = 64;
    assert_near(find(narrow, "compute_units"), 6, 0);
}

TEST(pure_noise_is_inconclusive)
{
    for (uint64_t seed = 0; seed < 8; seed++) {
        Simulation simulation = simulation_of(16);
        simulation.only_noise = true;
        simulation.seed = seed;

        ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
        assert_int_equal(result->status, STATUS_INCONCLUSIVE);
        assert_true(isnan(probe_result_value(result, "compute_units")));
        assert_true(isnan(probe_result_value(result, "items_per_step")));
        assert_true(isnan(probe_result_value(result, "wave_time")));
        assert_true(isnan(probe_result_value(result, "peak_gflops")));
        probe_result_free(result);
    }
}

TEST(heavy_interference_never_gives_a_wrong_count)
{
    for (uint32_t seed = 0; seed < 60; seed += 2) {
        Simulation simulation = simulation_of(1 + seed % 20);
        simulation.seed = seed;
        simulation.noise = 0.2 + 0.02 * seed;
        simulation.outlier_share = 0.7;

        double units = find(simulation, "compute_units");
        assert_true(isnan(units) || units == simulation.units);
    }
}

TEST(thorough_measures_every_count_through_four_steps)
{
    ProbeResult *result = simulated_probe("saturation", simulation_of(46), EFFORT_THOROUGH);
    const Series *stairs = probe_result_series(result, "staircase");
    for (size_t groups = 1; groups <= 4 * 46 + 1; groups++)
        assert_near(series_value(stairs, groups - 1, "groups"), (double)groups, 0);
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recovers_1_to_304_units_under_noise_and_drift),
        cmocka_unit_test(the_search_needs_few_points_however_many_units),
        cmocka_unit_test(a_misreported_count_is_refuted),
        cmocka_unit_test(finds_the_lanes_the_rate_and_where_it_levels_off),
        cmocka_unit_test(lanes_are_not_taken_from_the_items_per_step),
        cmocka_unit_test(a_wide_first_tread_is_not_the_items_per_step),
        cmocka_unit_test(half_the_speed_is_twice_the_wave_time),
        cmocka_unit_test(other_shapes_of_unit_are_counted),
        cmocka_unit_test(pure_noise_is_inconclusive),
        cmocka_unit_test(heavy_interference_never_gives_a_wrong_count),
        cmocka_unit_test(thorough_measures_every_count_through_four_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
