/* Runs the neighbour update with each kind of barrier, and checks its answer on the host. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/lab.h"

typedef enum {
    BARRIER_RELAUNCH,
    BARRIER_ATOMIC,
    BARRIER_COOPERATIVE,
    BARRIER_KIND_COUNT
} BarrierKind;

enum {
    /* Leaves most of the 65,535 loop iterations that llvmpipe allows a kernel for waiting. */
    RING_MAX_STEPS = 8192
};

typedef struct {
    BarrierKind kind;
    uint64_t groups;          /* at most COUNT_MAX_GROUPS */
    uint32_t steps;           /* a cooperative launch with none passes the atomic barrier once */
    uint32_t polls;           /* what each group may spend at atomic barriers, over all steps */
    bool no_barrier;          /* one launch of the same kernel that never waits */
    bool expects_extra_group; /* the atomic barrier waits for one group more than there are */
    bool unchecked;           /* the answer is of no interest */
} RingJob;

typedef struct {
    double time_us; /* on the host's clock, from the first launch to the end of the last */
    bool gave_up;
    bool cut_short;       /* it gave up early, since the driver ended the loop */
    uint64_t arrived;     /* arrivals at the atomic barrier before it gave up */
    uint64_t wrong_cells; /* all of them, if steps were left out */
} RingOutcome;

typedef struct Ring Ring;

/* Takes groups of 256 items, or the largest that the driver accepts below that. The ring is
 * temporary. */
Ring *ring_new(Lab *lab, Error *error);

/* Sets the parameters "group_size" and "polling": how the atomic barrier reads its counter. */
void ring_describe(const Ring *ring, ProbeResult *result);

/* A job that the driver refuses is `unsupported`. A wrong answer is no error. */
bool ring_run(Ring *ring, RingJob job, RingOutcome *outcome, Error *error);
