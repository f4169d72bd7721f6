/* A device of chosen topology that runs the work kernels in virtual time. It deals groups to units
 * and subgroups to schedulers one by one, and shares no formula with the analysis. */
#pragma once

#include "harness/timing/probe_run.h"

typedef enum {
    EVENTS_TRUE,
    EVENTS_ZERO,
    EVENTS_SCALED,
    EVENTS_BACKWARDS
} EventTimes;

typedef struct {
    uint32_t units;
    uint32_t reported_units;
    uint32_t schedulers; /* in each unit, each running one subgroup's instruction at a time */
    uint32_t subgroup_size;
    uint32_t lanes; /* in each unit */
    uint32_t resident_groups;
    uint32_t max_group_size;
    double clock_mhz;
    bool cycle_counter;
    EventTimes events;

    uint64_t seed;
    double noise;         /* each launch takes up to this share longer */
    double outlier_share; /* of launches, which take up to three times as long */
    double drift_per_s;   /* the share by which the device slows down each second */
    double cold_ms;       /* it runs at half speed for this long at first */
    double wait_us;       /* before each launch starts, as behind another process */
    double slow_start_ms; /* for this long at first, each launch costs 20 us more */
    bool only_noise;      /* times do not depend on the work */
} Simulation;

/* A quiet device with 128 lanes in four schedulers, at 1,000 MHz. */
Simulation simulation_of(uint32_t units);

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
