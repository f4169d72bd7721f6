/* What the user asked of a sweep. The main process reads and checks it before any worker starts. */
#pragma once

#include "sweep/argument.h"
#include "sweep/source.h"
#include "sweep/space.h"

typedef struct SweepJob {
    KernelSource source;
    const char *kernel;
    const char *build_options; /* never NULL, like the next */
    const char *nvcc;
    ArgumentList arguments;
    ArgumentList constants;
    ShapeList globals; /* all with as many dimensions */
    Space space;
    bool pad;
    bool skip_driver;
    bool cold;
    uint64_t seed;

    Shape reference_local;        /* with no dimensions if none is trusted */
    const char *reference_kernel; /* may be NULL */
    double tolerance;             /* NaN: that of each type */

    const char *bytes; /* expressions for the whole launch; either may be NULL */
    const char *flops;
} SweepJob;

/* Sorts the sizes, smallest first and each once, and checks them against the rest. */
bool sweep_job_check(SweepJob *job, Error *error);

/* Of the grid, and so of every local shape. */
uint32_t sweep_job_dims(const SweepJob *job);

/* A launch's bytes or flops; NaN if `expression` is NULL. */
bool sweep_job_amount(const char *expression, const Variables *variables, double *amount,
                      Error *error);

/* Sets the parameters that say what was swept. */
void sweep_job_describe(const SweepJob *job, cJSON *parameters);

void sweep_job_free(SweepJob *job);
