/* What the user asked of the probes. */
#pragma once

#include "core/probe.h"
#include "core/shape.h"

typedef enum {
    EFFORT_QUICK,
    EFFORT_DEFAULT,
    EFFORT_THOROUGH
} Effort;

/* Limits on `sizes`. This many rows keep the most thorough result well under RESULT_MAX_BYTES, and
 * a launch of this many items needs 256 MiB to have its ids checked. */
enum {
    MAX_USER_SIZES = 100000,
    MAX_CHECKED_ITEMS = 1 << 26
};

struct Channel;
struct DeviceInfo;

typedef struct ProbeOptions {
    ProbeList probes; /* those that a worker may be asked to run */
    Effort effort;
    ShapeList sizes; /* more global sizes to launch, from --sizes */
    uint64_t units;  /* run on a part of each device, of this many compute units; 0 for all */

    /* For a probe of several devices: split each device into this many, or 0 to leave it whole. */
    uint64_t sub_devices;
    uint64_t sub_device_units; /* in each; 0 for equal shares of the whole */

    /* Builds only the kernels that count units and resident groups. With a cold cache, NVIDIA's
     * OpenCL compiler takes seconds over the others. */
    bool few_kernels;

    /* A command's own work on a device; may be NULL. A worker calls `serve` for
     * every request that names no probe. */
    void (*serve)(struct Channel *channel, const struct DeviceInfo *info,
                  const struct ProbeOptions *options, const cJSON *request);
} ProbeOptions;
