/* The sizes of a unit are from ROCm's table of GPUs and LLVM's AMDGPU target, Intel's optimisation
 * guide and compute-runtime, Mesa's records of AMD's chips and of a Mali-G610, and NVIDIA's data
 * sheets and cuda_occupancy.h. No chip was measured: the timings, the throttled clocks, the order
 * of dispatch and Mali's limit on groups are assumptions. */
#include "tests/support/simulated.h"

enum {
    KIB = 1024
};

/* What all of NVIDIA's chips below have in common. Their timer ticks once in 1,024 ns. */
#define NVIDIA_SM                                                                               \
    SIMULATED_NVIDIA, .schedulers = 4, .subgroup_size = 32, .registers = 64 * KIB,              \
                      .register_granule = 8, .reports_registers = true, .max_group_size = 1024, \
                      .idle_clock_mhz = 300, .governor_ms = 10, .timer_us = 1.024,              \
                      .cycle_counter = true, .unit_ids = UNIT_IDS_DENSE, .wait_us = 8

static const Simulation CHIPS[CHIP_COUNT] = {
    /* Vega 56. Four 16-lane SIMDs take four cycles over a wavefront, and the runtime caps groups.
     */
    [CHIP_GCN] = {"GCN",
                  SIMULATED_AMD,
                  .units = 56,
                  .reported_units = 56,
                  .schedulers = 4,
                  .subgroup_size = 64,
                  .lanes = 64,
                  .resident_groups = 40,
                  .resident_subgroups = 40,
                  .barriers = 16,
                  .local_memory_bytes = 64 * KIB,
                  .registers = 64 * KIB,
                  .max_group_size = 256,
                  .max_local_bytes = 64 * KIB,
                  .local_granule = 512,
                  .register_granule = 4,
                  .engines = 4,
                  .clock_mhz = 1471,
                  .idle_clock_mhz = 852,
                  .governor_ms = 10,
                  .cycle_counter = true,
                  .unit_ids = UNIT_IDS_WITH_GAPS,
                  .wait_us = 15},

    /* One die of an MI250X, whose eight shader engines have 13 or 14 units. */
    [CHIP_CDNA] = {"CDNA",
                   SIMULATED_AMD,
                   .units = 110,
                   .reported_units = 110,
                   .schedulers = 4,
                   .subgroup_size = 64,
                   .lanes = 64,
                   .resident_groups = 32,
                   .resident_subgroups = 32,
                   .barriers = 16,
                   .local_memory_bytes = 64 * KIB,
                   .registers = 128 * KIB,
                   .max_group_size = 1024,
                   .max_local_bytes = 64 * KIB,
                   .local_granule = 512,
                   .register_granule = 8,
                   .reported_group_size = 256,
                   .engines = 8,
                   .clock_mhz = 1700,
                   .idle_clock_mhz = 800,
                   .governor_ms = 10,
                   .cycle_counter = true,
                   .unit_ids = UNIT_IDS_WITH_GAPS,
                   .wait_us = 15},

    /* RX 7900 XTX. A unit is a work-group processor: two of the 96 CUs, with four SIMD32s. */
    [CHIP_RDNA] = {"RDNA",
                   SIMULATED_AMD,
                   .units = 48,
                   .reported_units = 48,
                   .schedulers = 4,
                   .subgroup_size = 32,
                   .lanes = 256,
                   .dual_issue = true,
                   .resident_groups = 64,
                   .resident_subgroups = 64,
                   .barriers = 32,
                   .local_memory_bytes = 128 * KIB,
                   .registers = 192 * KIB,
                   .max_group_size = 256,
                   .max_local_bytes = 64 * KIB,
                   .local_granule = 512,
                   .register_granule = 24,
                   .engines = 6,
                   .clock_mhz = 2500,
                   .idle_clock_mhz = 500,
                   .governor_ms = 10,
                   .unit_ids = UNIT_IDS_WITH_GAPS,
                   .wait_us = 15},

    /* Iris Xe. A unit is a dual subslice of 16 execution units, each with 8 lanes and 7 threads. */
    [CHIP_XE] = {"Xe",
                 SIMULATED_INTEL,
                 .units = 6,
                 .reported_units = 96,
                 .schedulers = 16,
                 .subgroup_size = 32,
                 .lanes = 128,
                 .resident_groups = 32,
                 .resident_subgroups = 112,
                 .local_memory_bytes = 128 * KIB,
                 .max_group_size = 512,
                 .max_local_bytes = 64 * KIB,
                 .local_granule = KIB,
                 .local_doubles = true,
                 .batch_groups = 2,
                 .clock_mhz = 1300,
                 .idle_clock_mhz = 300,
                 .governor_ms = 15,
                 .cycle_counter = true,
                 .unit_ids = UNIT_IDS_CONSTANT,
                 .integrated = true,
                 .wait_us = 40},

    /* Mali-G710 MP10. A core takes a task of as many groups as fill its threads. */
    [CHIP_MALI] = {"Mali", SIMULATED_ARM, .units = 10, .reported_units = 10, .schedulers = 4,
                   .subgroup_size = 16, .lanes = 64, .resident_groups = 128,
                   .resident_subgroups = 128, .registers = 64 * KIB, .max_group_size = 1024,
                   .max_local_bytes = 32 * KIB, .batch_items = 2048, .clock_mhz = 850,
                   .idle_clock_mhz = 200, .governor_ms = 50, .unit_ids = UNIT_IDS_WITH_GAPS,
                   .integrated = true, .wait_us = 400},

    /* MI300X. Each of its eight dies has four shader engines of 9 or 10 units. */
    [CHIP_CDNA3] = {"CDNA 3",
                    SIMULATED_AMD,
                    .units = 304,
                    .reported_units = 304,
                    .schedulers = 4,
                    .subgroup_size = 64,
                    .lanes = 64,
                    .resident_groups = 32,
                    .resident_subgroups = 32,
                    .barriers = 16,
                    .local_memory_bytes = 64 * KIB,
                    .registers = 128 * KIB,
                    .max_group_size = 1024,
                    .max_local_bytes = 64 * KIB,
                    .local_granule = 512,
                    .register_granule = 8,
                    .reported_group_size = 256,
                    .engines = 32,
                    .clock_mhz = 2100,
                    .idle_clock_mhz = 800,
                    .governor_ms = 10,
                    .cycle_counter = true,
                    .unit_ids = UNIT_IDS_WITH_GAPS,
                    .wait_us = 15},

    /* RX 6900 XT. Its granule of local memory is Mesa's figure, which is twice LLVM's. */
    [CHIP_RDNA2] = {"RDNA 2",
                    SIMULATED_AMD,
                    .units = 40,
                    .reported_units = 40,
                    .schedulers = 4,
                    .subgroup_size = 32,
                    .lanes = 128,
                    .resident_groups = 64,
                    .resident_subgroups = 64,
                    .barriers = 32,
                    .local_memory_bytes = 128 * KIB,
                    .registers = 128 * KIB,
                    .max_group_size = 1024,
                    .max_local_bytes = 64 * KIB,
                    .local_granule = KIB,
                    .register_granule = 16,
                    .reported_group_size = 256,
                    .engines = 4,
                    .clock_mhz = 2250,
                    .idle_clock_mhz = 500,
                    .governor_ms = 10,
                    .cycle_counter = true,
                    .unit_ids = UNIT_IDS_WITH_GAPS,
                    .wait_us = 15},

    /* Compute capability 7.5. At 70 W, it loses much of its clock under load. */
    [CHIP_T4] = {"T4", NVIDIA_SM, .units = 40, .reported_units = 40, .lanes = 64,
                 .resident_groups = 16, .resident_subgroups = 32, .local_memory_bytes = 64 * KIB,
                 .max_local_bytes = 64 * KIB, .local_granule = 256, .clock_mhz = 1590,
                 .throttled_mhz = 1005},

    /* Compute capability 8.0. */
    [CHIP_A100] = {"A100", NVIDIA_SM, .units = 108, .reported_units = 108, .lanes = 64,
                   .resident_groups = 32, .resident_subgroups = 64, .local_memory_bytes = 164 * KIB,
                   .max_local_bytes = 163 * KIB, .local_reserve = KIB, .local_granule = 128,
                   .clock_mhz = 1410, .throttled_mhz = 1275},

    /* RTX 4090, of compute capability 8.9. */
    [CHIP_ADA] = {"Ada", NVIDIA_SM, .units = 128, .reported_units = 128, .lanes = 128,
                  .resident_groups = 24, .resident_subgroups = 48, .local_memory_bytes = 100 * KIB,
                  .max_local_bytes = 99 * KIB, .local_reserve = KIB, .local_granule = 128,
                  .clock_mhz = 2520, .throttled_mhz = 2235},

    /* RTX 5090, of compute capability 12.0. */
    [CHIP_BLACKWELL] = {"Blackwell", NVIDIA_SM, .units = 170, .reported_units = 170, .lanes = 128,
                        .resident_groups = 24, .resident_subgroups = 48,
                        .local_memory_bytes = 100 * KIB, .max_local_bytes = 99 * KIB,
                        .local_reserve = KIB, .local_granule = 128, .clock_mhz = 2407,
                        .throttled_mhz = 2017},
};

Simulation simulation_of_chip(SimulatedChip chip, uint64_t seed)
{
    Simulation simulation = CHIPS[chip];
    simulation.seed = seed;
    simulation.noise = 0.04;
    simulation.outlier_share = 0.05;
    return simulation;
}

/* The driver keeps a word of local memory in a kernel that takes some as an argument. It reports no
 * registers once the kernel is in its cache. */
Simulation simulation_through_opencl(Simulation chip)
{
    chip.max_local_bytes = 48 * KIB;
    chip.local_reserve += sizeof(uint32_t);
    chip.reports_registers = false;
    return chip;
}

Simulation simulation_of(uint32_t units)
{
    return (Simulation){
        .name = "plain",
        .vendor = SIMULATED_NVIDIA,
        .units = units,
        .reported_units = units,
        .schedulers = 4,
        .subgroup_size = 32,
        .lanes = 128,
        .resident_groups = 16,
        .max_group_size = 1024,
        .max_local_bytes = 48 * KIB,
        .clock_mhz = 1000,
        .cycle_counter = true,
        .unit_ids = UNIT_IDS_DENSE,
        .seed = units,
        .noise = 0.002,
    };
}
