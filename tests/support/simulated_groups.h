/* The kernels of the residency, placement and barrier probes, on the simulated device. Groups take
 * time to start, and now and then another process holds a unit. */
#pragma once

#include "tests/support/simulated.h"

/* For Simulation.kernels. */
extern const SimulatedKernel SIMULATED_GROUP_KERNELS[];

/* For Simulation.context on an Intel device, in place of its `unit_ids`: which of the three ids
 * name a unit. */
typedef enum {
    INTEL_GEN9, /* the slice and subslice; the dual subslice is never set */
    INTEL_GEN11,
    INTEL_XE /* the slice and dual subslice; a group's items run on both of its subslices */
} IntelGeneration;
