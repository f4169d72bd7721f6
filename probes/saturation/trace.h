/* Chooses where to measure a staircase, from what has been measured so far. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/lab.h"
#include "probes/saturation/step_fit.h"

/* A staircase's x counts groups; with no group size, it counts the items of one group. */
typedef struct {
    WorkKind kind;
    uint64_t group_size;
    uint32_t rounds;
    uint64_t max_x;
    StepPoints fastest; /* of every sample taken; free its points */
} Trace;

/* Goes up until the time has risen through four steps, and fills in the treads. */
bool trace_explore(Lab *lab, Trace *trace, Error *error);

/* Adds both sides of the edges of the period that fits best, until that period has them. */
bool trace_refine_edges(Lab *lab, Trace *trace, Error *error);

/* Adds those of `xs` that are new, within `max_x`, and short enough to launch. */
bool trace_add(Lab *lab, Trace *trace, const uint64_t *xs, size_t count, Error *error);

/* Samples `count` traces against each other, at every x of the first. Returns their timings, trace
 * after trace, to free(); each has the fastest time that its point has ever had. */
Timing *trace_measure(Lab *lab, Trace *traces, size_t count, Sampling sampling, Error *error);

/* Adds the named series, with its times multiplied by `scale`. */
void trace_record(ProbeResult *result, const char *name, const Trace *trace, const Timing *timings,
                  double scale);
