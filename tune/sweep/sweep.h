/* A user's kernel, checked and timed over local shapes, macros and global sizes. It is no member of
 * PROBES, since it needs a job, but its result is a probe's. The schema describes the series.
 *
 * The main process sends a worker the job (see job/job.h) with {"device": INDEX}. After a fault it
 * asks a new one, and adds the result so far ("probe") and what faults.h knows of the size in hand.
 * The worker sends any number of
 *
 *     {"doing": TEXT, "phase": PHASE, ...}   it is alive, and at this; see job/progress.h
 *     {"build": [MACROS, ...]}               it will need these builds
 *     {"image_for": MACROS}                  it waits for one; see compile/build.h
 *     {"verdict": VERDICT, ...}              it has rejected a candidate; see check/trial.h
 *     {"probe": {...}}                       the result so far, at the start and after each size
 *
 * and then {"end": END, "error": TEXT, "log": TEXT}. */
#pragma once

#include "harness/workers/runner.h"
#include "tune/sweep/job/job.h"

extern const Probe sweep_probe;

typedef enum {
    END_DONE,
    END_NONE_RIGHT, /* at the latest size */
    END_RESTART,
    END_REFUSED, /* the user must change the input */
    END_OUT_OF_MEMORY,
    END_FAILED
} SweepEnd;

/* serve.c, in the worker and in OpenCL's builders. */
void sweep_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
                 const cJSON *request);

typedef struct {
    const RunHeader *header;
    const SweepJob *job;
    const char *folder; /* NULL to save nothing */
    double timeout_s;   /* for each build and each launch */

    /* Called before each size, and when a fault has cost a worker; either may be NULL. */
    void (*on_size)(const DeviceRecord *device, Shape global);
    void (*on_restart)(const DeviceRecord *device, const char *doing);
} SweepParams;

/* run.c, in the main process. Saves the result after each size; what ended it early is in its
 * status. Fails if the input is refused or the file cannot be written. Either way the output is
 * filled, and *log may hold the compiler's log of a failed build; the caller frees both. */
bool sweep_run(Catalog *catalog, CatalogEntry *entry, const SweepParams *params, RunOutput *output,
               char **log, Error *error);
