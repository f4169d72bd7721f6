/* The experiment at one global size. */
#pragma once

#include "core/probe_result.h"
#include "probes/residency/counter.h"
#include "sweep/user_kernel.h"

typedef struct {
    UserKernel user;
    Counter counter;  /* for the resident groups */
    Kernel *stand_in; /* tells the driver's choice; made when first needed, like the next */
    Buffer *sides;

    /* As in Rounds. */
    void (*on_launch)(void *context, const Launch *launch, bool first);
    void *context;
} SweepBench;

/* Why the driver's choice is timed at no size, or NULL. */
const char *sweep_driver_untimed(const UserKernel *user);

/* Adds a row to `sizes` and its rows to `shapes`. A size that cannot be launched is `unsupported`.
 */
bool sweep_size(SweepBench *bench, Shape global, Series *sizes, Series *shapes, Error *error);
