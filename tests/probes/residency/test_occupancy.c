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
 * others, and hands out local memory by no known rule. */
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
    SERIES_ADD(local, 64, 20480, 1, 6);

    Series *lockstep = probe_result_add_series(result, "lockstep", "group_size,fewest,most");
    SERIES_ADD(lockstep, 128, 64, 64);
    residency_analyse(result);
    return result;
}

TEST(where_no_rule_fits_only_rows_that_agree_on_both_sides_are_exact)
{
    ProbeResult *result = irregular();
    OccupancyModel model = occupancy_model(result, 2);

    expect(occupancy_of(&model, 64, 512, 0), 40, OCCUPANCY_GROUPS, true);
    expect(occupancy_of(&model, 64, 5000, 0), 4, OCCUPANCY_LOCAL_MEMORY, false);
    expect(occupancy_of(&model, 64, 12000, 0), 4, OCCUPANCY_LOCAL_MEMORY, true);
    expect(occupancy_of(&model, 64, 0, 100), 40, OCCUPANCY_GROUPS, false);
    probe_result_free(result);
}

TEST(groups_of_several_subgroups_may_run_out_of_barriers)
{
    ProbeResult *result = irregular();
    OccupancyModel model = occupancy_model(result, 2);

    expect(occupancy_of(&model, 100, 0, 0), 16, OCCUPANCY_GROUPS, true);
    expect(occupancy_of(&model, 256, 0, 0), 10, OCCUPANCY_ITEMS, true);

    /* The rows allow 40 to 43 subgroups, and so 13 or 14 groups of three. */
    expect(occupancy_of(&model, 192, 0, 0), 13, OCCUPANCY_ITEMS, false);
    probe_result_free(result);
}

/* The sweeps alone fit a T4 under OpenCL with rules that differ at 31 KiB. */
TEST(rules_that_fit_and_disagree_are_not_exact_until_a_point_decides)
{
    Simulation chip = simulation_through_opencl(simulation_of_chip(CHIP_T4, 1));
    chip.kernels = SIMULATED_GROUP_KERNELS;
    ProbeResult *result = simulated_probe("residency", chip, EFFORT_QUICK);

    OccupancyModel model = occupancy_model(result, chip.units);
    expect(occupancy_of(&model, 64, 31744, 0), 2, OCCUPANCY_LOCAL_MEMORY, true);

    assert_string_equal(result->series[result->series_count - 1]->name, "deciding_points");
    result->series[result->series_count - 1]->row_count = 0;
    model = occupancy_model(result, chip.units);
    expect(occupancy_of(&model, 64, 31744, 0), 1, OCCUPANCY_LOCAL_MEMORY, false);
    probe_result_free(result);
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
        cmocka_unit_test(where_no_rule_fits_only_rows_that_agree_on_both_sides_are_exact),
        cmocka_unit_test(groups_of_several_subgroups_may_run_out_of_barriers),
        cmocka_unit_test(rules_that_fit_and_disagree_are_not_exact_until_a_point_decides),
        cmocka_unit_test(without_counts_or_units_there_is_no_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
