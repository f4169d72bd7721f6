/* The dispatch probe on a simulated dispatcher, and the rates that it gives to other models. */
#include <math.h>

#include "core/integers.h"
#include "probes/dispatch/dispatch.h"
#include "probes/dispatch/rate.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

enum {
    UNITS = 4,
    UNIT_GROUPS = 16,
    UNIT_ITEMS = 2048,
    UNIT_LOCAL_BYTES = 65 * 1024
};

/* Hands out groups one by one, each when the dispatcher is free and a place is too. */
typedef struct {
    double group_us;    /* the dispatcher's time for a group */
    double item_us;     /* or for each of its items, if that is longer */
    double lifetime_us; /* for which an empty group holds its place */
    uint64_t lost_groups;
} Dispatcher;

static double start_groups(const SimulatedLaunch *simulated)
{
    const Dispatcher *dispatcher = simulated->simulation->context;
    const Launch *launch = simulated->launch;
    uint32_t *reports = simulated_buffer(simulated, 0);
    uint32_t mask = launch->args[1].as.u32;

    uint64_t items = shape_items(launch->local);
    uint64_t groups = shape_groups(launch->global, launch->local) - dispatcher->lost_groups;
    uint64_t places = UNITS * min_u64(min_u64(UNIT_GROUPS, UNIT_ITEMS / items),
                                      UNIT_LOCAL_BYTES / launch->args[2].bytes);
    double free_at_us[UNITS * UNIT_GROUPS] = {0};

    double now_us = 0;
    for (uint64_t group = 0; group < groups; group++) {
        now_us += fmax(dispatcher->group_us, (double)items * dispatcher->item_us);
        now_us = fmax(now_us, free_at_us[group % places]);
        free_at_us[group % places] = now_us + dispatcher->lifetime_us;
        *reports += (group & mask) == mask;
    }
    return now_us * simulated->clock_mhz;
}

static ProbeResult *probe(Dispatcher dispatcher, Simulation simulation)
{
    static const SimulatedKernel KERNELS[] = {{"start_groups", start_groups}, {0}};

    simulation.kernels = KERNELS;
    simulation.context = &dispatcher;
    simulation.max_local_bytes = UNIT_LOCAL_BYTES;
    return simulated_probe("dispatch", simulation, EFFORT_DEFAULT);
}

/* 10 groups a microsecond, or 5,120 items; and 4 where a unit has room for only one. */
static const Dispatcher USUAL = {.group_us = 0.1, .item_us = 0.1 / 512, .lifetime_us = 1};

TEST(finds_the_rates_and_the_least_work_under_noise)
{
    int settled = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        Simulation simulation = simulation_of(UNITS);
        simulation.seed = seed;
        simulation.noise = 0.02;
        simulation.outlier_share = 0.05;
        ProbeResult *result = probe(USUAL, simulation);

        assert_int_equal(result->status, STATUS_OK);
        assert_near(probe_result_value(result, "groups_per_us"), 10, 0.4);
        assert_near(probe_result_value(result, "largest_groups_per_us"), 5, 0.25);
        assert_near(dispatch_groups_per_us(result, 64, 65536), 4, 0.2);

        /* In 0.1 us, 4 units of 128 lanes at 1,000 MHz do 51,200 FMAs. */
        double fmas = probe_result_value(result, "break_even_fmas");
        if (!isnan(fmas)) {
            assert_near(fmas, 51200, 5000);
            settled++;
        }
        probe_result_free(result);
    }
    assert_in_range(settled, 8, 10);
}

TEST(finds_the_rate_on_other_vendors_chips)
{
    for (SimulatedChip chip = 0; chip < CHIP_COUNT; chip++) {
        for (uint64_t seed = 0; seed < 2; seed++) {
            ProbeResult *result = probe(USUAL, simulation_of_chip(chip, seed));
            assert_near(probe_result_value(result, "groups_per_us"), 10, 0.5);
            probe_result_free(result);
        }
    }
}

TEST(rates_between_measured_sizes_are_interpolated_and_none_is_made_up)
{
    ProbeResult *result = probe(USUAL, simulation_of(UNITS));
    assert_near(dispatch_groups_per_us(result, 96, 0), 10, 0.3);
    assert_near(dispatch_groups_per_us(result, 1024, 1024), 5, 0.2);
    assert_near(dispatch_groups_per_us(result, 32, UNIT_LOCAL_BYTES), 4, 0.2);
    assert_true(isnan(dispatch_groups_per_us(result, 2048, 0)));
    assert_true(isnan(dispatch_groups_per_us(NULL, 64, 0)));

    analyse_damaged(result);
    probe_result_free(result);
}

TEST(a_launch_that_loses_its_last_group_fails_the_probe)
{
    Dispatcher lossy = USUAL;
    lossy.lost_groups = 1;
    ProbeResult *result = probe(lossy, simulation_of(UNITS));
    assert_int_equal(result->status, STATUS_FAILED);
    assert_contains(result->reason, "reported that they ran");
    probe_result_free(result);
}

TEST(work_that_never_outweighs_the_start_gives_no_least_work)
{
    ProbeResult *result = probe((Dispatcher){.group_us = 2}, simulation_of(UNITS));
    assert_near(probe_result_value(result, "groups_per_us"), 0.5, 0.02);
    assert_contains(finding_reason(result, "break_even_fmas"), "do not rise");
    probe_result_free(result);
}

TEST(times_that_vary_too_much_give_no_rate)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "dispatch"));
    Series *series = probe_add_series(result, "by_group_size");
    SERIES_ADD(series, 1, 0, 0, 1000, 100, 99, 101);
    SERIES_ADD(series, 4, 0, 0, 1000, 100, 40, 160);
    SERIES_ADD(series, 16, 0, 0, 1000, 100, 40, 160);
    dispatch_analyse(result);

    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_true(isnan(dispatch_groups_per_us(result, 1, 0)));
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_rates_and_the_least_work_under_noise),
        cmocka_unit_test(finds_the_rate_on_other_vendors_chips),
        cmocka_unit_test(rates_between_measured_sizes_are_interpolated_and_none_is_made_up),
        cmocka_unit_test(a_launch_that_loses_its_last_group_fails_the_probe),
        cmocka_unit_test(work_that_never_outweighs_the_start_gives_no_least_work),
        cmocka_unit_test(times_that_vary_too_much_give_no_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
