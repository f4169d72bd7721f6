/* Whether a kernel's source has a loop that steps by a size of the launch.
 *
 * That a smaller grid gives the recorded output is not enough to advise it: the kept launch may
 * just have had little to do, as the first step of a graph search has. So the code must show it
 * too. */
#pragma once

#include "tune/sweep/job/job.h"

typedef struct {
    Striding by_group; /* by the size of its work-group */
    Striding by_grid;
} KernelStrides;

/* `source` is NULL if the recording has none. */
KernelStrides source_strides(const char *source, const char *kernel);
