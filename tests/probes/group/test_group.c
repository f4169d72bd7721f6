/* The group probe on simulated units, whose local memory serves each item's load by its bank. */
#include <math.h>

#include "core/text.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

/* Times are in cycles. */
typedef struct {
    uint32_t banks;
    uint32_t served_items; /* whose loads go to the banks together */
    bool hashes_banks;     /* no stride meets in one bank */

    const char *wrong_kernel; /* one of its items finds a wrong result */
    bool skips_rounds;
    bool loses_atomics;
} Unit;

enum {
    LOAD_CYCLES = 23,
    REMOTE_LOAD_CYCLES = 180,
    CLUSTER_BARRIER_CYCLES = 700
};

static const Unit *unit_of(const SimulatedLaunch *launch)
{
    return launch->simulation->context;
}

static double play(const SimulatedLaunch *launch, SimulatedCost round)
{
    uint32_t *tally = simulated_buffer(launch, 0);
    tally[0] -= unit_of(launch)->skips_rounds;
    tally[1] += text_equal(launch->kernel, unit_of(launch)->wrong_kernel);
    return simulated_loop(launch, round);
}

/* For a whole subgroup. A bank gives one word in a cycle. */
static double load_cycles(const SimulatedLaunch *launch, uint32_t stride, uint32_t words)
{
    const Unit *unit = unit_of(launch);
    uint32_t loads[64] = {0};
    uint32_t most = 0;
    for (uint32_t i = 0; i < unit->served_items * words; i++) {
        uint32_t bank = (unit->hashes_banks ? i : i * stride) % unit->banks;
        most = ++loads[bank] > most ? loads[bank] : most;
    }
    return (double)most * launch->simulation->subgroup_size / unit->served_items;
}

static double run_words(const SimulatedLaunch *launch)
{
    double cycles = load_cycles(launch, launch->launch->args[2].as.u32, 1);
    return play(launch, (SimulatedCost){.shared = 32 * cycles});
}

static double run_vectors(const SimulatedLaunch *launch)
{
    return play(launch, (SimulatedCost){.shared = 32 * load_cycles(launch, 1, 4)});
}

static double run_chase(const SimulatedLaunch *launch)
{
    double cycles = launch->launch->cluster.dims ? REMOTE_LOAD_CYCLES : LOAD_CYCLES;
    return play(launch, (SimulatedCost){.latency = 32 * cycles});
}

static double barrier_cycles(const Simulation *chip, double group_size)
{
    return 12 + 2 * ceil(group_size / chip->subgroup_size);
}

static double run_barriers(const SimulatedLaunch *launch)
{
    double cycles = launch->launch->cluster.dims
                        ? CLUSTER_BARRIER_CYCLES
                        : barrier_cycles(launch->simulation, (double)launch->launch->local.size[0]);
    return play(launch, (SimulatedCost){.latency = 33 * cycles});
}

/* Two cycles for each item that meets in an address. */
static double run_local_atomics(const SimulatedLaunch *launch)
{
    double meeting = launch->launch->args[2].as.u32 ? 1 : launch->simulation->subgroup_size;
    return play(launch, (SimulatedCost){.shared = 4 * 2 * meeting});
}

/* An address takes one in a cycle, and the whole cache 100. */
static double run_global_atomics(const SimulatedLaunch *launch)
{
    uint32_t rounds = launch->launch->args[1].as.u32;
    uint32_t spread = launch->launch->args[2].as.u32;
    uint32_t *counters = simulated_buffer(launch, 3);
    uint32_t items = (uint32_t)launch->launch->global.size[0];

    for (uint32_t item = unit_of(launch)->loses_atomics; item < items; item++)
        counters[spread ? item : 0] +=
            rounds * (item % (uint32_t)launch->launch->local.size[0] + 1);
    return play(launch, (SimulatedCost){0}) + (double)rounds * items / (spread ? 100 : 1);
}

static ProbeResult *measure(Simulation chip, Unit unit)
{
    static const SimulatedKernel KERNELS[] = {
        {"local_words", run_words},
        {"local_vectors", run_vectors},
        {"local_chase", run_chase},
        {"remote_chase", run_chase},
        {"group_barriers", run_barriers},
        {"cluster_barriers", run_barriers},
        {"local_atomics", run_local_atomics},
        {"global_atomics", run_global_atomics},
        {0},
    };
    chip.kernels = KERNELS;
    chip.context = &unit;
    return simulated_probe_with_units("group", chip);
}

static const Unit PLAIN = {32, .served_items = 32};

TEST(it_finds_what_each_step_costs)
{
    Simulation chip = simulation_of(10);
    chip.clusters = true;
    ProbeResult *result = measure(chip, PLAIN);

    assert_int_equal(result->status, STATUS_OK);
    assert_finding(result, "local_bandwidth", 10 * 128, 0.005);
    assert_finding(result, "local_banks", 32, 0);
    assert_finding(result, "local_latency", LOAD_CYCLES, 0.005);
    assert_finding(result, "barrier_time", 28, 0.005);
    assert_finding(result, "local_atomics_per_us", 10 * 500, 0.005);
    assert_finding(result, "spread_local_atomics_per_us", 10 * 500 * 32, 0.005);
    assert_finding(result, "global_atomics_per_us", 1000, 0.005);
    assert_finding(result, "spread_global_atomics_per_us", 100000, 0.005);
    assert_finding(result, "cluster_barrier_time", CLUSTER_BARRIER_CYCLES, 0.005);
    assert_finding(result, "remote_local_latency", REMOTE_LOAD_CYCLES, 0.005);

    analyse_damaged(result);
    probe_result_free(result);
}

TEST(noisy_chips_give_right_figures_for_any_number_of_banks)
{
    static const Unit UNITS[] = {{32, .served_items = 32},
                                 {16, .served_items = 16},
                                 {64, .served_items = 32},
                                 {32, .served_items = 16}};

    size_t runs = 0;
    size_t whole = 0;
    for (; runs < COUNT_OF(UNITS) * CHIP_COUNT; runs++) {
        Simulation chip = simulation_of_chip((SimulatedChip)(runs % CHIP_COUNT), runs);
        Unit unit = UNITS[runs / CHIP_COUNT];
        chip.throttled_mhz = 0;
        ProbeResult *result = measure(chip, unit);

        double cycle_ns = 1e3 / chip.clock_mhz;
        bool rate =
            is_settled_at(result, "local_bandwidth", chip.units * unit.banks * 4 / cycle_ns, 0.05);
        bool banks = is_settled_at(result, "local_banks", unit.banks, 0);
        bool latency = is_settled_at(result, "local_latency", LOAD_CYCLES * cycle_ns, 0.05);
        bool barrier =
            is_settled_at(result, "barrier_time", barrier_cycles(&chip, 256) * cycle_ns, 0.05);
        whole += rate && banks && latency && barrier;

        assert_string_equal(finding_reason(result, "cluster_barrier_time"),
                            "unsupported: the device has no clusters");
        probe_result_free(result);
    }
    assert_in_range(whole, runs - 2, runs);
}

TEST(strides_that_all_run_alike_give_no_banks)
{
    ProbeResult *result = measure(simulation_of(4), (Unit){32, 32, .hashes_banks = true});
    assert_finding(result, "local_bandwidth", 4 * 128, 0.005);
    assert_contains(finding_reason(result, "local_banks"), "any number of banks");
    probe_result_free(result);
}

TEST(times_that_are_only_noise_give_no_figure)
{
    Simulation chip = simulation_of(4);
    chip.only_noise = true;
    for (chip.seed = 0; chip.seed < SEEDS; chip.seed++) {
        ProbeResult *result = measure(chip, PLAIN);
        assert_int_equal(result->status, STATUS_INCONCLUSIVE);
        for (size_t i = 0; i < result->finding_count; i++)
            assert_false(finding_is_settled(result->findings[i]));
        probe_result_free(result);
    }
}

TEST(work_that_was_not_done_fails_the_probe_and_spares_the_other_series)
{
    static const struct {
        Unit unit;
        const char *reason;
    } FAULTS[] = {
        {{32, 32, .wrong_kernel = "local_chase"}, "kernel local_chase: "},
        {{32, 32, .skips_rounds = true}, "did not do the work"},
        {{32, 32, .loses_atomics = true}, "wrong sum"},
    };

    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        ProbeResult *result = measure(simulation_of(4), FAULTS[i].unit);
        assert_int_equal(result->status, STATUS_FAILED);
        assert_contains(result->reason, FAULTS[i].reason);
        assert_int_equal(series_rows(probe_result_series(result, "group_barriers")) > 0,
                         !FAULTS[i].unit.skips_rounds);
        probe_result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_what_each_step_costs),
        cmocka_unit_test(noisy_chips_give_right_figures_for_any_number_of_banks),
        cmocka_unit_test(strides_that_all_run_alike_give_no_banks),
        cmocka_unit_test(times_that_are_only_noise_give_no_figure),
        cmocka_unit_test(work_that_was_not_done_fails_the_probe_and_spares_the_other_series),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
