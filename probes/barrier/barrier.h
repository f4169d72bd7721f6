/* What the barrier probe's parts agree on. probe.c declares the series. */
#pragma once

#include "harness/timing/probe_run.h"
#include "probes/barrier/ring.h"

/* The name of each kind's series, and of its finding. */
extern const char *const BARRIER_NAMES[BARRIER_KIND_COUNT];

typedef struct {
    Lab *lab;
    Ring *ring;
    uint64_t units; /* measured; 0 if that is inconclusive */
    uint32_t polls; /* of the shortest wait at an atomic barrier */

    /* The most groups to time each kind with; 0 for a kind that the device lacks. */
    uint64_t most_groups[BARRIER_KIND_COUNT];
} BarrierSetup;

bool barrier_measure(Lab *lab, ProbeResult *result, Error *error);
void barrier_analyse(ProbeResult *result);

/* cost.c: adds a series for each kind that the device has. */
bool barrier_measure_costs(const BarrierSetup *setup, ProbeResult *result, Error *error);
