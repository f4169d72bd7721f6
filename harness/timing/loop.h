/* Times one round of a kernel's loop. A control launch with fewer rounds is subtracted, which takes
 * out the launch overhead and all that the kernel does before and after its loop.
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

/* The launch is sized to take `least_us`, or the sampler's target if that is longer. `round_us` is
 * all NaN if noise hides the difference from the control. */
bool loop_time(LoopTimer *timer, Launch launch, double least_us, Estimate *round_us, Error *error);

/* A launch of this kernel, in groups of up to 256 items, that keeps so many units busy. If
 * their count is inconclusive, pass 0: the reported number then sizes the launch. */
Launch loop_filling_launch(const Lab *lab, Kernel *kernel, uint64_t units);
