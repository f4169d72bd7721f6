/* What the user asked of a sweep. The main process reads and checks it before any worker starts. */
#pragma once

#include "sweep/argument.h"
#include "sweep/source.h"
#include "sweep/space.h"

/* One --compare. */
typedef struct {
    char *argument; /* its number from 1, or its parameter's name */
    CompareBy by;
} Comparison;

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

    Shape cluster; /* from --cluster; with no dimensions if it was not given */
    bool cooperative;

    Shape reference_local; /* of the user's present launch; with no dimensions if not given */
    const char *reference_kernel; /* may be NULL */
    Comparison *comparisons;
    size_t comparison_count;
    double tolerance; /* NaN: that of each type */

    const char *bytes; /* expressions for the whole launch; either may be NULL */
    const char *flops;
} SweepJob;

/* Each takes one value of the option of its name. The macros must have been added. */
bool sweep_job_add_reference(SweepJob *job, const char *text, Error *error);
bool sweep_job_add_comparison(SweepJob *job, const char *text, Error *error);

/* Whether --reference names a launch, to be timed beside the others. */
bool sweep_job_has_reference_launch(const SweepJob *job);

/* Whether the options build for an OpenCL in which a local size need not divide the global size. */
bool sweep_job_allows_non_uniform(const SweepJob *job);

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
