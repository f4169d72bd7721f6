/* Compiles a user's CUDA source with the user's nvcc. */
#pragma once

#include "tune/sweep/job/job.h"

/* Where --kernel and --reference-kernel name a template's instance, the PTX has variables of these
 * two names that point to them. */
extern const char *const NVCC_INSTANCE_POINTERS[];

/* A fatbin for `architecture` (90 for sm_90), or PTX if that is 0 or the options name another. It
 * has a NUL after it; free() it. After a failed compilation, *log holds what nvcc said, to free().
 */
char *nvcc_compile(const SweepJob *job, const char *macros, uint64_t architecture, size_t *bytes,
                   char **log, Error *error);

/* The PTX within either. */
const char *nvcc_ptx_of(const char *image, size_t bytes);
