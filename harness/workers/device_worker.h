/* The worker process that loads a backend's drivers. It sends its listing,
 *
 *     {"devices": [...], "notes": [...]}
 *
 * and then serves requests, all for one device:
 *
 *     {"device": INDEX, "probe": NAME}     answered by the probe's object, as in a result file
 *     {"device": INDEX, "prepare_for": [NAME, ...]}
 *                                          first, if at all; answered by whether it worked
 *     {"device": INDEX, ...}               handed to ProbeOptions.serve
 */
#pragma once

#include "backends/backend.h"
#include "harness/options.h"
#include "harness/workers/worker.h"

typedef struct {
    const Backend *backend;
    const char *driver; /* the one library to load, or NULL for all */
    const ProbeOptions *options;
} DeviceWorkerParams;

/* A WorkerMain; the context is a DeviceWorkerParams. */
void device_worker_main(Channel *channel, const void *context);
