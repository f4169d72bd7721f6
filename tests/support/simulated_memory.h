/* The kernels of the memory probe on the simulated device, whose `context` must be a Memory. */
#pragma once

#include "probes/memory/memory.h"
#include "tests/support/simulated.h"

typedef struct {
    double bytes;
    double latency_ns;
} Level;

typedef struct {
    double gbps[MEMORY_OPERATION_COUNT];
    double unit_gbps; /* the most that one unit draws */
    double latency_ns;
    Level caches[3];     /* the smallest first; the rest are empty */
    double sector_bytes; /* that the memory delivers for any load; 0 for 32 */
    bool keeps_share;    /* a cache holds its share of a larger chain, where LRU holds none of it */
    double tlb_bytes;    /* past this footprint, loads take half as long again; 0 for never */
    bool flushes;        /* the driver empties the caches between launches */
    bool writes_back; /* the last cache takes writes at twice the memory's rate, and is clean by the
                         next launch */

    /* Faults. */
    bool drops_writes;
    bool skips_loads;

    bool lapped; /* the chain was touched since the last stream */
    double largest_buffer;
} Memory;

/* For Simulation.kernels. */
extern const SimulatedKernel SIMULATED_MEMORY_KERNELS[];
