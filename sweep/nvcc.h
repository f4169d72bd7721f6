/* Compiles a user's CUDA source with the user's nvcc. */
#pragma once

#include "sweep/job.h"

/* PTX for `architecture` (90 for sm_90), unless the options name another; to free(). After a failed
 * compilation, *log holds what nvcc said, to free(). */
char *nvcc_compile(const SweepJob *job, uint64_t architecture, char **log, Error *error);
