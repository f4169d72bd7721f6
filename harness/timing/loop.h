/* Times one round of a kernel's loop.
 *
 * Such a kernel's first two parameters are `__global uint *tally, uint rounds`. Each item checks
 * its own result, and adds 1 to tally[1] if it is wrong. Each group adds the rounds that it did,
 * and 1 more, to tally[0]. */
#pragma once

#include "harness/timing/lab.h"

/* A launch gives its own arguments from this index on. */
enum {
    LOOP_FIRST_ARG = 2
};

typedef struct {
    Lab *lab;
    Buffer *tally;
    uint32_t max_rounds; /* the caller may lower it */
    uint64_t rounds_run; /* by all the launches of the latest loop_time() */
} LoopTimer;

bool loop_timer_open(LoopTimer *timer, Lab *lab, Error *error);

typedef enum {
    /* A short launch, less a control with fewer rounds. That takes out all that the kernel does
     * before and after its loop, and errs to either side. */
    LOOP_STEP,

    /* A long launch, less only the fastest empty one, so that a rate errs only low. */
    LOOP_PEAK
} LoopMethod;

/* `round_us` is all NaN if the loop does not stand out of the noise and the overhead. */
bool loop_time(LoopTimer *timer, Launch launch, LoopMethod method, Estimate *round_us,
               Error *error);

/* A launch of this kernel, in groups of up to 256 items, that keeps lab_units_to_fill() busy. */
Launch loop_filling_launch(const Lab *lab, Kernel *kernel);
