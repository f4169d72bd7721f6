/* The devices that this process has used, and the times of what ran on them. It knows no GPU API.
 * Each function takes the lock itself. */
#pragma once

#include "tune/record/library/shapes.h"

typedef struct {
    const char *backend;
    const char *name;
    const char *platform;
    uint64_t units;
} DeviceFacts;

/* Sets the number of the device with this handle. False if it is new. */
bool device_find(uintptr_t handle, uint64_t *number);

/* Logs it, unless another thread just has. False if the recording has stopped. */
bool device_add(uintptr_t handle, const DeviceFacts *facts, uint64_t *number);

/* Logs a launch that has ended, or with no shape a copy. The times are on the device's clock. */
void device_log_command(uint64_t device, LaunchedShape *shape, size_t queue, uint64_t start_ns,
                        uint64_t end_ns);
