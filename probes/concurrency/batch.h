/* Launches a batch of tiny independent kernels and finds how many ran at once. Each kernel takes a
 * ticket from an atomic counter as it starts and as it ends, which orders all starts and ends. */
#pragma once

#include "probes/concurrency/concurrency.h"

/* A kernel's loop iterations, waiting and working together, must stay exact in a float and under
 * the 65,535 at which llvmpipe cuts loops short. */
enum {
    MAX_WAIT_ITERATIONS = 60000,
    MAX_WORK_ITERATIONS = 5000
};

typedef struct {
    Queueing queueing;
    uint32_t kernels;
    uint32_t wait_iterations; /* the most that a kernel waits for the others to start; may be 0 */
    uint32_t work_iterations; /* how long it then works */
} BatchJob;

typedef struct {
    double time_us; /* by the host's clock, from the first launch to the end of the last wait */
    uint32_t peak;  /* the most kernels that ran at once */
} BatchOutcome;

typedef struct Batch Batch;

/* The batch is temporary, and its buffers and queues are released with the device. */
Batch *batch_new(Lab *lab, Error *error);

/* The launch of one of the job's kernels, for timing it alone. */
Launch batch_launch(const Batch *batch, const BatchJob *job, uint32_t index);

/* Runs the job, and checks what its kernels recorded. Queues are made on first use. */
bool batch_run(Batch *batch, const BatchJob *job, BatchOutcome *outcome, Error *error);

/* Adds a row for each kernel of the latest job. */
void batch_add_timeline(const Batch *batch, const BatchJob *job, Series *timeline);
