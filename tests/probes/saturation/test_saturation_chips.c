/* The whole probe, on simulated devices that are built and deal groups as real chips do. */
#include <math.h>

#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

static ProbeResult *run(Simulation simulation)
{
    return simulated_probe("saturation", simulation, EFFORT_QUICK);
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

static void count_on_seeds(Simulation chip, double full_items)
{
    size_t counted = 0;
    size_t whole = 0;

    /* A clock that throttles may be anywhere within its range. */
    double least_mhz = chip.throttled_mhz > 0 ? chip.throttled_mhz : chip.clock_mhz;
    double mhz = (chip.clock_mhz + least_mhz) / 2;
    double share = 0.05 + (mhz - least_mhz) / mhz;

    for (chip.seed = 0; chip.seed < SEEDS; chip.seed++) {
        Effort effort = chip.seed % 4 == 0 ? EFFORT_DEFAULT : EFFORT_QUICK;
        ProbeResult *result = simulated_probe("saturation", chip, effort);
        counted += is_settled_at(result, "compute_units", chip.units, 0);
        bool step =
            is_settled_at(result, "items_per_step", chip.schedulers * chip.subgroup_size, 0);
        bool lanes = is_settled_at(result, "lanes_per_unit", chip.lanes, 0);
        bool clock = is_settled_at(result, "clock_mhz", mhz, share);
        bool rate =
            is_settled_at(result, "peak_gflops", 2e-3 * chip.units * chip.lanes * mhz, share);
        is_settled_at(result, "saturation_items", full_items, 0);
        whole += step && rate && lanes == chip.cycle_counter && clock == chip.cycle_counter;

        if (chip.throttled_mhz > 0)
            assert_false(probe_result_value(result, "clock_mhz") > 0.99 * chip.clock_mhz);
        else
            assert_null(json_text(result->parameters, "warning"));
        probe_result_free(result);
    }

    print_message("# %s, groups of up to %u: units in %zu runs, all findings in %zu\n", chip.name,
                  chip.max_group_size, counted, whole);
    assert_in_range(counted, SEEDS - 1, SEEDS);
    assert_in_range(whole, SEEDS * 3 / 4, SEEDS);
}

TEST(each_chip_gets_right_counts_under_noise_from_a_cold_clock)
{
    /* Most chips fill at one step on each unit. On the CDNAs only 104 and 288 groups get a unit of
     * their own, and the Mali fills a core's 2,048 threads before it uses the next. */
    static const double FULL_ITEMS[CHIP_COUNT] = {
        [CHIP_GCN] = 56 * 256,   [CHIP_CDNA] = 104 * 256,     [CHIP_RDNA] = 48 * 128,
        [CHIP_XE] = 6 * 1024,    [CHIP_MALI] = 10 * 2048,     [CHIP_CDNA3] = 288 * 256,
        [CHIP_RDNA2] = 40 * 128, [CHIP_T4] = 40 * 128,        [CHIP_A100] = 108 * 128,
        [CHIP_ADA] = 128 * 128,  [CHIP_BLACKWELL] = 170 * 128};

    for (SimulatedChip which = 0; which < CHIP_COUNT; which++) {
        Simulation chip = simulation_of_chip(which, 0);
        count_on_seeds(chip, FULL_ITEMS[which]);

        /* A compiler that ignores a kernel's wish for larger groups. */
        chip.max_group_size = chip.reported_group_size;
        if (chip.max_group_size > 0)
            count_on_seeds(chip, FULL_ITEMS[which]);
    }
}

TEST(unequal_engines_without_unit_ids_give_no_low_count)
{
    for (uint64_t seed = 0; seed < (uint64_t)2 * SEEDS; seed++) {
        Simulation chip = simulation_of_chip(CHIP_CDNA, seed);
        chip.unit_ids = UNIT_IDS_NONE;
        chip.waits_for_engine = seed % 2;
        chip.max_group_size = seed / 2 % 2 ? 256 : 1024;
        ProbeResult *result = run(chip);
        assert_true(isnan(probe_result_value(result, "compute_units")));
        if (chip.waits_for_engine)
            assert_contains(result->reason, "more work than so many units");
        probe_result_free(result);
    }

    /* An RX 7900 GRE, whose units issue FMAs in pairs, and two chips with few units to spare. */
    static const uint32_t OTHERS[][3] = {
        {CHIP_RDNA, 40, 6}, {CHIP_GCN, 58, 4}, {CHIP_RDNA2, 19, 2}};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        const uint32_t *other = OTHERS[seed % COUNT_OF(OTHERS)];
        Simulation chip = simulation_of_chip((SimulatedChip)other[0], seed);
        chip.units = chip.reported_units = other[1];
        chip.engines = other[2];
        chip.unit_ids = UNIT_IDS_NONE;
        chip.noise = 0.1;
        ProbeResult *result = run(chip);
        is_settled_at(result, "compute_units", chip.units, 0);
        probe_result_free(result);
    }

    /* An MI210, whose eight engines are equal. */
    Simulation chip = simulation_of_chip(CHIP_CDNA, 0);
    chip.units = 104;
    chip.unit_ids = UNIT_IDS_NONE;
    chip.waits_for_engine = true;
    count_on_seeds(chip, 104 * 256);
}

TEST(noise_does_not_hide_one_idle_unit)
{
    for (uint64_t seed = 0; seed < (uint64_t)5 * SEEDS; seed++) {
        Simulation chip = simulation_of_chip(CHIP_GCN, seed);
        chip.units = chip.reported_units = 57;
        chip.engines = 4;
        chip.unit_ids = UNIT_IDS_NONE;
        chip.noise = 0.12;
        ProbeResult *result = run(chip);
        is_settled_at(result, "compute_units", chip.units, 0);
        probe_result_free(result);
    }
}

TEST(a_cycle_counter_that_wraps_gives_no_wrong_clock_or_lanes)
{
    for (uint64_t seed = 0; seed < (uint64_t)2 * SEEDS; seed++) {
        Simulation chip = simulation_of_chip(CHIP_RDNA2, seed);
        chip.cycle_counter_bits = 20;
        chip.max_group_size = seed % 2 ? 256 : 1024;
        chip.clock_mhz = 2150 + 10 * (double)seed;
        ProbeResult *result = run(chip);

        is_settled_at(result, "clock_mhz", chip.clock_mhz, 0.05);
        is_settled_at(result, "lanes_per_unit", chip.lanes, 0);
        if (seed < 2)
            assert_contains(finding_reason(result, "lanes_per_unit"), "as when it wraps");
        probe_result_free(result);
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

/* The lanes are those of NVIDIA's table of arithmetic instructions for sm_80 and sm_89. */
TEST(each_type_gets_its_own_peak_or_is_unsupported)
{
    size_t settled = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Simulation chip = simulation_of_chip(seed % 2 ? CHIP_A100 : CHIP_ADA, seed);
        chip.throttled_mhz = 0;
        chip.fp64_lanes = seed % 2 ? 32 : 2;
        chip.fp16_lanes = seed % 2 ? 256 : 128;
        chip.int32_lanes = 64;

        ProbeResult *result = run(chip);
        double per_lane = 2e-3 * chip.units * chip.clock_mhz;
        settled += is_settled_at(result, "peak_gflops_fp64", per_lane * chip.fp64_lanes, 0.04);
        settled += is_settled_at(result, "peak_gflops_fp16", per_lane * chip.fp16_lanes, 0.04);
        settled += is_settled_at(result, "peak_giops", per_lane * chip.int32_lanes, 0.04);
        probe_result_free(result);
    }
    assert_in_range(settled, 3 * SEEDS - 1, 3 * SEEDS);

    Simulation plain = simulation_of(8);
    plain.int32_lanes = 32;
    ProbeResult *result = run(plain);
    assert_int_equal(result->status, STATUS_OK);
    assert_finding(result, "peak_giops", 2 * 8 * 32, 0.005);
    assert_string_equal(finding_reason(result, "peak_gflops_fp64"),
                        "unsupported: the device's compiler has no double precision");
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_chip_gets_right_counts_under_noise_from_a_cold_clock),
        cmocka_unit_test(unequal_engines_without_unit_ids_give_no_low_count),
        cmocka_unit_test(noise_does_not_hide_one_idle_unit),
        cmocka_unit_test(a_cycle_counter_that_wraps_gives_no_wrong_clock_or_lanes),
        cmocka_unit_test(only_the_largest_group_fills_a_unit_or_none_does),
        cmocka_unit_test(groups_of_one_subgroup_give_no_count),
        cmocka_unit_test(a_wide_first_tread_is_not_the_step_of_capped_groups),
        cmocka_unit_test(any_number_of_schedulers_gives_the_right_lanes),
        cmocka_unit_test(groups_dealt_in_batches_are_not_one_unit),
        cmocka_unit_test(ids_of_something_else_do_not_change_the_count),
        cmocka_unit_test(dual_issued_lanes_are_counted),
        cmocka_unit_test(each_type_gets_its_own_peak_or_is_unsupported),
        cmocka_unit_test(a_reported_count_of_something_else_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
