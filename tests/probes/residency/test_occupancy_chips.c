/* The occupancy model of each simulated chip, against the vendors' own rules. */
#include <inttypes.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAS_CUDA_OCCUPANCY
#endif

#include "probes/residency/occupancy.h"
#include "tests/support/made_series.h"
#include "tests/support/simulated_groups.h"
#include "tests/support/testing.h"

typedef struct {
    uint64_t group_size;
    uint64_t local_bytes;
    uint32_t registers;
} Kind;

static uint32_t true_groups(const Simulation *chip, Kind kind)
{
    Launch launch = {.local = shape_1d(kind.group_size), .args = {arg_local(kind.local_bytes)}};
    return simulated_resident_groups(&(SimulatedLaunch){.simulation = chip, .launch = &launch},
                                     kind.registers);
}

/* Returns whether the count is exact. Otherwise it must not be too high. */
static bool check_kind(const OccupancyModel *model, const Simulation *chip, Kind kind)
{
    Occupancy found = occupancy_of(model, kind.group_size, kind.local_bytes, kind.registers);
    uint32_t truth = true_groups(chip, kind);
    if (found.exact ? found.groups_per_unit != truth : found.groups_per_unit > truth)
        fail_msg("%s holds %u groups of %" PRIu64 " with %" PRIu64
                 " bytes and %u registers, not %s%" PRIu64,
                 chip->name, truth, kind.group_size, kind.local_bytes, kind.registers,
                 found.exact ? "" : "at least ", found.groups_per_unit);
    return found.exact;
}

/* The shares of the answers that are exact. */
typedef struct {
    double sizes;
    double local_memory;
    double registers;
} Exact;

/* Every size, every whole number of words of local memory, and every number of registers. A model
 * without a rule is slow and changes seldom, so it gets every 13th word. */
static Exact check_model(const OccupancyModel *model, const Simulation *chip)
{
    const uint64_t sizes[] = {32, 64, 200};
    uint64_t step = model->rules[OCCUPANCY_LOCAL_MEMORY].count ? 4 : 52;
    uint32_t most_registers = chip->reports_registers ? 255 : 128;

    double exact[3] = {0};
    size_t asked[3] = {0};
    for (uint64_t size = 1; size <= chip->max_group_size; size++, asked[0]++)
        exact[0] += check_kind(model, chip, (Kind){size, 0, 0});

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (uint64_t bytes = 4; bytes <= chip->max_local_bytes; bytes += step, asked[1]++)
            exact[1] += check_kind(model, chip, (Kind){sizes[i], bytes, 0});
        for (uint32_t registers = 1; registers <= most_registers; registers++, asked[2]++)
            exact[2] +=
                check_kind(model, chip, (Kind){sizes[i], 20 * (uint64_t)registers, registers});
    }
    return (Exact){exact[0] / (double)asked[0], exact[1] / (double)asked[1],
                   exact[2] / (double)asked[2]};
}

static void check_chip(Simulation chip, Effort effort)
{
    chip.kernels = SIMULATED_GROUP_KERNELS;
    ProbeResult *result = simulated_probe("residency", chip, effort);
    OccupancyModel model = occupancy_model(result, chip.units);
    assert_non_null(model.result);

    Exact exact = check_model(&model, &chip);
    bool has_known_rules = chip.vendor == SIMULATED_NVIDIA || chip.vendor == SIMULATED_AMD;
    assert_true(exact.sizes >= (has_known_rules ? 1 : 0.9));
    assert_true(exact.local_memory >= (chip.local_memory_bytes ? 1 : 0.25));
    if (chip.reports_registers && (effort != EFFORT_QUICK || chip.vendor == SIMULATED_NVIDIA))
        assert_true(exact.registers >= (chip.vendor == SIMULATED_NVIDIA ? 1 : 0.85));

    bool local = is_settled_at(result, "local_memory_per_unit", chip.local_memory_bytes, 0);
    bool registers = is_settled_at(result, "registers_per_unit", chip.registers, 0);
    assert_true(local || !has_known_rules);
    assert_true(registers || chip.vendor != SIMULATED_NVIDIA || effort == EFFORT_QUICK);

    /* Version 0.2 measured no deciding points. */
    result->series[result->series_count - 1]->row_count = 0;
    model = occupancy_model(result, chip.units);
    check_model(&model, &chip);
    probe_result_free(result);
}

TEST(on_every_chip_the_model_is_exact_or_errs_low)
{
    for (SimulatedChip name = 0; name < CHIP_COUNT; name++) {
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            Simulation chip = simulation_of_chip(name, seed);
            Effort effort = seed % 2 ? EFFORT_QUICK : EFFORT_DEFAULT;
            bool other_way = seed / 2 % 2;

            /* AMD's rules for registers are tried as if its driver reported them. */
            chip.reports_registers |= other_way && chip.vendor == SIMULATED_AMD;
            check_chip(other_way && chip.vendor == SIMULATED_NVIDIA
                           ? simulation_through_opencl(chip)
                           : chip,
                       effort);
        }
    }
}

TEST(a_register_file_in_two_parts_is_told_from_one_in_four)
{
    Simulation chip = simulation_of_chip(CHIP_T4, 1);
    chip.schedulers = 2;
    check_chip(chip, EFFORT_QUICK);
}

TEST(an_unknown_rule_is_not_taken_for_a_known_one)
{
    static const uint32_t RULES[][2] = {{0, 128}, {512, 256}, {8, 256}, {1024, 256}, {2048, 128}};
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        Simulation chip = simulation_of_chip(CHIP_ADA, i);
        chip.kernels = SIMULATED_GROUP_KERNELS;
        chip.local_reserve = RULES[i][0];
        chip.local_granule = RULES[i][1];
        chip.max_local_bytes = 96 * 1024;

        ProbeResult *result = simulated_probe("residency", chip, EFFORT_QUICK);
        OccupancyModel model = occupancy_model(result, chip.units);
        check_model(&model, &chip);
        probe_result_free(result);
    }
}

TEST(each_limit_gets_its_own_name)
{
    Simulation chip = simulation_of_chip(CHIP_GCN, 1);
    chip.kernels = SIMULATED_GROUP_KERNELS;
    ProbeResult *result = simulated_probe("residency", chip, EFFORT_DEFAULT);
    assert_contains(
        finding_words(result, "limits"),
        "group slots, then barriers from 96 items per group, item slots from 129 items");
    probe_result_free(result);

    /* Here 16 barriers and 32 slots for subgroups run out together. */
    chip.resident_groups = chip.resident_subgroups = 32;
    result = simulated_probe("residency", chip, EFFORT_DEFAULT);
    assert_contains(finding_words(result, "limits"), "then item slots from 96 items");
    probe_result_free(result);
}

/* Worked out from LLVM's getMaxWorkGroupsPerCU(), getVGPRAllocGranule() and getTotalNumVGPRs(), and
 * its blocks of 512 bytes of local memory. */
TEST(the_simulated_amd_chips_follow_llvms_rules)
{
    static const struct {
        SimulatedChip chip;
        Kind kind;
        uint32_t groups;
    } CASES[] = {
        {CHIP_GCN, {64, 0, 24}, 40},    {CHIP_GCN, {128, 0, 24}, 16},
        {CHIP_GCN, {64, 0, 25}, 36},    {CHIP_GCN, {64, 1537, 0}, 32},
        {CHIP_CDNA, {64, 2049, 0}, 25}, {CHIP_CDNA, {256, 0, 65}, 7},
        {CHIP_CDNA3, {192, 0, 0}, 10},  {CHIP_RDNA2, {32, 0, 65}, 48},
        {CHIP_RDNA, {32, 0, 97}, 48},   {CHIP_RDNA, {32, 2049, 0}, 51},
        {CHIP_RDNA, {33, 0, 0}, 32},
    };

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Simulation chip = simulation_of_chip(CASES[i].chip, 0);
        assert_int_equal(true_groups(&chip, CASES[i].kind), CASES[i].groups);
    }
}

#ifdef HAS_CUDA_OCCUPANCY

/* As the CUDA programming guide's table of compute capabilities gives them. */
static const struct {
    SimulatedChip chip;
    int major;
    int minor;
    int threads;
    size_t shared_kib;
    size_t reserved_kib;
} CARDS[] = {{CHIP_T4, 7, 5, 1024, 64, 0},
             {CHIP_A100, 8, 0, 2048, 164, 1},
             {CHIP_ADA, 8, 9, 1536, 100, 1},
             {CHIP_BLACKWELL, 12, 0, 1536, 100, 1}};

static int cuda_groups(size_t card, Kind kind)
{
    const size_t kib = 1024;

    cudaOccDeviceProp device = {
        .computeMajor = CARDS[card].major,
        .computeMinor = CARDS[card].minor,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiprocessor = CARDS[card].threads,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .warpSize = 32,
        .sharedMemPerBlock = 48 * kib,
        .sharedMemPerMultiprocessor = CARDS[card].shared_kib * kib,
        .numSms = 1,
        .sharedMemPerBlockOptin = (CARDS[card].shared_kib - CARDS[card].reserved_kib) * kib,
        .reservedSharedMemPerBlock = CARDS[card].reserved_kib * kib,
    };
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = (int)kind.registers,
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin,
                                    .numBlockBarriers = 1};
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};

    cudaOccResult result;
    assert_int_equal(cudaOccMaxActiveBlocksPerMultiprocessor(
                         &result, &device, &kernel, &state, (int)kind.group_size, kind.local_bytes),
                     CUDA_OCC_SUCCESS);
    return result.activeBlocksPerMultiprocessor;
}

#endif

TEST(the_models_of_nvidias_chips_equal_cuda_occupancy_h)
{
#ifdef HAS_CUDA_OCCUPANCY
    Random random = {1};
    for (size_t card = 0; card < COUNT_OF(CARDS); card++) {
        Simulation chip = simulation_of_chip(CARDS[card].chip, card);
        chip.kernels = SIMULATED_GROUP_KERNELS;
        ProbeResult *result = simulated_probe("residency", chip, EFFORT_DEFAULT);
        OccupancyModel model = occupancy_model(result, chip.units);

        /* Small amounts are drawn more often, so that each resource is often the limit. */
        for (int i = 0; i < 50000; i++) {
            Kind kind = {random_between(&random, 1, 1024 >> i % 5),
                         random_between(&random, 0, chip.max_local_bytes >> i % 7),
                         (uint32_t)random_between(&random, 1, 255 >> i % 3)};
            assert_true(check_kind(&model, &chip, kind));
            assert_int_equal(true_groups(&chip, kind), cuda_groups(card, kind));
        }
        probe_result_free(result);
    }
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_every_chip_the_model_is_exact_or_errs_low),
        cmocka_unit_test(a_register_file_in_two_parts_is_told_from_one_in_four),
        cmocka_unit_test(an_unknown_rule_is_not_taken_for_a_known_one),
        cmocka_unit_test(each_limit_gets_its_own_name),
        cmocka_unit_test(the_simulated_amd_chips_follow_llvms_rules),
        cmocka_unit_test(the_models_of_nvidias_chips_equal_cuda_occupancy_h),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
