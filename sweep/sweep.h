/* A user's kernel, timed over local shapes and global sizes. It is no member of PROBES, since it
 * needs a job, but its result is a probe's. docs/sweep.md describes the series.
 *
 * A worker answers the request {"device": INDEX, "sweep": true} with any number of
 *
 *     {"doing": TEXT, "phase": PHASE}    it is alive, and at this
 *     {"probe": {...}}                   the result so far, after each size
 *
 * and then one of {"done": true}, {"refused": TEXT, "log": TEXT} and {"failed": TEXT}. */
#pragma once

#include "harness/workers/runner.h"
#include "sweep/job.h"

extern const Probe sweep_probe;

void sweep_analyse(ProbeResult *result);

typedef enum {
    PHASE_OWN, /* bounded work of ours, which a short deadline for the kernel must not cut off */
    PHASE_BUILD,
    PHASE_KERNEL /* a fault is the kernel's */
} SweepPhase;

/* serve.c, in the worker. The job is options->job. */
void sweep_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
                 const cJSON *request);

typedef struct {
    const RunHeader *header;
    const SweepJob *job;
    const char *folder;
    double timeout_s; /* for the build, and for each launch */

    /* Called before each size; may be NULL. */
    void (*on_size)(const DeviceRecord *device, Shape global);
} SweepParams;

/* run.c, in the main process. Saves the result after each size; a crash or a hang is in its status.
 * Fails if the input is refused, with any compiler's log in *log, or if the file cannot be written.
 * The output is filled, for the caller to free, either way. */
bool sweep_run(Catalog *catalog, CatalogEntry *entry, const SweepParams *params, RunOutput *output,
               char **log, Error *error);
