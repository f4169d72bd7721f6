/* The arithmetic kernels that probes share, and the checksums that show that they ran in full. */
#pragma once

#include "harness/timing/sampler.h"

typedef struct Work Work;

typedef enum {
    WORK_FMA, /* independent chains of FMAs, on scalars */
    WORK_FMA2,
    WORK_FMA4,
    WORK_FMA8,
    WORK_FMA16,
    WORK_FMAC,  /* scalar FMAs of the form x = y * k + x, which RDNA 3 issues in pairs */
    WORK_CHAIN, /* one dependent chain of FMAs */
    WORK_TANH,  /* one dependent chain of tanh */
    WORK_LOCAL, /* reads of one bank of local memory, with which a small group fills a unit */
    WORK_KIND_COUNT,
} WorkKind;

enum {
    WORK_FMAS_PER_ROUND = 256, /* for each item and vector lane */
    WORK_TANHS_PER_ROUND = 8,
    /* Keeps the count exact in a float, and loops under the 65,535 iterations at which llvmpipe
     * cuts them short. */
    WORK_MAX_ROUNDS = 30000,
};

typedef struct {
    WorkKind kind;
    uint64_t items;
    uint64_t group_size; /* the launch is padded to it; 0 leaves the choice to the driver */
    uint32_t rounds;
} WorkJob;

/* The device, its in-order queue and the sampler must outlive the work. With `few_kernels`, it has
 * only WORK_FMA, WORK_CHAIN and WORK_LOCAL. free() it. */
Work *work_new(Device *device, Queue *queue, Sampler *sampler, bool few_kernels, Error *error);

/* What work_new() builds. */
ProgramParams work_program_params(bool few_kernels);

/* "fma", "chain", "tanh" ... */
const char *work_kind_name(WorkKind kind);

/* Sets job->rounds so that the job takes about `target_us`. */
bool work_calibrate(Work *work, WorkJob *job, double target_us, Error *error);

/* Times the jobs against each other, launch overhead taken out, and checks their work. */
bool work_measure(Work *work, const WorkJob *jobs, size_t count, Sampling sampling, Timing *timings,
                  Error *error);

/* Runs the job once, checks its work, and tells the group size that it ran with. */
bool work_run(Work *work, const WorkJob *job, uint64_t *group_size, Error *error);

/* The largest group with which the kernel really launches. */
bool work_largest_group(Work *work, WorkKind kind, uint64_t *group_size, Error *error);

/* For running jobs oneself, on any queue: call work_begin(), tell work_expect() of every launch,
 * and once they have finished call work_verify(). */
Launch work_launch(const Work *work, const WorkJob *job);
bool work_begin(Work *work, Error *error);
void work_expect(Work *work, const WorkJob *job);
bool work_verify(Work *work, Error *error);
