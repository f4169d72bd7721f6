/* Runs one probe in the process that has the device open. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/lab.h"

/* Two or more distinct devices, none of them open. */
typedef struct DeviceSet {
    const DeviceInfo *const *infos;
    size_t count;
    const ProbeOptions *options;
} DeviceSet;

/* Measures and analyses. Never NULL: a fault is in the status. */
ProbeResult *probe_run(const Probe *probe, Lab *lab);
