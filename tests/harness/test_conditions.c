/* The sampler's clock, and what is said of a device that was not fit to be timed. */
#include <math.h>

#include "harness/timing/cpu_load.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

/* At 1,000 MHz, with 128 lanes. */
static const double WAVE_US = 256.0 * 8192 * 8 / 128 / 1000;

static void expect_warning(Simulation simulation, const char *part)
{
    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    double units = probe_result_value(result, "compute_units");
    assert_true(isnan(units) || units == simulation.units);
    assert_contains(json_text(result->parameters, "warning"), part);
    probe_result_free(result);
}

TEST(event_times_are_used_only_if_they_agree_with_the_host)
{
    for (EventTimes events = EVENTS_TRUE; events <= EVENTS_BACKWARDS; events++) {
        Simulation simulation = simulation_of(12);
        simulation.events = events;

        ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
        assert_string_equal(json_text(result->parameters, "clock"),
                            events == EVENTS_TRUE ? "device" : "host");
        assert_near(probe_result_value(result, "wave_time"), WAVE_US, 1);
        probe_result_free(result);
    }
}

TEST(a_probe_during_which_the_clock_ramped_is_run_again)
{
    Simulation simulation = simulation_of(12);
    simulation.cold_ms = 150;

    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_near(probe_result_value(result, "wave_time"), WAVE_US, 1);
    assert_null(json_text(result->parameters, "warning"));
    probe_result_free(result);
}

TEST(an_overhead_that_has_passed_is_not_subtracted)
{
    Simulation simulation = simulation_of(12);
    simulation.slow_start_ms = 60;

    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_near(series_value(probe_result_series(result, "staircase"), 0, "time_us"), WAVE_US, 2);
    assert_near(probe_result_value(result, "peak_gflops"), 12 * 128 * 2, 15);
    probe_result_free(result);
}

TEST(throttling_is_a_warning)
{
    Simulation simulation = simulation_of(12);
    simulation.drift_per_s = 1;
    expect_warning(simulation, "throttles");
}

TEST(waiting_behind_another_process_is_a_warning)
{
    Simulation simulation = simulation_of(12);
    simulation.wait_us = 2000;
    expect_warning(simulation, "another process");

    simulation.events = EVENTS_ZERO;
    expect_warning(simulation, "another process");
}

TEST(times_behind_another_process_need_the_devices_own_clock)
{
    Simulation simulation = simulation_of(12);
    simulation.wait_us = 350;
    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_contains(json_text(result->parameters, "warning"), "another process");
    assert_near(probe_result_value(result, "wave_time"), WAVE_US, 1);
    probe_result_free(result);

    simulation.events = EVENTS_ZERO;
    result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_near(probe_result_value(result, "compute_units"), 12, 0);
    assert_true(isnan(probe_result_value(result, "wave_time")));
    assert_true(isnan(probe_result_value(result, "peak_gflops")));
    probe_result_free(result);
}

TEST(a_long_wait_is_not_taken_for_work)
{
    Simulation simulation = simulation_of(12);
    simulation.wait_us = 2000;

    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, EFFORT_QUICK);
    Error error;
    double time_us = 0;
    assert_true(
        sampler_time_launch(simulated.lab->sampler, &simulated.lab->calibration, &time_us, &error));
    assert_near(time_us, 1000, 200);
    lab_close(simulated.lab);
}

TEST(work_timed_on_the_host_stands_above_a_slow_round_trip)
{
    Simulation simulation = simulation_of(12);
    simulation.wait_us = 150;

    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation, EFFORT_QUICK);
    assert_true(sampler_target_us(simulated.lab->sampler) < simulation.wait_us);
    assert_true(sampler_host_target_us(simulated.lab->sampler) > 10 * simulation.wait_us);
    lab_close(simulated.lab);
}

TEST(a_mobile_gpu_is_busy_only_if_it_waits_much_longer_than_usual)
{
    Simulation simulation = simulation_of(12);
    simulation.integrated = true;
    simulation.wait_us = 600;
    ProbeResult *result = simulated_probe("saturation", simulation, EFFORT_QUICK);
    assert_null(json_text(result->parameters, "warning"));
    probe_result_free(result);

    simulation.wait_us = 5000;
    expect_warning(simulation, "another process");
}

TEST(the_warm_up_brings_each_chip_to_its_full_clock)
{
    for (SimulatedChip which = 0; which < CHIP_COUNT; which++) {
        SimulatedLab simulated;
        Simulation chip = simulation_of_chip(which, 1);
        chip.throttled_mhz = 0;
        simulated_lab_open(&simulated, chip, EFFORT_QUICK);

        /* A dependent chain takes four cycles for each FMA. */
        WorkJob job = {WORK_CHAIN, 1, 1, 100};
        Timing timing;
        Error error;
        assert_true(work_measure(simulated.lab->work, &job, 1, (Sampling){0}, &timing, &error));
        assert_near(100 * 4.0 * WORK_FMAS_PER_ROUND / timing.fastest_us / chip.clock_mhz, 1, 0.05);
        lab_close(simulated.lab);
    }
}

static bool second_is_an_outlier(void *context, size_t index, double *time_us, Error *error)
{
    (void)index;
    (void)error;
    size_t *samples = context;
    *time_us = ++*samples == 2 ? 300 : 100;
    return true;
}

TEST(sampling_can_outlast_an_outlier)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, simulation_of(2), EFFORT_QUICK);
    for (int outlasts = 0; outlasts <= 1; outlasts++) {
        size_t samples = 0;
        Timing timing;
        Error error;
        assert_true(sampler_measure(simulated.lab->sampler, second_is_an_outlier, &samples, 1,
                                    (Sampling){.outlasts_outliers = outlasts}, &timing, &error));
        assert_near(timing.median_us.high, outlasts ? 100 : 300, 0);
    }
    lab_close(simulated.lab);
}

TEST(many_slow_samples_are_a_warning)
{
    Simulation simulation = simulation_of(12);
    simulation.outlier_share = 0.7;
    expect_warning(simulation, "samples were slow");
}

TEST(load_is_not_judged_over_a_few_ticks)
{
    CpuLoadStart start = cpu_load_start();
    start.clock_s -= 1;
    assert_false(cpu_load_since(start).too_brief);
    start.clock_s += 3600;
    assert_true(cpu_load_since(start).too_brief);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(load_is_not_judged_over_a_few_ticks),
        cmocka_unit_test(event_times_are_used_only_if_they_agree_with_the_host),
        cmocka_unit_test(a_probe_during_which_the_clock_ramped_is_run_again),
        cmocka_unit_test(an_overhead_that_has_passed_is_not_subtracted),
        cmocka_unit_test(throttling_is_a_warning),
        cmocka_unit_test(waiting_behind_another_process_is_a_warning),
        cmocka_unit_test(times_behind_another_process_need_the_devices_own_clock),
        cmocka_unit_test(a_long_wait_is_not_taken_for_work),
        cmocka_unit_test(work_timed_on_the_host_stands_above_a_slow_round_trip),
        cmocka_unit_test(a_mobile_gpu_is_busy_only_if_it_waits_much_longer_than_usual),
        cmocka_unit_test(the_warm_up_brings_each_chip_to_its_full_clock),
        cmocka_unit_test(sampling_can_outlast_an_outlier),
        cmocka_unit_test(many_slow_samples_are_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
