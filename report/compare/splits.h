/* The global sizes at which two results got different local sizes, from what was launched in both
 * and never from a fitted rule. */
#pragma once

#include "core/result.h"
#include "core/shape.h"

typedef struct {
    Shape global;
    Shape reference; /* the local size in each */
    Shape other;
} SplitChange;

typedef struct {
    const char *probe;
    const char *series; /* owned by the reference */
    bool headline;      /* it is the first series that the probe declares */
    bool one_dimension;
    size_t shared;        /* how many global sizes both tried */
    SplitChange *changes; /* those that they split differently, smallest first */
    size_t change_count;
} SplitSweep;

typedef struct {
    SplitSweep *sweeps; /* those with a size in common, by name */
    size_t count;
    size_t shared; /* the sums over the sweeps */
    size_t changed;
} SplitComparison;

/* Covers the probes that have `read_splits`, unless either failed or their methods differ. */
SplitComparison splits_compare(const Result *reference, const Result *other);

/* "258-300, 302, 1920x1080 and 17 more", with up to `max_ranges` ranges. */
const char *split_sweep_sizes_text(const SplitSweep *sweep, size_t max_ranges);
