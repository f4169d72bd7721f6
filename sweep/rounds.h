/* Times launches in rounds, dropping the slow ones, so that the samples go to those that may be
 * best. */
#pragma once

#include "harness/timing/sampler.h"

typedef struct {
    Launch launch;
    bool always_timed; /* is timed in every round however slow it is */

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
    Entry *entries; /* always_timed ones first, and then from the largest groups to the smallest */
    size_t count;
    bool exhaustive; /* nothing is skipped, and every entry gets an interval of its own */

    /* Called before each launch. `first` tells that this entry has not run before. */
    void (*on_launch)(void *context, const Launch *launch, bool first);
    void *context;
} Rounds;

/* Sets every entry's state and time. A launch that the driver refuses is no failure, and an entry
 * that is known to be refused is not tried again. */
bool rounds_run(const Rounds *rounds, Error *error);
