/* The memory probe on simulated memories, whose rates and caches are known. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "probes/memory/memory.h"
#include "probes/probes.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated.h"
#include "tests/support/testing.h"

#define MIB (1024.0 * 1024.0)

typedef struct {
    double bytes;
    double latency_ns;
} Level;

typedef struct {
    double gbps[MEMORY_OPERATION_COUNT];
    double unit_gbps; /* the most that one unit draws */
    double latency_ns;
    Level caches[3];   /* the smallest first; the rest are empty */
    bool keeps_share;  /* a cache holds its share of a larger chain, where LRU holds none of it */
    double tlb_bytes;  /* past this footprint, loads take half as long again; 0 for never */
    bool drops_writes; /* faults, like the next */
    bool skips_loads;

    bool lapped; /* the chain was touched since the last stream */
    double largest_buffer;
} Memory;

static Memory plain_memory(void)
{
    return (Memory){.gbps = {400, 350, 370},
                    .unit_gbps = 80,
                    .latency_ns = 400,
                    .caches = {{128 << 10, 20}, {5 * MIB, 150}}};
}

static double argument(const SimulatedLaunch *launch, size_t index)
{
    return launch->launch->args[index].as.u32;
}

static double run_stream(const SimulatedLaunch *launch)
{
    Memory *memory = launch->simulation->context;
    MemoryOperation operation = launch->kernel[0] == 'r'   ? MEMORY_READ
                                : launch->kernel[0] == 'w' ? MEMORY_WRITE
                                                           : MEMORY_COPY;
    double item_bytes = strtod(strchr(launch->kernel, '_') + 1, NULL);
    double groups = (double)shape_groups(launch->launch->global, launch->launch->local);
    double group_bytes = item_bytes * (double)launch->launch->local.size[0];
    double turns = argument(launch, 5);
    double units = launch->simulation->units;
    double resident = fmin(groups, units * simulated_resident_groups(launch, 32));

    uint32_t *tally = simulated_buffer(launch, 1);
    tally[0] += (uint32_t)(turns * groups / (argument(launch, 7) + 1));
    tally[1] += memory->drops_writes && operation == MEMORY_READ && argument(launch, 6) != 0;
    tally[3] = (uint32_t)fmax(tally[3], resident);
    memory->lapped = false;
    memory->largest_buffer =
        fmax(memory->largest_buffer, (double)launch->launch->args[0].as.buffer->bytes);

    /* Little's law, under the limits of the busy units and of the memory or cache. */
    double both_ways = operation == MEMORY_COPY ? 2 : 1;
    double region_bytes = (argument(launch, 4) + 1) * fmin(item_bytes, 16) * both_ways;
    double limit = memory->gbps[operation] * (region_bytes <= memory->caches[1].bytes ? 2 : 1);
    double gbps = fmin(fmin(resident * group_bytes * both_ways / memory->latency_ns, limit),
                       fmin(groups, units) * memory->unit_gbps);
    return groups * group_bytes * turns * both_ways / gbps / 1e3 * launch->clock_mhz;
}

static double load_ns(const Memory *memory, double footprint)
{
    double latency_ns = memory->latency_ns;
    for (size_t i = COUNT_OF(memory->caches); memory->lapped && i-- > 0;) {
        Level cache = memory->caches[i];
        double hits = footprint <= cache.bytes ? 1 : memory->keeps_share * cache.bytes / footprint;
        latency_ns += hits * (cache.latency_ns - latency_ns);
    }
    return latency_ns * (memory->tlb_bytes > 0 && footprint > memory->tlb_bytes ? 1.5 : 1);
}

static double run_chase(const SimulatedLaunch *launch)
{
    Memory *memory = launch->simulation->context;
    double links = ldexp(argument(launch, 3), (int)argument(launch, 2));
    double touched = argument(launch, 5) * 128 * (double)launch->launch->local.size[0];
    double loads = 32 * argument(launch, 6);
    memory->lapped = memory->lapped || touched >= 128 * links;

    double chase_ns = loads * load_ns(memory, 128 * links) *
                      (1 + launch->simulation->noise * random_unit(launch->random));
    uint32_t *out = simulated_buffer(launch, 1);
    out[0] = (uint32_t)fmod(argument(launch, 4) + loads - memory->skips_loads, links);
    out[1] = (uint32_t)argument(launch, 6);
    out[2] = (uint32_t)chase_ns;
    return (fmin(touched, 128 * links) / memory->unit_gbps + chase_ns) / 1e3 * launch->clock_mhz;
}

static double run_link(const SimulatedLaunch *launch)
{
    return (double)launch->launch->global.size[0] / 10;
}

static const SimulatedKernel KERNELS[] = {
    {"read_", run_stream}, {"write_", run_stream},   {"copy_", run_stream},
    {"chase", run_chase},  {"link_chain", run_link}, {0},
};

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
    card.kernels = KERNELS;
    card.context = memory;
    card.hollow_buffers = true;

    SimulatedLab simulated;
    simulated_lab_open(&simulated, card, EFFORT_DEFAULT);
    simulated.lab->units_counted = true;
    simulated.lab->compute_units = card.units;
    ProbeResult *result = probe_run(probe_find(PROBES, "memory"), simulated.lab);
    lab_close(simulated.lab);
    return result;
}

#define assert_finding(result, name, expected, share) \
    assert_near(probe_result_value(result, name), (expected), (share) * (expected))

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

/* Returns 1 if it is unsettled. */
static int check_if_settled(const ProbeResult *result, const char *name, double expected)
{
    if (isnan(probe_result_value(result, name)))
        return 1;
    assert_finding(result, name, expected, 0.1);
    return 0;
}

TEST(other_vendors_noisy_chips_give_the_right_figures)
{
    int unsettled = 0;
    for (uint64_t seed = 0; seed < 20 * (uint64_t)CHIP_COUNT; seed++) {
        Simulation card = simulation_of_chip((SimulatedChip)(seed % CHIP_COUNT), seed);
        card.memory_bytes = 1 << 30;
        Memory memory = plain_memory();
        memory.unit_gbps = 200;
        memory.caches[2] = (Level){24 * MIB, 260};
        ProbeResult *result = measure(card, &memory);

        unsettled += check_if_settled(result, "read_bandwidth", 400) +
                     check_if_settled(result, "latency", 400) +
                     check_if_settled(result, "cache_latency", 260) +
                     check_if_settled(result, "cache_bytes", 24 * MIB);
        probe_result_free(result);
    }
    assert_in_range(unsettled, 0, 4);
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
        assert_false(finding_is_settled(result->findings[i]));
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
        cmocka_unit_test(other_vendors_noisy_chips_give_the_right_figures),
        cmocka_unit_test(a_launch_overhead_that_drowns_the_work_leaves_no_figure),
        cmocka_unit_test(the_reach_of_a_tlb_is_no_cache),
        cmocka_unit_test(a_part_of_a_card_does_not_saturate_the_memory),
        cmocka_unit_test(the_buffer_fits_a_small_card_and_a_nearly_full_one),
        cmocka_unit_test(a_cache_that_holds_much_of_the_buffer_leaves_no_figure),
        cmocka_unit_test(work_that_was_not_done_fails_the_probe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
