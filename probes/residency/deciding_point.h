/* Chooses what else to measure, so that the occupancy model is exact wherever it can be. */
#pragma once

#include "probes/residency/counter.h"
#include "probes/residency/occupancy.h"

/* Sets `demand` to a point that decides between the rules that fit, or tests the one that is left.
 * Returns false if the model's series already hold every such point. */
bool deciding_point_next(const OccupancyModel *model, uint64_t group_size, Demand *demand);
