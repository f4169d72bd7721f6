/* The dispatch probe's result, for models that are built on it. */
#pragma once

#include "core/probe_result.h"

/* The work-groups of this size and local memory that the whole device starts in a microsecond,
 * interpolated between what was measured. NaN if `dispatch` is NULL or did not settle the rate, or
 * if the size lies past those measured. */
double dispatch_groups_per_us(const ProbeResult *dispatch, uint64_t group_size,
                              uint64_t local_bytes);
