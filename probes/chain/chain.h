/* Declarations shared by the chain probe's files. */
#pragma once

#include "harness/timing/probe_run.h"

/* The ways to hand one kernel's output to the next. */
typedef enum {
    LINK_IN_ORDER,
    LINK_COPY,
    LINK_HOST_WAIT,
    LINK_EVENTS,
    LINK_GRAPH,
    LINK_QUEUED,    /* in order, but queued behind a long kernel, so that the host is ahead */
    LINK_DEPENDENT, /* the same, with programmatic dependent launch */
    LINK_FROM_DEVICE,
    LINK_COUNT,
} Link;

/* The name of each link's series, and of its finding. */
extern const char *const LINK_NAMES[LINK_COUNT];

/* The shortest chain is (a + b) * a. */
enum {
    SHORTEST_CHAIN = 2
};

bool chain_measure(Lab *lab, ProbeResult *result, Error *error);
void chain_analyse(ProbeResult *result);
