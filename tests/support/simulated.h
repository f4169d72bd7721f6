/* A device of chosen structure that runs kernels in virtual time. It deals groups to units and
 * subgroups to schedulers one by one, and shares no formula with the analysis.
 *
 * It knows the shared work kernels. A probe's test plays the probe's own: see SimulatedKernel. */
#pragma once

#include "core/random.h"
#include "harness/timing/probe_run.h"

typedef enum {
    EVENTS_TRUE,
    EVENTS_ZERO,
    EVENTS_SCALED,
    EVENTS_BACKWARDS
} EventTimes;

typedef enum {
    UNIT_IDS_NONE,
    UNIT_IDS_DENSE,
    UNIT_IDS_WITH_GAPS,
    UNIT_IDS_CONSTANT, /* a register that this chip does not set */
    UNIT_IDS_OF_HALVES /* each unit has two */
} UnitIds;

typedef enum {
    SIMULATED_NVIDIA,
    SIMULATED_AMD,
    SIMULATED_INTEL,
    SIMULATED_ARM
} SimulatedVendor;

/* The way to the host. Each direction has a copy engine. */
typedef struct {
    double gbps; /* each way, for pinned memory */
    double pageable_gbps;
    double latency_us;
    uint32_t cold_passes; /* so many pageable transfers of each size miss the CPU's cache */
    bool half_duplex;     /* one engine serves both directions */
    bool copies_wait;     /* no transfer starts while a kernel runs */
    bool loses_last_page; /* a fault: large pinned uploads end early */
} SimulatedLink;

typedef struct Simulation Simulation;

/* One launch, as the function that plays its kernel sees it. */
typedef struct {
    const Simulation *simulation;
    const Launch *launch;
    const char *kernel;
    const char *options; /* of the program's build; never NULL */
    Random *random;
    double clock_mhz; /* at this moment */
    double start_us;
} SimulatedLaunch;

typedef struct {
    const char *name; /* if it ends in "_", it stands for every name that starts with it */

    /* Writes what the kernel would, and returns the cycles that it takes. The device adds the
     * launch overhead and the noise. */
    double (*run)(const SimulatedLaunch *launch);
} SimulatedKernel;

struct Simulation {
    const char *name;
    SimulatedVendor vendor;
    uint32_t units;
    uint32_t reported_units;

    /* Of each unit. */
    uint32_t schedulers; /* each runs one subgroup's instruction at a time */
    uint32_t subgroup_size;
    uint32_t lanes;
    bool dual_issue;     /* half of the lanes take only FMAs of the form x = y * k + x */
    uint32_t fp64_lanes; /* 0 where the compiler lacks the type, like the next two */
    uint32_t fp16_lanes;
    uint32_t int32_lanes;
    uint32_t resident_groups;
    uint32_t resident_subgroups; /* 0 for no limit, like the next three */
    uint32_t barriers;           /* a group of several subgroups takes one */
    uint32_t local_memory_bytes;
    uint32_t registers; /* 32-bit words, shared equally among the schedulers */

    /* Of each group. */
    uint32_t max_group_size;
    uint32_t max_local_bytes;
    uint32_t local_reserve; /* bytes that the chip and the driver add to what a group asks for */
    uint32_t local_granule; /* the sum is rounded up to a multiple of this; 0 for no rounding */
    bool local_doubles;     /* the sum is rounded up to a power of two as well */

    uint32_t register_granule; /* an item's registers are rounded up to a multiple of this */
    bool reports_registers;

    /* ROCm reports this as the device's largest group, and launches larger ones only of kernels
     * that ask for them. It is 0 for a driver that reports `max_group_size`. */
    uint32_t reported_group_size;

    /* Groups go to the engines in turn, and each engine deals to its own units in turn; those with
     * no room are passed over. If the engines differ in size, the smaller come first. */
    uint32_t engines;      /* 0 for one */
    bool waits_for_engine; /* a full engine is not passed over, and holds up all later groups */
    uint32_t batch_groups; /* that go to one unit together; 0 for one, or as the next says */
    uint32_t batch_items;  /* a batch is as many groups as hold this many items */

    double clock_mhz;
    double idle_clock_mhz; /* where the clock starts; 0 if it starts at its highest */
    double governor_ms;    /* the clock changes by a step after each such period */
    double throttled_mhz;  /* how far the clock falls under lasting load; 0 if it never does */
    double timer_us;       /* the tick of event times and of a kernel's clock; 0 for exact times */

    bool cycle_counter;
    uint32_t cycle_counter_bits; /* 0 for a counter that never wraps */
    UnitIds unit_ids;
    bool integrated;
    bool clusters;
    SimulatedLink link;
    EventTimes events;
    uint64_t memory_bytes; /* as reported; 0 for no report */
    uint64_t free_bytes;   /* a larger buffer is refused; 0 for no limit */
    bool hollow_buffers; /* those of a MiB or more have no contents, and so cost the host nothing */

    uint64_t seed;
    double noise;         /* each launch takes up to this share longer */
    double outlier_share; /* of launches, which take up to three times as long */
    double drift_per_s;   /* the share by which the device slows down each second */
    double cold_ms;       /* it runs at half speed for this long at first */
    double wait_us;       /* before each launch starts: a slow driver, or another process */
    double slow_start_ms; /* for this long at first, each launch costs 20 us more */
    bool only_noise;      /* times do not depend on the work */

    /* A test's own kernels, ending in one with no name, and anything that they need. They come
     * before the built-in ones. All three may be NULL. */
    const SimulatedKernel *kernels;
    void *context;
    bool (*builds)(const Simulation *simulation, const char *program, const char *options);
};

/* ---- Devices (simulated_chips.c) ---- */

/* A quiet device with 128 lanes in four schedulers, at 1,000 MHz, that deals round robin. */
Simulation simulation_of(uint32_t units);

typedef enum {
    CHIP_GCN,
    CHIP_CDNA,
    CHIP_RDNA,
    CHIP_XE,
    CHIP_MALI,
    CHIP_CDNA3,
    CHIP_RDNA2,
    CHIP_T4,
    CHIP_A100,
    CHIP_ADA,
    CHIP_BLACKWELL,
    CHIP_COUNT
} SimulatedChip;

/* With noise, outliers and a clock that has to ramp up. NVIDIA's chips are as CUDA shows them. */
Simulation simulation_of_chip(SimulatedChip chip, uint64_t seed);

/* One of NVIDIA's chips as its OpenCL driver shows it. */
Simulation simulation_through_opencl(Simulation chip);

/* How many runs with different noise a test makes on each chip. */
enum {
    SEEDS = 20
};

/* ---- For the functions that play kernels (simulated_schedule.c) ---- */

/* What an item needs beside the values that it holds. */
enum {
    FEW_REGISTERS = 15
};

/* The registers of each item of the named kernel. Only the residency probe's hold many values. */
uint32_t simulated_registers(const char *kernel);

/* The memory of the buffer that is argument `index`. */
void *simulated_buffer(const SimulatedLaunch *launch, size_t index);

/* How many groups of the launch one unit holds at once, with `registers` for each item. */
uint32_t simulated_resident_groups(const SimulatedLaunch *launch, uint32_t registers);

/* What a kernel reads from the device's clock, in nanoseconds, `cycles` after the launch began. */
uint64_t simulated_clock_ns(const SimulatedLaunch *launch, double cycles);

/* What a kernel reads as the id of the unit. */
uint32_t simulated_unit_id(const SimulatedLaunch *launch, uint32_t unit);

/* In cycles. The groups that a unit holds run together, and take the longest of these three. */
typedef struct {
    double latency;      /* of a group that runs alone; a kernel that only waits has no more */
    double instructions; /* of each item, which occupy its subgroup's scheduler */
    double shared;       /* for each subgroup, of a part that a unit has only one of */
    uint32_t registers;  /* of each item */
} SimulatedCost;

typedef struct {
    uint32_t unit;
    double start; /* in cycles */
    double end;
} SimulatedGroup;

/* Deals the launch's groups, and returns the cycles until the last has ended. `groups` may be NULL,
 * or has room for all of them, by id; they start in that order. */
double simulated_schedule(const SimulatedLaunch *launch, SimulatedCost cost,
                          SimulatedGroup *groups);

/* simulated_work.c: adds to the tally of a kernel of harness/timing/loop.h, and returns the cycles
 * of all its rounds, after those of a fixed set-up. */
double simulated_loop(const SimulatedLaunch *launch, SimulatedCost round);

/* The lanes that a unit has for the type of a kernel whose name starts with "mad_". */
uint32_t simulated_type_lanes(const Simulation *chip, const char *kernel);

/* ---- Running probes (simulated.c) ---- */

/* The kernels that every simulated device knows (simulated_work.c). */
extern const SimulatedKernel SIMULATED_WORK[];

/* Owns a lab on the simulated device. It must not be moved while it is open. */
typedef struct {
    Simulation simulation;
    DeviceInfo info;
    ProbeOptions options;
    Lab *lab;
} SimulatedLab;

/* Fails the test if the lab does not open. */
void simulated_lab_open(SimulatedLab *simulated, Simulation simulation, Effort effort);

/* Runs one probe in a lab of its own. */
ProbeResult *simulated_probe(const char *name, Simulation simulation, Effort effort);

/* The same at the default effort, in a lab that has the units counted already. */
ProbeResult *simulated_probe_with_units(const char *name, Simulation simulation);
