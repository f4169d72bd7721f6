/* Declarations shared by the multi probe's files. */
#pragma once

#include "harness/timing/probe_run.h"

/* How the host submits work to the devices. Each differs from the first in one thing. */
typedef enum {
    MODE_ONE_THREAD,  /* queue on every device, then wait for each; a buffer each */
    MODE_THREADS,     /* a host thread for each device */
    MODE_CONTEXTS,    /* a context for each, where the others share one */
    MODE_SUB_BUFFERS, /* sub-buffers of one buffer */
    MODE_ONE_BUFFER,  /* one writable buffer for all; what it holds afterwards is undefined */
    MODE_HOST_WAIT,   /* the host waits after each launch */
    MODE_EVENTS,      /* a device's second launch waits for an event from its first */
    MODE_COUNT,
} SubmitMode;

/* The name of each mode's series, which has one row. */
extern const char *const MODE_NAMES[MODE_COUNT];

bool multi_measure(const DeviceSet *set, ProbeResult *result, Error *error);
void multi_analyse(ProbeResult *result);
