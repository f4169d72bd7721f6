/* The topology probe on simulated chips, and its analysis on made-up and real latencies. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probes/probes.h"
#include "probes/topology/topology.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

/* Units are dealt to the partitions two at a time, and lines one at a time. */
typedef struct {
    uint32_t partitions;
    double far_cycles; /* a near line takes 280 */
    double noise;      /* each latency is up to this share longer */
    double outlier_share;
    bool loses_atomics;
} Fabric;

static double cycles_of(const Fabric *fabric, uint32_t unit, uint32_t line, Random *random)
{
    bool near = unit / 2 % fabric->partitions == line % fabric->partitions;
    double place = (unit * 7 + line * 13) % 30;
    double cycles = ((near ? 265 : fabric->far_cycles - 15) + place) *
                    (1 + fabric->noise * random_unit(random));
    return cycles * (random_unit(random) < fabric->outlier_share ? 1 + 4 * random_unit(random) : 1);
}

/* ---- The whole probe ---- */

static double run_time_lines(const SimulatedLaunch *launch)
{
    enum {
        CLAIMS = 1,
        ROWS = CLAIMS + 4096,
        ROW_WORDS = 1 + TOPOLOGY_LINES,
        LINE_WORDS = 1088
    };

    const Fabric *fabric = launch->simulation->context;
    uint32_t *log = simulated_buffer(launch, 0);
    uint32_t *lines = simulated_buffer(launch, 1);
    size_t count = launch->launch->global.size[0];
    SimulatedGroup *groups = alloc_array(count, sizeof *groups);
    double cycles = simulated_schedule(launch, (SimulatedCost){.latency = 2e5}, groups);

    for (size_t i = 0; i < count; i++) {
        uint32_t id = simulated_unit_id(launch, groups[i].unit);
        if (log[CLAIMS + id]++)
            continue;

        uint32_t *row = log + ROWS + (size_t)log[0]++ * ROW_WORDS;
        row[0] = id;
        for (uint32_t line = 0; line < TOPOLOGY_LINES; line++) {
            row[1 + line] =
                (uint32_t)(8 * cycles_of(fabric, groups[i].unit, line, launch->random)) *
                launch->simulation->cycle_counter;
            lines[(size_t)line * LINE_WORDS] += 32 - fabric->loses_atomics;
        }
    }
    free(groups);
    return cycles;
}

static ProbeResult *measure(Simulation chip, Fabric fabric)
{
    static const SimulatedKernel KERNELS[] = {{"time_lines", run_time_lines}, {0}};
    chip.kernels = KERNELS;
    chip.context = &fabric;

    SimulatedLab simulated;
    simulated_lab_open(&simulated, chip, EFFORT_DEFAULT);
    simulated.lab->units_counted = true;
    simulated.lab->compute_units = chip.units;
    ProbeResult *result = probe_run(probe_find(PROBES, "topology"), simulated.lab);
    lab_close(simulated.lab);
    return result;
}

TEST(it_finds_one_partition_or_several)
{
    static const char *const SIZES[] = {"48", "24 + 24", "12 + 12 + 12 + 12",
                                        "6 + 6 + 6 + 6 + 6 + 6 + 6 + 6"};
    for (uint32_t i = 0; i < COUNT_OF(SIZES); i++) {
        ProbeResult *result = measure(simulation_of(48), (Fabric){1u << i, 700, .noise = 0.02});
        assert_int_equal(result->status, STATUS_OK);
        assert_near(probe_result_value(result, "memory_partitions"), 1 << i, 0);
        assert_string_equal(finding_words(result, "partition_units"), SIZES[i]);
        if (i > 0) {
            assert_near(probe_result_value(result, "near_latency"), 283, 6);
            assert_near(probe_result_value(result, "far_latency"), 707, 12);
        }
        probe_result_free(result);
    }
}

TEST(other_vendors_chips_give_the_answer_or_say_what_they_lack)
{
    static const char *const LACKS[CHIP_COUNT] = {
        [CHIP_RDNA] = "cycle counter", [CHIP_XE] = "id", [CHIP_MALI] = "cycle counter"};
    for (SimulatedChip chip = 0; chip < CHIP_COUNT; chip++) {
        uint32_t partitions = chip == CHIP_A100 ? 2 : 1;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            ProbeResult *result =
                measure(simulation_of_chip(chip, seed), (Fabric){partitions, 460, .noise = 0.04});
            assert_int_equal(result->status, STATUS_OK);
            if (LACKS[chip])
                assert_contains(finding_reason(result, "memory_partitions"), LACKS[chip]);
            else
                assert_near(probe_result_value(result, "memory_partitions"), partitions, 0);
            probe_result_free(result);
        }
    }
}

TEST(a_constant_id_and_lost_atomics_give_no_answer)
{
    Simulation chip = simulation_of(8);
    ProbeResult *result = measure(chip, (Fabric){1, .loses_atomics = true});
    assert_int_equal(result->status, STATUS_FAILED);
    probe_result_free(result);

    chip.unit_ids = UNIT_IDS_CONSTANT;
    result = measure(chip, (Fabric){2, .far_cycles = 460});
    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(result->reason, "timing counts 8");
    probe_result_free(result);
}

/* ---- The analysis alone ---- */

static ProbeResult *result_with_ids(void)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "topology"));
    json_set_text(result->parameters, "unit_id", "an id");
    json_set_text(result->parameters, "cycle_counter", "a counter");
    return result;
}

static ProbeResult *made_up(Fabric fabric, uint32_t units, uint64_t seed)
{
    Random random = {seed};
    ProbeResult *result = result_with_ids();
    Series *series = probe_add_series(result, "latency");
    for (uint32_t row = 0; row < TOPOLOGY_PASSES * units; row++) {
        double cells[2 + TOPOLOGY_LINES] = {row >= units, row % units};
        for (uint32_t line = 0; line < TOPOLOGY_LINES; line++)
            cells[2 + line] = round(cycles_of(&fabric, row % units, line, &random));
        series_add(series, cells, COUNT_OF(cells));
    }
    topology_analyse(result);
    return result;
}

TEST(noise_never_changes_the_count)
{
    size_t settled = 0;
    size_t unsettled = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Random random = {seed};
        Fabric fabric = {seed % 4 ? 1 : 2, 460, pow(random_unit(&random), 3) * 2,
                         seed % 3 ? 0 : pow(random_unit(&random), 4) / 10, false};
        ProbeResult *result = made_up(fabric, (uint32_t)random_between(&random, 4, 24), seed);

        double partitions = probe_result_value(result, "memory_partitions");
        assert_true(partitions == fabric.partitions || isnan(partitions));
        assert_true(partitions > 0 || fabric.noise > 0.2 || fabric.outlier_share > 0);
        *(isnan(partitions) ? &unsettled : &settled) += 1;
        probe_result_free(result);
    }
    assert_true(settled > 300 && unsettled > 100);
}

TEST(a_faint_difference_is_inconclusive)
{
    ProbeResult *result = made_up((Fabric){2, .far_cycles = 355}, 16, 1);
    assert_contains(result->reason, "too little for several");
    probe_result_free(result);
}

TEST(partitions_must_not_part_a_cluster_set)
{
    ProbeResult *result = made_up((Fabric){2, .far_cycles = 460}, 8, 1);
    assert_int_equal(result->status, STATUS_OK);

    Series *sets = probe_add_series(result, "cluster_sets");
    SERIES_ADD(sets, 0, 0);
    SERIES_ADD(sets, 2, 0);
    assert_true(probe_reanalyse(result));
    assert_contains(result->reason, "share clusters");

    analyse_damaged(result);
    probe_result_free(result);
}

/* The file has a unit's id and then its cycles to each line. Its one pass stands for both. */
static ProbeResult *h200_with_first(size_t units)
{
    ProbeResult *result = result_with_ids();
    Series *series = probe_add_series(result, "latency");
    char *path = source_path("tests/data/h200-unit-latency.csv");
    for (int pass = 0; pass < TOPOLOGY_PASSES; pass++) {
        FILE *file = fopen(path, "r");
        assert_non_null(file);
        char text[1024];
        for (size_t row = 0; row < units && fgets(text, sizeof text, file); row++) {
            double cells[2 + TOPOLOGY_LINES] = {pass};
            char *rest = text;
            for (size_t i = 1; i < COUNT_OF(cells); i++)
                cells[i] = strtod(strsep(&rest, ","), NULL);
            series_add(series, cells, COUNT_OF(cells));
        }
        fclose(file);
    }
    free(path);
    topology_analyse(result);
    return result;
}

TEST(an_h200_has_two_partitions_of_66)
{
    ProbeResult *result = h200_with_first(132);
    assert_string_equal(finding_words(result, "partition_units"), "66 + 66");
    assert_near(probe_result_value(result, "near_latency"), 277, 8);
    assert_near(probe_result_value(result, "far_latency"), 460, 8);
    probe_result_free(result);

    result = h200_with_first(2);
    assert_near(probe_result_value(result, "memory_partitions"), 1, 0);
    probe_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_one_partition_or_several),
        cmocka_unit_test(other_vendors_chips_give_the_answer_or_say_what_they_lack),
        cmocka_unit_test(a_constant_id_and_lost_atomics_give_no_answer),
        cmocka_unit_test(noise_never_changes_the_count),
        cmocka_unit_test(a_faint_difference_is_inconclusive),
        cmocka_unit_test(partitions_must_not_part_a_cluster_set),
        cmocka_unit_test(an_h200_has_two_partitions_of_66),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
