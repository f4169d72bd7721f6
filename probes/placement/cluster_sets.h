/* The sets of units that clusters stay within, for other probes. */
#pragma once

#include "harness/timing/lab.h"
#include "probes/placement/unit_sets.h"

/* Fills `sets`, which must start zeroed, with each unit that clusters of this many groups run on.
 * Size 2 gives NVIDIA's pairs (TPCs), and size 3 the processing clusters (GPCs). It is
 * `unsupported` without clusters, or if the sets do not settle. */
bool placement_cluster_sets(Lab *lab, uint32_t cluster_size, UnitSets *sets, Error *error);
