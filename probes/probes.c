#include "probes/probes.h"

#include <stddef.h>

#define EACH_PROBE(PROBE)    \
    PROBE(split_probe)       \
    PROBE(saturation_probe)  \
    PROBE(dispatch_probe)    \
    PROBE(residency_probe)   \
    PROBE(placement_probe)   \
    PROBE(memory_probe)      \
    PROBE(group_probe)       \
    PROBE(transfer_probe)    \
    PROBE(topology_probe)    \
    PROBE(concurrency_probe) \
    PROBE(chain_probe)       \
    PROBE(barrier_probe)     \
    PROBE(multi_probe)       \
    /* end of the list */

#define DECLARE(probe) extern const Probe probe;
#define ADDRESS(probe) &(probe),

EACH_PROBE(DECLARE)
const Probe *const PROBES[] = {EACH_PROBE(ADDRESS) NULL};
