/* Runs the residency kernels and checks their work. */
#pragma once

#include "harness/timing/lab.h"
#include "probes/residency/resident_count.h"

/* What a group asks of its unit. */
typedef struct {
    uint64_t group_size;
    uint64_t local_bytes; /* 0 stands for the one word that the kernel needs */
    uint32_t live_values; /* held by each item: 1, 32, 64, 120 or 128 */
} Demand;

typedef struct {
    Lab *lab;
    Program *program;
    Buffer *counts;
    Buffer *values;
    uint32_t iterations;    /* of the wait loop, in the shortest wait */
    uint64_t largest_group; /* that the device really launches */
    bool has_occupancy_api;
} Counter;

typedef struct {
    ResidentCount count;
    double registers;         /* as the driver reports them; NaN if it does not */
    double reported_per_unit; /* groups, by the occupancy API; NaN if there is none */
} Residents;

/* All that it makes belongs to the device. */
bool counter_open(Counter *counter, Lab *lab, Error *error);

/* A demand that the driver refuses is `unsupported`. `expected` is as for resident_count_find(). */
bool counter_residents(const Counter *counter, Demand demand, uint64_t expected,
                       Residents *residents, Error *error);

/* How many items of one group wait for its slow last item, that item included. */
bool counter_lockstep_items(const Counter *counter, uint64_t group_size, uint64_t *items,
                            Error *error);
