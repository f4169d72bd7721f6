/* Chooses where to measure a staircase, from what has been measured so far. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/lab.h"
#include "probes/saturation/step_fit.h"

/* A staircase's x counts batches of groups, and its times are for each group of a batch. With no
 * group size, x counts the items of one group. */
typedef struct {
    WorkKind kind;
    uint64_t group_size;
    uint32_t rounds;
    uint64_t max_x;
    StepPoints fastest; /* of every sample taken */
    uint64_t batch;     /* 0 for 1 */

    /* Where the first step is expected, or 0. Both its sides are measured, which shortens the
     * search if it is there. The fit treats those points like any other. */
    uint64_t expected;
} Trace;

uint64_t trace_batch(const Trace *trace);

/* Sets the batch to the number of groups that the device deals to one unit before the next. */
bool trace_find_batch(Lab *lab, Trace *trace, Error *error);

/* Goes up until the time has risen through four steps, and fills in the treads. */
bool trace_explore(Lab *lab, Trace *trace, Error *error);

/* Adds both sides of the edges of the period that fits best, until that period has them. */
bool trace_refine_edges(Lab *lab, Trace *trace, Error *error);

/* Adds those of `xs` that are new, within `max_x`, and short enough to launch. */
bool trace_add(Lab *lab, Trace *trace, const uint64_t *xs, size_t count, Error *error);

/* Samples the trace at every x of `at`. Returns temporary timings; each has the fastest time
 * that its point has ever had. */
Timing *trace_measure(Lab *lab, Trace *trace, StepPoints at, Sampling sampling, Error *error);

/* Adds the named series, with its times multiplied by `scale`. A batch of several groups goes into
 * the parameter "batch_groups". */
void trace_record(ProbeResult *result, const char *name, const Trace *trace, const Timing *timings,
                  double scale);
