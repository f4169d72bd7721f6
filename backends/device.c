/* Devices, and the life of what they own. */
#include "backends/backend_ops.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/clock.h"

Device *device_open(const DeviceInfo *info, Error *error)
{
    if (info->unusable) {
        error_format(error, !info->needs_other_build, "%s", info->unusable);
        return NULL;
    }

    Device *device = alloc_array(1, sizeof *device);
    device->info = info;
    if (info->backend->open(device, error))
        return device;

    free(device);
    return NULL;
}

void device_close(Device *device)
{
    if (!device)
        return;

    device_release_since(device, 0);
    device->info->backend->close(device);
    free(device);
}

const DeviceInfo *device_info(const Device *device)
{
    return device->info;
}

double device_host_clock_us(const Device *device)
{
    const Backend *backend = device->info->backend;
    return backend->host_clock_us ? backend->host_clock_us(device) : clock_now_us();
}

uint64_t device_mark(const Device *device)
{
    return device->next_serial;
}

void resource_release(Resource *resource)
{
    Device *device = resource->device;
    if (resource->handle)
        device->info->backend->release(resource);

    if (resource->older)
        resource->older->newer = resource->newer;
    if (resource->newer)
        resource->newer->older = resource->older;
    else
        device->newest = resource->older;
    free(resource);
}

void device_release_since(Device *device, uint64_t mark)
{
    Error ignored;
    for (Resource *at = device->newest; at && at->serial >= mark; at = at->older) {
        if (at->kind == RESOURCE_QUEUE)
            device->info->backend->finish((Queue *)at, &ignored);
    }

    for (Resource *at = device->newest; at && at->serial >= mark;) {
        Resource *older = at->older;
        resource_release(at);
        at = older;
    }
}

void *resource_new(Device *device, ResourceKind kind, size_t size)
{
    Resource *resource = alloc_array(1, size);
    *resource = (Resource){
        .device = device, .kind = kind, .serial = device->next_serial++, .older = device->newest};

    if (device->newest)
        device->newest->newer = resource;
    device->newest = resource;
    return resource;
}

void *resource_keep_if(bool created, Resource *resource)
{
    if (!created)
        resource_release(resource);
    return created ? resource : NULL;
}

uint32_t device_priority_count(Device *device)
{
    const Backend *backend = device->info->backend;
    return backend->priority_count ? backend->priority_count(device) : 0;
}

Queue *queue_create(Device *device, QueueParams params, Error *error)
{
    if (params.priority && params.priority > device_priority_count(device)) {
        error_unsupported(error, "the driver has no such queue priority");
        return NULL;
    }
    if (params.out_of_order && !device->info->features.out_of_order_queue) {
        error_unsupported(error, "the device has no out-of-order queue");
        return NULL;
    }

    Queue *queue = resource_new(device, RESOURCE_QUEUE, sizeof *queue);
    queue->params = params;
    return resource_keep_if(device->info->backend->queue_create(queue, error), &queue->base);
}

Event *event_create(Device *device, Error *error)
{
    const Backend *backend = device->info->backend;
    Event *event = resource_new(device, RESOURCE_EVENT, sizeof *event);
    return resource_keep_if(!backend->event_create || backend->event_create(event, error),
                            &event->base);
}

Buffer *buffer_create(Device *device, size_t bytes, Error *error)
{
    uint64_t limit = device->info->limits.max_buffer_bytes;
    if (bytes == 0 || (limit && bytes > limit)) {
        error_unsupported(error, "the device takes no buffer of %zu bytes", bytes);
        return NULL;
    }

    Buffer *buffer = resource_new(device, RESOURCE_BUFFER, sizeof *buffer);
    buffer->bytes = bytes;
    bool created = device->info->backend->buffer_create(buffer, error) ||
                   error_wrap(error, "allocating %zu bytes", bytes);
    return resource_keep_if(created, &buffer->base);
}

Pinned *pinned_create(Device *device, size_t bytes, Error *error)
{
    const Backend *backend = device->info->backend;
    if (!backend->pinned_create) {
        error_unsupported(error, "the driver pins no memory");
        return NULL;
    }

    Pinned *pinned = resource_new(device, RESOURCE_PINNED, sizeof *pinned);
    pinned->bytes = bytes;
    bool created =
        backend->pinned_create(pinned, error) || error_wrap(error, "pinning %zu bytes", bytes);
    return resource_keep_if(created, &pinned->base);
}

Graph *graph_record(Queue *queue, const Launch *launches, size_t count, Error *error)
{
    Device *device = queue->base.device;
    if (!device->info->features.graphs) {
        error_unsupported(error, "the device has no graphs");
        return NULL;
    }

    Graph *graph = resource_new(device, RESOURCE_GRAPH, sizeof *graph);
    return resource_keep_if(
        device->info->backend->graph_record(graph, queue, launches, count, error), &graph->base);
}
