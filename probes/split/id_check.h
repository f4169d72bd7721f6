/* Runs the id-checking kernels in batches, and tells the local size of each launch. */
#pragma once

#include "backends/backend.h"

typedef struct {
    Shape global;
    /* Given, or else filled in with the one that ran. It is left with no dimensions if the launch
     * is too large for the device or for `max_load`, or if its first item did not run. */
    Shape local;
    Shape suggested; /* filled in where the driver makes a suggestion */
} SplitLaunch;

typedef struct {
    Queue *queue;
    Kernel *count_slots;
    Buffer *slots; /* all zero between batches */
    Buffer *records;
    Buffer *totals;
    uint64_t max_load; /* the most work to queue at one time, as a number of one-item groups */

    /* Each item of any launch checks its own ids. In launches up to this size, items are also
     * counted, to find any that ran twice or never. The caller may change it. */
    uint64_t counted_up_to;

    /* Running totals, which the caller may reset. */
    uint64_t items_checked;
    uint64_t id_errors; /* items missing, repeated, or with ids that do not fit the sizes */
} IdChecker;

/* `program` is built from split_program. What the checker holds belongs to the device. */
bool id_checker_init(IdChecker *checker, Program *program, Queue *queue, uint64_t max_load,
                     Error *error);

/* A given local size that the driver refuses fails as unsupported. */
bool id_checker_run(IdChecker *checker, Kernel *kernel, SplitLaunch *launches, size_t count,
                    Error *error);
