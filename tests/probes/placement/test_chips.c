/* The residency, placement and barrier probes, whole, on simulated chips. */
#include <math.h>

#include "backends/backend_ops.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated_groups.h"
#include "tests/support/testing.h"

static Simulation playing_groups(Simulation simulation)
{
    simulation.kernels = SIMULATED_GROUP_KERNELS;
    return simulation;
}

static ProbeResult *run_on(SimulatedLab *simulated, const char *probe)
{
    ProbeResult *result = probe_run(probe_find(PROBES, probe), simulated->lab);
    if (result->status != STATUS_OK && result->status != STATUS_INCONCLUSIVE)
        fail_msg("%s: %s", probe, result->reason);
    return result;
}

/* Whether the finding is settled. A wrong value fails the test. */
static bool settles_at(const ProbeResult *result, const char *finding, double expected)
{
    assert_non_null(probe_result_finding(result, finding));
    double value = probe_result_value(result, finding);
    if (!isnan(value) && value != expected)
        fail_msg("%s is %g, not %g", finding, value, expected);
    return !isnan(value);
}

typedef struct {
    int residency;
    int placement;
    int barrier;
} Settled;

static void run_all(Simulation chip, Effort effort, Settled *settled)
{
    SimulatedLab simulated;
    simulated_lab_open(&simulated, playing_groups(chip), effort);
    ProbeResult *residency = run_on(&simulated, "residency");
    ProbeResult *placement = run_on(&simulated, "placement");
    ProbeResult *barrier = run_on(&simulated, "barrier");
    lab_close(simulated.lab);

    double units = chip.units;
    double items = chip.resident_subgroups * chip.subgroup_size;
    assert_near(probe_result_value(residency, "subgroup_size"), chip.subgroup_size, 0);
    settled->residency += settles_at(residency, "max_groups", units * chip.resident_groups);
    settles_at(residency, "max_items", units * items);
    settled->placement += settles_at(placement, "units_seen", units);
    settled->barrier += settles_at(barrier, "max_safe_groups", units * floor(items / 256));

    probe_result_free(barrier);
    probe_result_free(placement);
    probe_result_free(residency);
}

TEST(no_chip_gives_a_wrong_count_and_nearly_every_run_gives_the_right_one)
{
    IntelGeneration generation = INTEL_XE;

    for (SimulatedChip name = 0; name < CHIP_COUNT; name++) {
        Settled settled = {0};
        for (uint64_t seed = 1; seed <= SEEDS; seed++) {
            Simulation chip = simulation_of_chip(name, seed);
            chip.context = chip.vendor == SIMULATED_INTEL ? &generation : NULL;
            run_all(chip, seed == 1 ? EFFORT_DEFAULT : EFFORT_QUICK, &settled);
        }

        print_message("%s: %d, %d and %d of %d settled\n", simulation_of_chip(name, 0).name,
                      settled.residency, settled.placement, settled.barrier, SEEDS);
        assert_in_range(settled.residency, SEEDS - 1, SEEDS);
        assert_in_range(settled.placement, SEEDS - 1, SEEDS);
        assert_in_range(settled.barrier, SEEDS - 1, SEEDS);
    }
}

/* Two of the MI250X's eight engines have 13 units, and get 14 of the 110 groups each. */
TEST(a_launch_of_one_group_for_each_unit_may_leave_some_idle)
{
    static const struct {
        SimulatedChip chip;
        double reached;
    } CASES[] = {{CHIP_A100, 108}, {CHIP_CDNA, 108}, {CHIP_CDNA3, 288}};

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Simulation chip = playing_groups(simulation_of_chip(CASES[i].chip, 1));
        ProbeResult *result = simulated_probe("placement", chip, EFFORT_QUICK);
        assert_near(probe_result_value(result, "units_seen"), chip.units, 0);
        assert_near(probe_result_value(result, "single_wave_units"), CASES[i].reached, 0);
        assert_near(probe_result_parameter(result, "group_size"), 1024, 0);
        probe_result_free(result);
    }
}

TEST(each_intel_generation_gets_the_id_that_names_its_units)
{
    const char *const ids[] = {[INTEL_GEN9] = "intel_get_subslice_id",
                               [INTEL_GEN11] =
                                   "intel_get_dual_subslice_id and intel_get_subslice_id",
                               [INTEL_XE] = "intel_get_dual_subslice_id"};

    for (IntelGeneration generation = 0; generation < COUNT_OF(ids); generation++) {
        Simulation chip = playing_groups(simulation_of_chip(CHIP_XE, 1));
        chip.context = &generation;
        ProbeResult *result = simulated_probe("placement", chip, EFFORT_QUICK);

        assert_near(probe_result_value(result, "units_seen"), chip.units, 0);
        assert_contains(probe_result_finding(result, "units_seen")->reported_note,
                        "execution units, 16 in each");
        assert_string_equal(json_text(result->parameters, "unit_id"), ids[generation]);
        probe_result_free(result);
    }
}

TEST(a_constant_id_is_not_one_unit)
{
    for (SimulatedChip name = 0; name < CHIP_COUNT; name++) {
        Simulation chip = playing_groups(simulation_of_chip(name, 1));
        chip.unit_ids = UNIT_IDS_CONSTANT;
        ProbeResult *result = simulated_probe("placement", chip, EFFORT_QUICK);

        assert_int_equal(result->status, STATUS_INCONCLUSIVE);
        assert_contains(finding_reason(result, "units_seen"), "timing");
        assert_true(isnan(probe_result_value(result, "balance")));
        assert_string_equal(finding_words(result, "dispatch_order"), "by rising group id");
        probe_result_free(result);
    }
}

TEST(with_groups_of_at_most_128_the_barrier_costs_settle)
{
    Simulation chip = playing_groups(simulation_of(12));
    chip.max_group_size = 128;
    ProbeResult *result = simulated_probe("barrier", chip, EFFORT_QUICK);

    assert_int_equal(result->status, STATUS_OK);
    assert_near(probe_result_value(result, "atomic"), 2.524, 0.05);
    assert_near(probe_result_value(result, "max_safe_groups"), 12 * 16, 0);
    assert_near(probe_result_parameter(result, "group_size"), 128, 0);
    assert_string_equal(json_text(result->parameters, "polling"), "volatile load");
    probe_result_free(result);
}

static bool true_occupancy(const Launch *launch, uint32_t *groups_per_unit,
                           Error *error __attribute__((unused)))
{
    const Simulation *chip = device_info(launch->kernel->base.device)->handle;
    *groups_per_unit =
        simulated_resident_groups(&(SimulatedLaunch){.simulation = chip, .launch = launch}, 0);
    return true;
}

/* Its driver reports all 132 units, and accepts a cooperative launch of any size. */
static ProbeResult *run_on_8_units(const char *probe, bool count_is_inconclusive)
{
    Simulation part = playing_groups(simulation_of(8));
    part.reported_units = 132;
    part.resident_subgroups = 64;

    SimulatedLab simulated;
    simulated_lab_open(&simulated, part, EFFORT_QUICK);
    Backend backend = *simulated.info.backend;
    backend.occupancy = true_occupancy;
    simulated.info.backend = &backend;
    simulated.info.features.cooperative_launch = true;
    simulated.lab->units_counted = count_is_inconclusive;

    ProbeResult *result = run_on(&simulated, probe);
    lab_close(simulated.lab);
    return result;
}

TEST(on_part_of_a_card_the_occupancy_api_is_not_blamed)
{
    ProbeResult *result = run_on_8_units("residency", false);
    assert_near(probe_result_value(result, "occupancy_misses"), 0, 0);
    assert_near(probe_result_value(result, "max_groups"), 8 * 16, 0);
    assert_near(probe_result_finding(result, "max_groups")->reported, 8 * 16, 0);
    probe_result_free(result);
}

TEST(with_no_count_of_units_the_driver_is_not_said_to_report_no_groups)
{
    ProbeResult *result = run_on_8_units("residency", true);
    assert_near(probe_result_finding(result, "max_groups")->reported, 132 * 16, 0);
    assert_contains(probe_result_finding(result, "occupancy_misses")->reason, "0.0606 times");
    probe_result_free(result);
}

TEST(a_cooperative_grid_that_is_not_resident_never_waits_at_its_barrier)
{
    ProbeResult *result = run_on_8_units("barrier", false);
    assert_near(probe_result_value(result, "max_cooperative_groups"), 8 * 8, 0);
    assert_near(probe_result_parameter(result, "cooperative_overfills"), 1, 0);
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_chip_gives_a_wrong_count_and_nearly_every_run_gives_the_right_one),
        cmocka_unit_test(a_launch_of_one_group_for_each_unit_may_leave_some_idle),
        cmocka_unit_test(each_intel_generation_gets_the_id_that_names_its_units),
        cmocka_unit_test(a_constant_id_is_not_one_unit),
        cmocka_unit_test(with_groups_of_at_most_128_the_barrier_costs_settle),
        cmocka_unit_test(on_part_of_a_card_the_occupancy_api_is_not_blamed),
        cmocka_unit_test(with_no_count_of_units_the_driver_is_not_said_to_report_no_groups),
        cmocka_unit_test(a_cooperative_grid_that_is_not_resident_never_waits_at_its_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
