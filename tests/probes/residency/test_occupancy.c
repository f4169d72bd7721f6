#include <stdlib.h>

#include "core/result.h"
#include "probes/probes.h"
#include "probes/residency/occupancy.h"
#include "probes/residency/residency.h"
#include "tests/support/simulated_groups.h"
#include "tests/support/testing.h"

static Result *load(const char *name)
{
    Error error;
    char *path = source_path(name);
    Result *result = result_load(path, PROBES, &error);
    assert_non_null(result);
    free(path);
    return result;
}

static void expect(Occupancy occupancy, uint64_t groups, OccupancyLimit limit, bool exact)
{
    assert_int_equal(occupancy.groups_per_unit, groups);
    assert_int_equal(occupancy.limit, limit);
    assert_int_equal(occupancy.exact, exact);
}

/* The probe measures none of these points. The counts are those of CUDA's occupancy calculator. */
TEST(the_model_of_an_h100_agrees_with_cuda)
{
    Result *result = load("results/h100-cuda.json");
    OccupancyModel model = occupancy_model(result_probe(result, "residency"), 132);

    expect(occupancy_of(&model, 33, 0, 24), 32, OCCUPANCY_GROUPS, true);
    expect(occupancy_of(&model, 200, 0, 32), 9, OCCUPANCY_ITEMS, true);
    expect(occupancy_of(&model, 256, 0, 33), 6, OCCUPANCY_REGISTERS, true);
    expect(occupancy_of(&model, 32, 0, 100), 16, OCCUPANCY_REGISTERS, true);
    expect(occupancy_of(&model, 96, 0, 168), 4, OCCUPANCY_REGISTERS, true);
    expect(occupancy_of(&model, 1024, 0, 65), 0, OCCUPANCY_REGISTERS, true);
    expect(occupancy_of(&model, 64, 6272, 0), 32, OCCUPANCY_GROUPS, true);
    expect(occupancy_of(&model, 64, 6273, 0), 31, OCCUPANCY_LOCAL_MEMORY, true);
    expect(occupancy_of(&model, 128, 50000, 64), 4, OCCUPANCY_LOCAL_MEMORY, true);
    result_free(result);
}

/* Two units, each of 40 subgroups of 64. It has 40 slots for groups of one subgroup but 16 for
 * others, and rounds local memory up to a power of two. No rule fits either. */
static ProbeResult *irregular(void)
{
    const char *columns = "group_size,local_bytes,live_values,groups";
    ProbeResult *result = probe_result_of(probe_find(PROBES, "residency"));

    Series *sizes = probe_result_add_series(result, "by_group_size", columns);
    SERIES_ADD(sizes, 64, 0, 1, 80);
    SERIES_ADD(sizes, 128, 0, 1, 32);
    SERIES_ADD(sizes, 256, 0, 1, 20);

    Series *local = probe_result_add_series(result, "by_local_memory", columns);
    SERIES_ADD(local, 64, 1024, 1, 80);
    SERIES_ADD(local, 64, 10240, 1, 8);
    SERIES_ADD(local, 64, 16384, 1, 8);
    SERIES_ADD(local, 64, 20480, 1, 4);

    Series *lockstep = probe_result_add_series(result, "lockstep", "group_size,fewest,most");
    SERIES_ADD(lockstep, 128, 64, 64);
    residency_analyse(result);
    return result;
}

TEST(where_no_rule_fits_the_next_larger_row_answers)
{
    ProbeResult *result = irregular();
    OccupancyModel model = occupancy_model(result, 2);

    expect(occupancy_of(&model, 100, 0, 0), 16, OCCUPANCY_ITEMS, true);
    expect(occupancy_of(&model, 192, 0, 0), 10, OCCUPANCY_ITEMS, false);
    expect(occupancy_of(&model, 64, 512, 0), 40, OCCUPANCY_GROUPS, true);
    expect(occupancy_of(&model, 64, 5000, 0), 4, OCCUPANCY_LOCAL_MEMORY, false);
    expect(occupancy_of(&model, 64, 0, 100), 40, OCCUPANCY_GROUPS, false);
    probe_result_free(result);
}

static uint32_t true_groups(const Simulation *chip, uint64_t group_size, size_t local_bytes)
{
    Launch launch = {.local = shape_1d(group_size), .args = {arg_local(local_bytes)}};
    return simulated_resident_groups(&(SimulatedLaunch){.simulation = chip, .launch = &launch}, 0);
}

static void expect_groups(const OccupancyModel *model, const Simulation *chip, uint64_t group_size,
                          size_t local_bytes)
{
    Occupancy found = occupancy_of(model, group_size, local_bytes, 0);
    uint32_t truth = true_groups(chip, group_size, local_bytes);
    uint32_t least = found.exact ? truth : 1;
    if (found.groups_per_unit < least || found.groups_per_unit > truth)
        fail_msg("%s holds %u groups of %zu with %zu bytes, not %zu", chip->name, truth,
                 (size_t)group_size, local_bytes, (size_t)found.groups_per_unit);
}

TEST(on_other_vendors_chips_the_model_is_exact_or_errs_low)
{
    for (SimulatedChip name = 0; name < CHIP_COUNT; name++) {
        Simulation chip = simulation_of_chip(name, 1);
        chip.kernels = SIMULATED_GROUP_KERNELS;
        ProbeResult *result = simulated_probe("residency", chip, EFFORT_DEFAULT);
        OccupancyModel model = occupancy_model(result, chip.units);

        for (uint64_t size = 1; size <= chip.max_group_size; size++) {
            expect_groups(&model, &chip, size, 0);
            for (size_t bytes = 512; bytes <= chip.max_local_bytes; bytes += 1536)
                expect_groups(&model, &chip, size, bytes);
        }
        probe_result_free(result);
    }
}

TEST(without_counts_or_units_there_is_no_model)
{
    ProbeResult *result = irregular();
    const OccupancyModel models[] = {occupancy_model(NULL, 2), occupancy_model(result, 0),
                                     occupancy_model(result, 1000)};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        expect(occupancy_of(&models[i], 64, 0, 0), 0, OCCUPANCY_GROUPS, false);
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_of_an_h100_agrees_with_cuda),
        cmocka_unit_test(where_no_rule_fits_the_next_larger_row_answers),
        cmocka_unit_test(on_other_vendors_chips_the_model_is_exact_or_errs_low),
        cmocka_unit_test(without_counts_or_units_there_is_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
