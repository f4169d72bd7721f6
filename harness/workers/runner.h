/* Runs probes on devices from the main process: a worker per device, one at a time, replaced after
 * a fault. The file is saved after every probe, so an interrupted run keeps what finished.
 * A probe that is inconclusive gets a second try, whose result replaces the first.
 * On a GPU whose host has CPUs to spare, the next probe runs meanwhile. */
#pragma once

#include "harness/timing/probe_run.h"
#include "harness/workers/catalog.h"
#include "harness/workers/run_header.h"

typedef struct {
    const RunHeader *header;
    const Probe *const *probes;
    size_t probe_count;
    const char *folder; /* NULL to save nothing, which no probe of several devices allows */
    double timeout_s;   /* for each probe */

    /* Called before each probe; may be NULL. */
    void (*on_probe)(const DeviceRecord *device, const Probe *probe);
} RunParams;

/* A device's result and where it is saved. runner_run() makes both temporary (see temp.h). */
typedef struct {
    Result *result;
    char *path;
} RunOutput;

/* Fills one output for each selected device. Fails only if a file cannot be written, and the
 * outputs not reached are then left as they were; a probe's fault is in its status. */
bool runner_run(Catalog *catalog, Selection selection, const RunParams *params, RunOutput *outputs,
                Error *error);
