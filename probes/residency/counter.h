/* Runs the residency kernels and checks their work. */
#pragma once

#include "harness/timing/lab.h"
#include "probes/residency/census.h"

/* What a group asks of its unit. */
typedef struct {
    uint64_t group_size;
    uint64_t local_bytes; /* 0 stands for the one word that the kernel needs */
    uint32_t live_values; /* held by each item: 1, 32, 64 or 128 */
} Demand;

typedef struct {
    Lab *lab;
    Program *program;
    Buffer *tally;
    Buffer *values;
    uint32_t turns;         /* of the shortest wait */
    uint64_t largest_group; /* that the device really launches */
} Counter;

typedef struct {
    Census census;
    double registers;       /* the driver's word, like the next; NaN where it has none */
    double reported_groups; /* its groups per unit, times its units */
} Residents;

/* All that it makes belongs to the device. */
bool counter_open(Counter *counter, Lab *lab, Error *error);

/* A demand that the driver refuses is `unsupported`. `expected` is as for census_take(). */
bool counter_residents(const Counter *counter, Demand demand, uint64_t expected,
                       Residents *residents, Error *error);

/* How many items of one group a slow last item holds up, itself included. */
bool counter_held_up(const Counter *counter, uint64_t group_size, uint64_t *items, Error *error);
