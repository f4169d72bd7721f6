/* Times launches against each other in heats, so that the samples go to those that may win. */
#pragma once

#include "harness/timing/sampler.h"

typedef struct {
    Launch launch;
    bool seeded; /* runs in the final however slow it is */

    enum {
        ENTRY_SKIPPED,
        ENTRY_REFUSED,
        ENTRY_TIMED,
        ENTRY_FINALIST
    } state;
    Estimate time_us; /* launch overhead taken out */
} Entry;

typedef struct {
    Sampler *sampler;
    Launch empty;   /* does nothing: its time is the launch overhead */
    Entry *entries; /* seeded ones first, and then from the largest groups to the smallest */
    size_t count;
    bool exhaustive; /* nothing is skipped, and every entry gets an interval of its own */

    /* Called before each launch. `first` tells that this entry has not run before. */
    void (*on_launch)(void *context, const Launch *launch, bool first);
    void *context;
} Race;

/* Sets every entry's state and time. A launch that the driver refuses is no failure, and an entry
 * that is known to be refused is not tried again.
 *
 * A user's kernel may be as short as the launch overhead, which drifts with the host's load. So the
 * overhead is timed in the same rounds. */
bool race_run(const Race *race, Estimate *overhead_us, Error *error);
