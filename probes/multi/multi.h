/* What the multi probe's parts agree on. */
#pragma once

#include "harness/timing/probe_run.h"

/* The ways to drive the devices together. Each differs from the first in one thing. */
typedef enum {
    DRIVE_ONE_THREAD,  /* queue on every device, then wait for each; a buffer each */
    DRIVE_THREADS,     /* a host thread for each device */
    DRIVE_CONTEXTS,    /* a context for each, where the others share one */
    DRIVE_SUB_BUFFERS, /* sub-buffers of one buffer */
    DRIVE_ONE_BUFFER,  /* one writable buffer for all; what it holds afterwards is undefined */
    DRIVE_HOST_WAIT,   /* the host waits after each launch */
    DRIVE_EVENTS,      /* a device's second launch waits for an event from its first */
    DRIVE_COUNT,
} Drive;

/* Each names its drive's series, of one row. */
extern const char *const DRIVE_NAMES[DRIVE_COUNT];

bool multi_measure(const DeviceSet *set, ProbeResult *result, Error *error);
void multi_analyse(ProbeResult *result);
