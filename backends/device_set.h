/* Several devices at once: parts of one device, a context in common, and memory in common. What a
 * backend or a driver lacks fails with error->unsupported set. */
#pragma once

#include "backends/backend.h"

/* Adds `count` sub-devices of `units` compute units each to `parts`; 0 units for equal shares of
 * the whole. The driver keeps them for as long as the process lives. */
bool device_partition(const DeviceInfo *whole, uint64_t count, uint64_t units, DeviceList *parts,
                      Error *error);

/* Like device_open() for each, but in one context: a buffer made on one of them may be given to a
 * kernel on any. */
bool devices_open_shared(const DeviceInfo *const *infos, size_t count, Device **devices,
                         Error *error);

/* Drivers want a sub-buffer's start aligned, to 4 KiB at the most. */
enum {
    SUB_BUFFER_ALIGNMENT = 4096
};

/* Part of `whole`, which must outlive it, as a buffer of its own. */
Buffer *sub_buffer_create(Buffer *whole, size_t offset, size_t bytes, Error *error);

/* Whether the driver reports that kernels on `from` could be given the memory of `to`. */
bool device_peer_access(const DeviceInfo *from, const DeviceInfo *to, bool *possible, Error *error);
