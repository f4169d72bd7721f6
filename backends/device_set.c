#include "backends/device_set.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "backends/backend_ops.h"
#include "core/alloc.h"

bool device_partition(const DeviceInfo *whole, uint64_t count, uint64_t units, DeviceList *parts,
                      Error *error)
{
    const Backend *backend = whole->backend;
    uint64_t all_units = whole->limits.compute_units;
    if (!backend->partition || !whole->features.sub_devices)
        return error_unsupported(error, "the device cannot be split into sub-devices");
    if (count > whole->limits.max_sub_devices || count > all_units || units > all_units / count)
        return error_unsupported(error,
                                 "the device splits into at most %" PRIu64
                                 " sub-devices, of %" PRIu64 " compute units in all",
                                 whole->limits.max_sub_devices, all_units);

    if (!backend->partition(whole, count, units, parts, error))
        return false;
    for (size_t i = 0; i < parts->count; i++)
        parts->devices[i].backend = backend;
    return true;
}

bool devices_open_shared(const DeviceInfo *const *infos, size_t count, Device **devices,
                         Error *error)
{
    const Backend *backend = infos[0]->backend;
    for (size_t i = 0; i < count; i++) {
        if (infos[i]->backend != backend)
            return error_unsupported(error, "devices of different backends share no context");
        if (infos[i]->unusable)
            return error_unsupported(error, "%s", infos[i]->unusable);
    }
    if (!backend->open_shared)
        return error_unsupported(error, "the backend has a context for each device");

    for (size_t i = 0; i < count; i++) {
        devices[i] = alloc_array(1, sizeof(Device));
        devices[i]->info = infos[i];
    }
    if (backend->open_shared(devices, count, error))
        return true;

    for (size_t i = 0; i < count; i++) {
        free(devices[i]);
        devices[i] = NULL;
    }
    return false;
}

Buffer *sub_buffer_create(Buffer *whole, size_t offset, size_t bytes, Error *error)
{
    assert(offset + bytes <= whole->bytes);

    Device *device = whole->base.device;
    const Backend *backend = device->info->backend;
    if (!backend->sub_buffer_create) {
        error_unsupported(error, "the backend has no sub-buffers");
        return NULL;
    }

    Buffer *part = resource_new(device, RESOURCE_BUFFER, sizeof *part);
    part->bytes = bytes;
    return resource_keep_if(backend->sub_buffer_create(part, whole, offset, error), &part->base);
}

bool device_peer_access(const DeviceInfo *from, const DeviceInfo *to, bool *possible, Error *error)
{
    if (from->backend != to->backend || !from->backend->peer_access)
        return error_unsupported(error, "only CUDA reports it, between its own devices");
    return from->backend->peer_access(from, to, possible, error);
}
