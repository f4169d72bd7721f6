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

/* Given `device`, builds the kernel and creates the queues, the event and `own`. */
bool job_prepare(Job *job, Error *error);

/* job_start() submits both launches, and job_finish() waits for them. */
bool job_start(Job *job, SubmitMode mode, Error *error);
bool job_finish(const Job *job, SubmitMode mode, Error *error);

/* Checks the output of the latest run, unless the mode leaves it undefined. */
bool job_check(const Job *job, SubmitMode mode, Error *error);
