/* Times launches in rounds, dropping the slow ones, so that the samples go to those that may be
 * best.
 *
 * Every launch is timed twice; those within a factor of two of the fastest are sampled, and the
 * best 16 go to a final. On a GPU, launches of over 3 ms go to the final straight away if they
 * are within 8%. A launch whose earlier time beats the winner joins the final, which is run
 * again. A slow driver's choice is timed apart, so it takes no samples from the finalists. */
#pragma once

#include "harness/timing/sampler.h"

typedef struct {
    double first_us;   /* of the launch that was checked, overhead included */
    bool always_timed; /* gets an interval however slow it is */

    bool finalist;
    Estimate time_us; /* launch overhead taken out */
} Entry;

typedef struct {
    Sampler *sampler;
    Entry **entries;
    size_t count;
    bool exhaustive; /* every entry gets an interval of its own */
    bool steady;     /* long launches repeat to a percent or two, as on a GPU */

    bool (*time)(void *context, Entry *entry, double *time_us, Error *error);
    void *context;
} Rounds;

/* Sets every entry's time, and marks the finalists. It reorders the entries. */
bool rounds_run(const Rounds *rounds, Error *error);

/* The fastest time so far, by the logarithm of the group size; 0 if none has run. Starts as {0}. */
typedef struct {
    double fastest_us[32];
} TimesByGroupSize;

void group_size_add_time(TimesByGroupSize *times, uint64_t group_size, double time_us);

/* Halving small groups about doubles the time, towards a display's watchdog. So smaller ones are
 * not launched once all groups within one factor of two are both long and far behind. */
bool group_size_is_hopeless(const TimesByGroupSize *times, uint64_t group_size,
                            const Sampler *sampler);
