/* What the user asked of a sweep. The main process reads and checks it before any worker starts. */
#pragma once

#include "sweep/argument.h"
#include "sweep/source.h"

typedef struct SweepJob {
    KernelSource source;
    const char *kernel;
    const char *build_options; /* never NULL, like the next */
    const char *nvcc;
    ArgumentList arguments;
    ShapeList globals; /* all with as many dimensions, like the next */
    ShapeList locals;  /* the only shapes to try; empty for all legal ones */
    bool pad;
    bool skip_driver;
    uint64_t seed;
} SweepJob;

/* Sorts the sizes, smallest first and each once, and checks them against the rest. */
bool sweep_job_check(SweepJob *job, Error *error);

/* Sets the parameters that say what was swept. */
void sweep_job_describe(const SweepJob *job, cJSON *parameters);

void sweep_job_free(SweepJob *job);
