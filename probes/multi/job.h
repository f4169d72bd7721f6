/* One device's job: two launches, of which the second reads the output of the first. */
#pragma once

#include "probes/multi/multi.h"

/* Exact in a float, and under the 65,535 iterations at which llvmpipe cuts loops short. */
enum {
    JOB_MAX_ROUNDS = 60000
};

typedef struct {
    Device *device;
    Kernel *kernel;
    Queue *queues[2];
    Event *event;
    uint64_t group_size;
    uint64_t items;
    uint32_t rounds; /* of 256 FMAs, in each item of each launch */
    uint32_t stamp;  /* changes with every run, so that stale output fails the check */

    Buffer *own;
    Buffer *part;  /* a sub-buffer; NULL without a shared context */
    Buffer *whole; /* shared by all jobs, or NULL; this one's items start at `first_item` */
    uint64_t first_item;
} Job;

/* A job on each of several devices, to be run together. */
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
