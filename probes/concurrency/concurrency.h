/* Declarations shared by the concurrency probe's files. */
#pragma once

#include "harness/timing/probe_run.h"

enum {
    MAX_KERNELS = 256,
    LONG_KERNEL_US = 2000 /* the waits by priority are for a small kernel behind one this long */
};

/* How a batch of independent kernels is queued. */
typedef enum {
    QUEUEING_IN_ORDER,
    QUEUEING_OUT_OF_ORDER,
    QUEUEING_EACH,
    QUEUEING_COUNT,
} Queueing;

/* The series of each are "count_NAME", "time_NAME" and "timeline_NAME". */
extern const char *const QUEUEING_NAMES[QUEUEING_COUNT];

/* The ways to get the sum and the difference of two arrays. */
typedef enum {
    PAIR_SEQUENTIAL,
    PAIR_TWO_QUEUES,
    PAIR_BRANCHING,
    PAIR_FUSED,
    PAIR_WAY_COUNT,
} PairWay;

/* The series of each is "pair_NAME". */
extern const char *const PAIR_WAY_NAMES[PAIR_WAY_COUNT];

/* The series named "PREFIX_NAME": adding it, and finding it (NULL if there is none). */
Series *concurrency_add_series(ProbeResult *result, const char *prefix, const char *name);
const Series *concurrency_series(const ProbeResult *result, const char *prefix, const char *name);

bool concurrency_measure(Lab *lab, ProbeResult *result, Error *error);
void concurrency_analyse(ProbeResult *result);

/* These take the program of pair.cl. objects.c adds the series "kernel_create" and "kernel_free",
 * pair.c a series for each way, and overtake.c "separate_buffers" and "priority_...". */
bool concurrency_time_objects(Lab *lab, Program *program, ProbeResult *result, Error *error);
bool concurrency_time_pair(Lab *lab, Program *program, ProbeResult *result, Error *error);
bool concurrency_time_overtaking(Lab *lab, Program *program, ProbeResult *result, Error *error);

/* priority_analyse.c: adds "priority_levels" and the findings "wait_...". */
void concurrency_analyse_priorities(ProbeResult *result);

/* pair_analyse.c: adds the findings "pair_...", and the winners by size as the model. */
void concurrency_analyse_pair(ProbeResult *result);

/* analyse.c: the most kernels running at once under this queueing; 0, with the reason, if its
 * trials do not support a count. */
uint64_t concurrency_read_count(const ProbeResult *result, Queueing queueing, Error *why_not);
