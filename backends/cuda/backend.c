/* Contexts, streams, events and memory, and the backend's descriptor. */
#include "backends/cuda/cuda_backend.h"

#include <stdlib.h>

#include "core/alloc.h"

bool cuda_enter(const Resource *resource, Error *error)
{
    return cuda_check(cuda.context_set(resource->device->handle), "cuCtxSetCurrent", error);
}

CUstream cuda_stream(const Queue *queue)
{
    return ((const CudaQueue *)queue->base.handle)->stream;
}

static uint64_t address_of(const Buffer *buffer)
{
    return ((const CudaBuffer *)buffer->base.handle)->address;
}

static bool open_device(Device *device, Error *error)
{
    CUdevice id = 0;
    CUcontext context = NULL;
    if (!cuda_check(cuda.device_get(&id, (int)device->info->index), "cuDeviceGet", error) ||
        !cuda_check(cuda.context_retain(&context, id), "cuDevicePrimaryCtxRetain", error))
        return false;

    const DeviceInfo *info = device->info;
    if (info->whole_units && !cuda_part_context(id, info->limits.compute_units, &context, error)) {
        cuda.context_release(id);
        return false;
    }

    device->handle = context;
    return true;
}

static void close_device(Device *device)
{
    CUdevice id = 0;
    if (cuda.device_get(&id, (int)device->info->index) == CUDA_SUCCESS)
        cuda.context_release(id);
}

static void release_queue(CudaQueue *queue)
{
    if (queue->start)
        cuda.event_destroy(queue->start);
    if (queue->end)
        cuda.event_destroy(queue->end);
    if (queue->stream)
        cuda.stream_destroy(queue->stream);
    free(queue);
}

static void release(Resource *resource)
{
    Error ignored;
    cuda_enter(resource, &ignored);

    switch (resource->kind) {
    case RESOURCE_PROGRAM:
        cuda.module_unload(resource->handle);
        break;
    case RESOURCE_KERNEL:
        free(resource->handle);
        break;
    case RESOURCE_BUFFER:
        if (!((const CudaBuffer *)resource->handle)->is_part)
            cuda.memory_free(address_of((Buffer *)resource));
        free(resource->handle);
        break;
    case RESOURCE_QUEUE:
        release_queue(resource->handle);
        break;
    case RESOURCE_EVENT:
        cuda.event_destroy(resource->handle);
        break;
    case RESOURCE_GRAPH:
        cuda.graph_exec_destroy(resource->handle);
        break;
    case RESOURCE_PINNED:
        cuda.pinned_free(resource->handle);
        break;
    case RESOURCE_SAMPLER:
        break;
    }
}

static bool new_event(CUevent *event, unsigned flags, Error *error)
{
    return cuda_check(cuda.event_create(event, flags), "cuEventCreate", error);
}

/* A stream with a lower number goes first. Returns how many priorities there are. */
static uint32_t priority_range(const Device *device, int *lowest)
{
    int highest = 0;
    bool known = cuda.priority_range && cuda.stream_with_priority &&
                 cuda.context_set(device->handle) == CUDA_SUCCESS &&
                 cuda.priority_range(lowest, &highest) == CUDA_SUCCESS;
    return known && highest < *lowest ? (uint32_t)(*lowest - highest + 1) : 0;
}

static uint32_t priority_count(Device *device)
{
    int lowest = 0;
    return priority_range(device, &lowest);
}

static CUresult new_stream(const Queue *queue, CUstream *stream)
{
    if (!queue->params.priority)
        return cuda.stream_create(stream, CU_STREAM_NON_BLOCKING);

    int lowest = 0;
    priority_range(queue->base.device, &lowest);
    return cuda.stream_with_priority(stream, CU_STREAM_NON_BLOCKING,
                                     lowest + 1 - (int)queue->params.priority);
}

static bool create_queue(Queue *queue, Error *error)
{
    CudaQueue *handle = alloc_array(1, sizeof *handle);
    queue->base.handle = handle;

    if (!cuda_enter(&queue->base, error) ||
        !cuda_check(new_stream(queue, &handle->stream), "cuStreamCreate", error))
        return false;
    return !queue->params.timed || (new_event(&handle->start, CU_EVENT_DEFAULT, error) &&
                                    new_event(&handle->end, CU_EVENT_DEFAULT, error));
}

static bool create_event(Event *event, Error *error)
{
    CUevent handle = NULL;
    if (!cuda_enter(&event->base, error) || !new_event(&handle, CU_EVENT_DISABLE_TIMING, error))
        return false;

    event->base.handle = handle;
    return true;
}

static bool create_buffer(Buffer *buffer, Error *error)
{
    CUdeviceptr address = 0;
    if (!cuda_enter(&buffer->base, error) ||
        !cuda_check(cuda.memory_allocate(&address, buffer->bytes), "cuMemAlloc", error))
        return false;

    CudaBuffer *handle = alloc_array(1, sizeof *handle);
    handle->address = address;
    buffer->base.handle = handle;
    return true;
}

static bool create_pinned(Pinned *pinned, Error *error)
{
    if (!cuda.pinned_allocate || !cuda.pinned_free)
        return error_unsupported(error, "the driver pins no memory");
    if (!cuda_enter(&pinned->base, error) ||
        !cuda_check(cuda.pinned_allocate(&pinned->memory, pinned->bytes, 0), "cuMemHostAlloc",
                    error))
        return false;

    pinned->base.handle = pinned->memory;
    return true;
}

static bool create_sub_buffer(Buffer *part, const Buffer *whole, size_t offset, Error *error)
{
    (void)error;
    CudaBuffer *handle = alloc_array(1, sizeof *handle);
    *handle = (CudaBuffer){address_of(whole) + offset, .is_part = true};
    part->base.handle = handle;
    return true;
}

static bool write_buffer(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.memory_write(address_of(buffer), from, bytes, cuda_stream(queue)),
                      "cuMemcpyHtoDAsync", error);
}

static bool read_buffer(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.memory_read(to, address_of(buffer), bytes, cuda_stream(queue)),
                      "cuMemcpyDtoHAsync", error);
}

static bool clear_buffer(Queue *queue, Buffer *buffer, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.memory_set(address_of(buffer), 0, buffer->bytes, cuda_stream(queue)),
                      "cuMemsetD8Async", error);
}

static bool copy_buffer(Queue *queue, const Buffer *from, Buffer *to, size_t bytes, Error *error)
{
    return cuda_enter(&queue->base, error) &&
           cuda_check(cuda.memory_copy(address_of(to), address_of(from), bytes, cuda_stream(queue)),
                      "cuMemcpyDtoDAsync", error);
}

const Backend cuda_backend = {
    .name = "cuda",
    .list = cuda_list,
    .open = open_device,
    .close = close_device,
    .release = release,
    .program_build = cuda_program_build,
    .kernel_create = cuda_kernel_create,
    .queue_create = create_queue,
    .event_create = create_event,
    .buffer_create = create_buffer,
    .buffer_write = write_buffer,
    .buffer_read = read_buffer,
    .buffer_clear = clear_buffer,
    .buffer_copy = copy_buffer,
    .pinned_create = create_pinned,
    .upload = write_buffer,
    .download = read_buffer,
    .launch = cuda_launch,
    .flush = cuda_flush,
    .finish = cuda_finish,
    .run_timed = cuda_run_timed,
    .restrict_units = cuda_restrict_units,
    .priority_count = priority_count,
    .suggested_local = cuda_suggested_local,
    .occupancy = cuda_occupancy,
    .resident_clusters = cuda_resident_clusters,
    .graph_record = cuda_graph_record,
    .graph_launch = cuda_graph_launch,
    .kernel_limits = cuda_kernel_limits,
    .program_variable = cuda_program_variable,
    .buffer_address = address_of,
    .sub_buffer_create = create_sub_buffer,
    .peer_access = cuda_peer_access,
};
