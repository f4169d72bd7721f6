/* What the placement probe's parts agree on. probe.c declares the series. */
#pragma once

#include "harness/timing/probe_run.h"
#include "probes/placement/recorder.h"

/* The sets that clusters join are final once this many launches in a row add nothing. */
enum {
    QUIET_CLUSTER_LAUNCHES = 4
};

bool placement_measure(Lab *lab, ProbeResult *result, Error *error);
void placement_analyse(ProbeResult *result);

/* clusters.c: adds the series "clusters" and "cluster_units". `wave` is a job that just fills the
 * device. */
bool placement_measure_clusters(Recorder *recorder, Job wave, ProbeResult *result, Error *error);

/* analyse_clusters.c and analyse_order.c: add their findings. The second is false, with the reason,
 * if the timeline gives no order. */
void placement_analyse_clusters(ProbeResult *result);
bool placement_analyse_order(ProbeResult *result, Error *why_not);

/* analyse_clusters.c: for the findings' `plain_value` and `surprise`. */
const char *placement_plain_cluster_sets(const ProbeResult *result);
const char *placement_cluster_surprise(const ProbeResult *result);
