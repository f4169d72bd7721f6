/* What the group probe's parts agree on. probe.c declares the series. */
#pragma once

#include "harness/timing/probe_run.h"

/* The findings about barriers are for work-groups and clusters of these sizes. */
enum {
    USUAL_BARRIER_ITEMS = 256,
    USUAL_CLUSTER_GROUPS = 2
};

bool group_measure(Lab *lab, ProbeResult *result, Error *error);
void group_analyse(ProbeResult *result);
