/* The whole probe, on simulated devices that are built and deal groups as other vendors' do. */
#include <math.h>

#include "tests/support/simulated.h"
#include "tests/support/testing.h"

enum {
    SEEDS = 20
};

static ProbeResult *run(Simulation simulation)
{
    return simulated_probe("saturation", simulation, EFFORT_QUICK);
}

/* Fails on a wrong value, and returns whether there is one. */
static bool is_settled_at(const ProbeResult *result, const char *finding, double expected,
                          double share)
{
    double value = probe_result_value(result, finding);
    if (fabs(value - expected) > share * expected)
        fail_msg("%s is %g, not %g", finding, value, expected);
    return !isnan(value);
}

static void expect_counts(Simulation chip)
{
    ProbeResult *result = run(chip);
    assert_near(probe_result_value(result, "compute_units"), chip.units, 0);
    assert_near(probe_result_value(result, "items_per_step"), chip.schedulers * chip.subgroup_size,
                0);
    assert_near(probe_result_value(result, "lanes_per_unit"), chip.lanes, 0);
    assert_near(probe_result_value(result, "clock_mhz"), chip.clock_mhz, 0.01 * chip.clock_mhz);

    double wave_us = 256.0 * 8192 * 8 / chip.lanes / chip.clock_mhz * (chip.dual_issue ? 2 : 1);
    assert_near(probe_result_value(result, "wave_time"), wave_us, 0.03 * wave_us);
    probe_result_free(result);
}

TEST(each_chip_gets_right_counts_under_noise_from_a_cold_clock)
{
    /* The GCN, RDNA and Xe fill at one step on each unit. On the CDNA only 104 groups get a unit
     * of their own, and the Mali fills a core's 2,048 threads before it uses the next. */
    static const double FULL_ITEMS[CHIP_COUNT] = {56 * 256, 104 * 256, 48 * 128, 6 * 1024,
                                                  10 * 2048};

    for (SimulatedChip which = 0; which < CHIP_COUNT; which++) {
        size_t counted = 0;
        size_t whole = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            Simulation chip = simulation_of_chip(which, seed);
            ProbeResult *result = run(chip);
            double peak = 2e-3 * chip.units * chip.lanes * chip.clock_mhz;

            counted += is_settled_at(result, "compute_units", chip.units, 0);
            bool step =
                is_settled_at(result, "items_per_step", chip.schedulers * chip.subgroup_size, 0);
            bool lanes = is_settled_at(result, "lanes_per_unit", chip.lanes, 0);
            bool clock = is_settled_at(result, "clock_mhz", chip.clock_mhz, 0.05);
            bool rate = is_settled_at(result, "peak_gflops", peak, 0.05);
            is_settled_at(result, "saturation_items", FULL_ITEMS[which], 0);
            whole += step && rate && lanes == chip.cycle_counter && clock == chip.cycle_counter;

            assert_null(json_text(result->parameters, "warning"));
            probe_result_free(result);
        }
        print_message("# %s: units in %zu runs, all findings in %zu\n",
                      simulation_of_chip(which, 0).name, counted, whole);
        assert_in_range(counted, SEEDS - 1, SEEDS);
        assert_in_range(whole, SEEDS * 3 / 4, SEEDS);
    }
}

TEST(only_the_largest_group_fills_a_unit_or_none_does)
{
    for (uint32_t cap = 64; cap <= 256; cap *= 2) {
        Simulation chip = simulation_of(14);
        chip.max_group_size = cap;
        expect_counts(chip);
    }
}

TEST(groups_of_one_subgroup_give_no_count)
{
    Simulation chip = simulation_of(14);
    chip.max_group_size = 32;

    ProbeResult *result = run(chip);
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_true(isnan(probe_result_value(result, "compute_units")));
    probe_result_free(result);
}

TEST(a_wide_first_tread_is_not_the_step_of_capped_groups)
{
    Simulation chip = simulation_of(10);
    chip.schedulers = 2;
    chip.max_group_size = 128;

    ProbeResult *result = run(chip);
    assert_near(probe_result_value(result, "compute_units"), 10, 0);
    assert_true(isnan(probe_result_value(result, "items_per_step")));
    probe_result_free(result);
}

TEST(any_number_of_schedulers_gives_the_right_lanes)
{
    for (uint32_t schedulers = 2; schedulers <= 8; schedulers++) {
        Simulation chip = simulation_of(9);
        chip.schedulers = schedulers;
        chip.lanes = schedulers * chip.subgroup_size;
        expect_counts(chip);
    }
}

TEST(groups_dealt_in_batches_are_not_one_unit)
{
    static const uint32_t BATCHES[] = {2, 3, 4, 8, 16};
    for (size_t i = 0; i < COUNT_OF(BATCHES); i++) {
        Simulation chip = simulation_of(2 + (uint32_t)i);
        chip.batch_groups = BATCHES[i];
        chip.resident_groups = 48;
        chip.unit_ids = UNIT_IDS_CONSTANT;
        expect_counts(chip);
    }
}

TEST(ids_of_something_else_do_not_change_the_count)
{
    Simulation chip = simulation_of(12);
    chip.unit_ids = UNIT_IDS_OF_HALVES;
    expect_counts(chip);
}

TEST(dual_issued_lanes_are_counted)
{
    Simulation chip = simulation_of_chip(CHIP_RDNA, 0);
    chip.cycle_counter = true;
    chip.noise = 0.002;
    expect_counts(chip);
}

static void expect_note(Simulation chip, const char *note)
{
    ProbeResult *result = run(chip);
    const Finding *units = probe_result_finding(result, "compute_units");
    assert_near(units->estimate.value, chip.units, 0);
    if (note)
        assert_contains(units->reported_note, note);
    else
        assert_null(units->reported_note);
    probe_result_free(result);
}

TEST(a_reported_count_of_something_else_is_explained)
{
    expect_note(simulation_of_chip(CHIP_XE, 0), "execution units, 16 in each");

    Simulation chip = simulation_of_chip(CHIP_RDNA, 0);
    expect_note(chip, NULL);
    chip.reported_units *= 2;
    expect_note(chip, "2 in each work-group processor");

    /* Half of this card is really missing. */
    chip = simulation_of_chip(CHIP_GCN, 0);
    chip.reported_units *= 2;
    expect_note(chip, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_chip_gets_right_counts_under_noise_from_a_cold_clock),
        cmocka_unit_test(only_the_largest_group_fills_a_unit_or_none_does),
        cmocka_unit_test(groups_of_one_subgroup_give_no_count),
        cmocka_unit_test(a_wide_first_tread_is_not_the_step_of_capped_groups),
        cmocka_unit_test(any_number_of_schedulers_gives_the_right_lanes),
        cmocka_unit_test(groups_dealt_in_batches_are_not_one_unit),
        cmocka_unit_test(ids_of_something_else_do_not_change_the_count),
        cmocka_unit_test(dual_issued_lanes_are_counted),
        cmocka_unit_test(a_reported_count_of_something_else_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
