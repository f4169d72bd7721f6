/* The memory probe on simulated memories, whose rates and caches are known. */
#include <math.h>
#include <string.h>

#include "probes/memory/memory.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated_memory.h"
#include "tests/support/testing.h"

#define MIB (1024.0 * 1024.0)

static Memory plain_memory(void)
{
    return (Memory){.gbps = {400, 350, 370},
                    .unit_gbps = 80,
                    .latency_ns = 400,
                    .caches = {{128 << 10, 20}, {5 * MIB, 150}}};
}

static Simulation plain_card(uint32_t units)
{
    Simulation card = simulation_of(units);
    card.resident_subgroups = 64;
    card.memory_bytes = 1 << 30;
    return card;
}

/* The units are given, since counting them is another probe's work. */
static ProbeResult *measure(Simulation card, Memory *memory)
{
    card.kernels = SIMULATED_MEMORY_KERNELS;
    card.context = memory;
    card.hollow_buffers = true;
    return simulated_probe_with_units("memory", card);
}

TEST(it_finds_the_rates_the_cache_and_the_saturation_points)
{
    Memory memory = plain_memory();
    ProbeResult *result = measure(plain_card(16), &memory);

    assert_int_equal(result->status, STATUS_OK);
    for (MemoryOperation operation = 0; operation < MEMORY_OPERATION_COUNT; operation++)
        assert_finding(result, MEMORY_PEAK_FINDINGS[operation], memory.gbps[operation], 0.01);
    assert_finding(result, "latency", 400, 0.01);
    assert_finding(result, "cache_latency", 150, 0.01);
    assert_finding(result, "cache_bytes", 5 * MIB, 0.05);
    assert_finding(result, "cache_bandwidth", 740, 0.01);
    assert_finding(result, "first_cache_latency", 20, 0.01);
    assert_finding(result, "first_cache_bytes", 128 << 10, 0.05);
    assert_finding(result, "sector_bytes", 32, 0);
    assert_contains(finding_reason(result, "far_cache_latency"), "no second plateau");

    /* 360 GB/s are 4.5 units of 80, and 16 bytes every 400 ns from 563 items on each of 16. */
    assert_in_range(probe_result_value(result, "units_to_saturate"), 5, 6);
    Estimate items = probe_result_finding(result, "items_to_saturate")->estimate;
    assert_in_range(563, items.low, items.high);
    assert_true(items.high < 1.2 * items.low);

    assert_near(memory_stream_rate(result, MEMORY_READ, 4, 256), 16 * 2048 * 4 / 400.0, 3);
    assert_near(memory_stream_rate(result, MEMORY_COPY, 1000, 96), 370, 3);
    assert_true(isnan(memory_stream_rate(NULL, MEMORY_READ, 4, 256)));

    analyse_damaged(result);
    assert_true(isnan(memory_stream_rate(result, MEMORY_READ, 4, 256)));
    probe_result_free(result);
}

TEST(it_finds_what_short_rows_and_few_units_cost)
{
    Memory memory = plain_memory();
    ProbeResult *result = measure(plain_card(16), &memory);

    assert_near(memory_row_slowdown(result, 4, true), 2, 0.05);
    assert_near(memory_row_slowdown(result, 8, true), 1, 0.05);
    assert_near(memory_row_slowdown(result, 8, false), 2, 0.05);
    assert_near(memory_row_slowdown(result, 32, false), 1.25, 0.05);
    assert_true(isnan(memory_row_slowdown(result, 2, true)));

    /* Two units move 160 GB/s of the 370 that a copy reaches. */
    assert_near(memory_saturation(result, 2, 1e9), 160.0 / 370, 0.02);
    assert_near(memory_saturation(result, 16, 1e9), 1, 0.02);
    assert_true(isnan(memory_saturation(NULL, 16, 1e9)));
    probe_result_free(result);
}

/* Returns how many of the figures are unsettled. */
static int check_figures(Simulation card, Memory memory, Level last_cache)
{
    ProbeResult *result = measure(card, &memory);
    int unsettled = !is_settled_at(result, "latency", memory.latency_ns, 0.1) +
                    !is_settled_at(result, "cache_latency", last_cache.latency_ns, 0.1) +
                    !is_settled_at(result, "cache_bytes", last_cache.bytes, 0.1);
    is_settled_at(result, "first_cache_latency", memory.caches[0].latency_ns, 0.1);
    is_settled_at(result, "first_cache_bytes", memory.caches[0].bytes, 0.1);
    is_settled_at(result, "sector_bytes", 32, 0);
    assert_true(isnan(probe_result_value(result, "far_cache_latency")));
    for (MemoryOperation operation = 0; operation < MEMORY_OPERATION_COUNT; operation++)
        unsettled +=
            !is_settled_at(result, MEMORY_PEAK_FINDINGS[operation], memory.gbps[operation], 0.05);

    probe_result_free(result);
    return unsettled;
}

TEST(noisy_chips_give_the_right_figures_even_if_the_driver_empties_the_caches)
{
    int unsettled = 0;
    for (uint64_t seed = 0; seed < 20 * (uint64_t)CHIP_COUNT; seed++) {
        Simulation card = simulation_of_chip((SimulatedChip)(seed % CHIP_COUNT), seed);
        card.memory_bytes = 1 << 30;
        Memory memory = plain_memory();
        memory.unit_gbps = 200;
        memory.caches[2] = (Level){24 * MIB, 260};
        memory.flushes = seed / CHIP_COUNT % 2;
        memory.writes_back = true;
        unsettled += check_figures(card, memory, memory.caches[2]);
    }
    assert_in_range(unsettled, 0, CHIP_COUNT);
}

/* The rates and the sizes of L2 are those of the data sheets. */
TEST(nvidias_cards_give_their_own_memories)
{
    static const struct {
        SimulatedChip chip;
        double gib;
        double gbps;
        double cache_mib;
    } CARDS[] = {{CHIP_T4, 16, 320, 4},
                 {CHIP_A100, 40, 1555, 40},
                 {CHIP_ADA, 24, 1008, 72},
                 {CHIP_BLACKWELL, 32, 1792, 96}};

    for (size_t i = 0; i < COUNT_OF(CARDS); i++) {
        double gbps = CARDS[i].gbps;
        Memory memory = {{gbps, gbps, gbps},
                         .unit_gbps = 80,
                         .latency_ns = 400,
                         .caches = {{64 << 10, 20}, {CARDS[i].cache_mib * MIB, 150}},
                         .writes_back = true};
        int unsettled = 0;
        for (uint64_t seed = 0; seed < 20; seed++) {
            Simulation card = simulation_of_chip(CARDS[i].chip, seed);
            card.memory_bytes = (uint64_t)(CARDS[i].gib * 1024 * MIB);
            unsettled += check_figures(card, memory, memory.caches[1]);
        }
        assert_in_range(unsettled, 0, 2);
    }
}

/* An H100, whose units get half of the cache at the near partition's latency. */
TEST(a_far_partition_is_a_plateau_and_the_tail_of_a_cache_is_none)
{
    Memory memory = {{3200, 3000, 3000},
                     .unit_gbps = 130,
                     .latency_ns = 345,
                     .caches = {{232 << 10, 20}, {26 * MIB, 143}, {56 * MIB, 270}},
                     .sector_bytes = 64};
    Simulation card = plain_card(132);
    card.memory_bytes = UINT64_C(80) << 30;

    ProbeResult *result = measure(card, &memory);
    assert_finding(result, "first_cache_bytes", 232 << 10, 0.05);
    assert_finding(result, "cache_latency", 143, 0.01);
    assert_finding(result, "far_cache_latency", 270, 0.01);
    assert_finding(result, "sector_bytes", 64, 0);
    probe_result_free(result);

    memory.caches[2] = (Level){0};
    memory.keeps_share = true;
    result = measure(card, &memory);
    assert_finding(result, "cache_latency", 143, 0.05);
    assert_contains(finding_reason(result, "far_cache_latency"), "no second plateau");
    probe_result_free(result);
}

/* As PoCL measured an AMD EPYC, whose first cache has 32 KiB. */
TEST(latencies_that_rise_and_fall_give_no_first_cache)
{
    static const double POINTS[][2] = {{4, 1.57},  {8, 1.57},  {12, 3.95}, {16, 3.38},
                                       {32, 2.50}, {64, 4.35}, {128, 5.31}};

    ProbeResult *result = probe_result_of(probe_find(PROBES, "memory"));
    Series *series = probe_add_series(result, "latency");
    for (size_t i = 0; i < COUNT_OF(POINTS); i++) {
        double ns = POINTS[i][1];
        SERIES_ADD(series, POINTS[i][0] * 1024, ns, ns, ns, NAN, NAN, NAN);
    }
    assert_true(probe_reanalyse(result));
    assert_contains(finding_reason(result, "first_cache_bytes"), "no clear plateau");
    probe_result_free(result);
}

/* An RTX 4060 Ti. A millisecond of its writes leaves a tenth of them in the cache. */
TEST(lines_that_are_still_dirty_do_not_count)
{
    Memory memory = plain_memory();
    memory.gbps[MEMORY_READ] = memory.gbps[MEMORY_WRITE] = memory.gbps[MEMORY_COPY] = 288;
    memory.caches[1].bytes = 32 * MIB;
    memory.writes_back = true;
    Simulation card = plain_card(34);
    card.memory_bytes = UINT64_C(8) << 30;
    ProbeResult *result = measure(card, &memory);

    assert_finding(result, "write_bandwidth", 288, 0.01);
    assert_finding(result, "copy_bandwidth", 288, 0.01);
    assert_near(memory_stream_rate(result, MEMORY_WRITE, 16, 256), 288, 3);
    probe_result_free(result);
}

/* As version 0.2 measured a driver that empties the caches. */
TEST(the_change_to_two_launches_is_no_cache)
{
    ProbeResult *result = probe_result_of(probe_find(PROBES, "memory"));
    Series *series = probe_add_series(result, "latency");
    for (int kib = 16; kib <= 2048; kib *= 2) {
        double ns = kib <= 256 ? 150 : 400;
        SERIES_ADD(series, kib * 1024, ns, ns, ns, 400, 400, 400);
    }

    json_set_text(result->parameters, "latency_clock", "kernel");
    assert_true(probe_reanalyse(result));
    assert_in_range(probe_result_value(result, "cache_bytes"), 256 << 10, 512 << 10);

    json_set_text(result->parameters, "latency_clock", "launch");
    result->method_version = 1;
    assert_true(probe_reanalyse(result));
    assert_contains(finding_reason(result, "cache_bytes"), "from one launch to the next");
    probe_result_free(result);
}

TEST(groups_are_as_large_as_the_kernel_allows_where_the_device_reports_less)
{
    Simulation card = simulation_of_chip(CHIP_CDNA, 1);
    card.memory_bytes = 1 << 30;
    Memory memory = plain_memory();
    ProbeResult *result = measure(card, &memory);

    assert_near(series_largest(probe_result_series(result, "by_groups"), "group_size"), 1024, 0);
    probe_result_free(result);
}

TEST(a_launch_overhead_that_drowns_the_work_leaves_no_figure)
{
    Simulation card = simulation_of_chip(CHIP_MALI, 1);
    card.memory_bytes = 1 << 30;
    card.events = EVENTS_ZERO;
    card.wait_us = 30000;
    Memory memory = plain_memory();
    ProbeResult *result = measure(card, &memory);

    assert_contains(finding_reason(result, "read_bandwidth"), "launch overhead");
    assert_contains(finding_reason(result, "latency"), "launch overhead");
    probe_result_free(result);
}

TEST(the_reach_of_a_tlb_is_no_cache)
{
    Memory memory = plain_memory();
    memory.caches[1].bytes = 2 * MIB;
    memory.tlb_bytes = 8 * MIB;
    memory.keeps_share = true;
    ProbeResult *result = measure(plain_card(16), &memory);

    assert_finding(result, "cache_latency", 150, 0.12);
    assert_in_range(probe_result_value(result, "cache_bytes"), 2 * MIB, 3.3 * MIB);
    probe_result_free(result);
}

TEST(a_part_of_a_card_does_not_saturate_the_memory)
{
    Memory memory = plain_memory();
    ProbeResult *result = measure(plain_card(4), &memory);

    assert_int_equal(result->status, STATUS_OK);
    assert_finding(result, "read_bandwidth", 320, 0.01);
    assert_contains(finding_reason(result, "units_to_saturate"), "still rises");
    probe_result_free(result);
}

TEST(the_buffer_fits_a_small_card_and_a_nearly_full_one)
{
    static const struct {
        double memory_mib;
        double free_mib;
        double buffer_mib;
    } cases[] = {{500, 500, 64}, {81559, 300, 256}, {81559, 200, 0}, {32, 32, 0}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Simulation card = plain_card(16);
        card.memory_bytes = (uint64_t)(cases[i].memory_mib * MIB);
        card.free_bytes = (uint64_t)(cases[i].free_mib * MIB);
        Memory memory = plain_memory();
        ProbeResult *result = measure(card, &memory);

        assert_near(memory.largest_buffer / MIB, cases[i].buffer_mib, 0.01);
        if (cases[i].buffer_mib > 0) {
            assert_finding(result, "read_bandwidth", 400, 0.01);
        } else {
            assert_int_equal(result->status, STATUS_UNSUPPORTED);
            assert_contains(result->reason, "to outgrow");
        }
        probe_result_free(result);
    }
}

TEST(a_cache_that_holds_much_of_the_buffer_leaves_no_figure)
{
    Memory memory = plain_memory();
    memory.caches[1].bytes = 130 * MIB;
    ProbeResult *result = measure(plain_card(16), &memory);

    assert_int_equal(result->status, STATUS_INCONCLUSIVE);
    assert_contains(finding_reason(result, "read_bandwidth"), "a cache still holds");
    for (size_t i = 0; i < result->finding_count; i++)
        assert_true(!finding_is_settled(result->findings[i]) ||
                    strstr(result->findings[i]->name, "first_cache"));
    probe_result_free(result);
}

TEST(work_that_was_not_done_fails_the_probe)
{
    for (int fault = 0; fault < 2; fault++) {
        Memory memory = plain_memory();
        memory.drops_writes = fault == 0;
        memory.skips_loads = fault == 1;
        ProbeResult *result = measure(plain_card(16), &memory);

        assert_int_equal(result->status, STATUS_FAILED);
        assert_contains(result->reason, fault == 0 ? "other values" : "wrong link");
        probe_result_free(result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_rates_the_cache_and_the_saturation_points),
        cmocka_unit_test(it_finds_what_short_rows_and_few_units_cost),
        cmocka_unit_test(noisy_chips_give_the_right_figures_even_if_the_driver_empties_the_caches),
        cmocka_unit_test(nvidias_cards_give_their_own_memories),
        cmocka_unit_test(a_far_partition_is_a_plateau_and_the_tail_of_a_cache_is_none),
        cmocka_unit_test(latencies_that_rise_and_fall_give_no_first_cache),
        cmocka_unit_test(lines_that_are_still_dirty_do_not_count),
        cmocka_unit_test(the_change_to_two_launches_is_no_cache),
        cmocka_unit_test(groups_are_as_large_as_the_kernel_allows_where_the_device_reports_less),
        cmocka_unit_test(a_launch_overhead_that_drowns_the_work_leaves_no_figure),
        cmocka_unit_test(the_reach_of_a_tlb_is_no_cache),
        cmocka_unit_test(a_part_of_a_card_does_not_saturate_the_memory),
        cmocka_unit_test(the_buffer_fits_a_small_card_and_a_nearly_full_one),
        cmocka_unit_test(a_cache_that_holds_much_of_the_buffer_leaves_no_figure),
        cmocka_unit_test(work_that_was_not_done_fails_the_probe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
