/* A job on each of several devices, to be run together. */
#pragma once

#include "probes/multi/job.h"

typedef struct {
    Job *jobs;
    size_t count; /* 0 if the set is not open */
} JobSet;

/* With `shared`, in one context, which is `unsupported` where the devices allow none. A set that
 * fails to open is left closed. */
bool job_set_open(JobSet *all, const DeviceSet *set, bool shared, Error *error);
void job_set_close(JobSet *all);

/* Creates the common buffer of the modes that use one. They need a shared context. */
bool job_set_prepare(JobSet *all, SubmitMode mode, Error *error);

/* Runs every job, times them by the host's clock, and checks their output. */
bool job_set_run(JobSet all, SubmitMode mode, double *time_us, Error *error);
