/* The worker process for a probe of several devices at once. It loads every driver that they need,
 * runs the probe, and sends the probe's object, as in a result file. */
#pragma once

#include "harness/timing/probe_run.h"
#include "harness/workers/catalog.h"

typedef struct {
    const Probe *probe;
    const ProbeOptions *options;

    /* Two or more, listed with the same drivers; or one, to be split as the options say. */
    Selection members;
} SetWorkerParams;

/* A WorkerMain; the context is a SetWorkerParams. */
void set_worker_main(Channel *channel, const void *context);
