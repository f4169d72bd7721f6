/* Contexts, queues and buffers, and the backend's descriptor. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"

static SuggestLocalSize find_suggest_local_size(cl_platform_id platform, cl_device_id id)
{
    if (!opencl_has_extension(id, "cl_khr_suggested_local_work_size"))
        return NULL;

    SuggestLocalSize function = NULL;
    void *address =
        clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSuggestedLocalWorkSizeKHR");
    memcpy(&function, &address, sizeof function);
    return function;
}

static bool find_platform(Device *const *devices, size_t count, cl_platform_id *platform,
                          Error *error)
{
    for (size_t i = 0; i < count; i++) {
        cl_platform_id own = NULL;
        cl_int status = clGetDeviceInfo(devices[i]->info->handle, CL_DEVICE_PLATFORM,
                                        sizeof(cl_platform_id), &own, NULL);
        if (!opencl_check(status, "clGetDeviceInfo", error))
            return false;
        if (i > 0 && own != *platform)
            return error_unsupported(error, "devices of different platforms share no context");
        *platform = own;
    }
    return true;
}

static bool open_shared(Device *const *devices, size_t count, Error *error)
{
    cl_platform_id platform = NULL;
    if (!find_platform(devices, count, &platform, error))
        return false;

    cl_device_id *ids = temp_array(count, sizeof(cl_device_id));
    for (size_t i = 0; i < count; i++)
        ids[i] = devices[i]->info->handle;

    cl_int status = CL_SUCCESS;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_context context = clCreateContext(properties, (cl_uint)count, ids, NULL, NULL, &status);

    for (size_t i = 0; status == CL_SUCCESS && i < count; i++) {
        /* Each device releases the context as it closes. */
        if (i > 0)
            clRetainContext(context);

        OpenclDevice *handle = alloc_array(1, sizeof *handle);
        *handle = (OpenclDevice){ids[i], context, find_suggest_local_size(platform, ids[i])};
        devices[i]->handle = handle;
    }
    return count > 1 ? opencl_check_optional(status, "clCreateContext", error)
                     : opencl_check(status, "clCreateContext", error);
}

static bool open_device(Device *device, Error *error)
{
    return open_shared(&device, 1, error);
}

static void close_device(Device *device)
{
    OpenclDevice *handle = device->handle;
    clReleaseContext(handle->context);
    free(handle);
}

static void release(Resource *resource)
{
    switch (resource->kind) {
    case RESOURCE_PROGRAM:
        clReleaseProgram(resource->handle);
        break;
    case RESOURCE_KERNEL:
        clReleaseKernel(resource->handle);
        break;
    case RESOURCE_BUFFER:
        clReleaseMemObject(resource->handle);
        break;
    case RESOURCE_QUEUE:
        clReleaseCommandQueue(resource->handle);
        break;
    case RESOURCE_EVENT:
        clReleaseEvent(resource->handle);
        break;
    case RESOURCE_SAMPLER:
        clReleaseSampler(resource->handle);
        break;
    case RESOURCE_PINNED:
        opencl_pinned_release((Pinned *)resource);
        break;
    case RESOURCE_GRAPH:
        break;
    }
}

static const cl_queue_priority_khr PRIORITIES[] = {
    CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PRIORITY_MED_KHR, CL_QUEUE_PRIORITY_HIGH_KHR};

static uint32_t priority_count(Device *device)
{
    return opencl_has_priorities(device->info->handle) ? COUNT_OF(PRIORITIES) : 0;
}

static bool create_queue(Queue *queue, Error *error)
{
    const OpenclDevice *device = queue->base.device->handle;
    cl_command_queue_properties properties = 0;
    if (queue->params.timed)
        properties |= CL_QUEUE_PROFILING_ENABLE;
    if (queue->params.out_of_order)
        properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

    cl_int status = CL_SUCCESS;
    if (queue->params.priority) {
        cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, properties, CL_QUEUE_PRIORITY_KHR,
                                      PRIORITIES[queue->params.priority - 1], 0};
        queue->base.handle =
            clCreateCommandQueueWithProperties(device->context, device->id, list, &status);
    } else {
        queue->base.handle = clCreateCommandQueue(device->context, device->id, properties, &status);
    }
    if (opencl_check(status, "clCreateCommandQueue", error))
        return true;

    error->unsupported = status == CL_INVALID_QUEUE_PROPERTIES;
    return false;
}

bool opencl_queue_renew(Queue *queue, Error *error)
{
    Queue fresh = *queue;
    if (!create_queue(&fresh, error))
        return false;

    clReleaseCommandQueue(queue->base.handle);
    queue->base.handle = fresh.base.handle;
    return true;
}

static bool create_buffer(Buffer *buffer, Error *error)
{
    const OpenclDevice *device = buffer->base.device->handle;
    cl_int status = CL_SUCCESS;
    buffer->base.handle =
        clCreateBuffer(device->context, CL_MEM_READ_WRITE, buffer->bytes, NULL, &status);
    return opencl_check(status, "clCreateBuffer", error);
}

static bool write_buffer(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error)
{
    cl_int status = clEnqueueWriteBuffer(queue->base.handle, buffer->base.handle, CL_TRUE, 0, bytes,
                                         from, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueWriteBuffer", error);
}

static bool read_buffer(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error)
{
    cl_int status = clEnqueueReadBuffer(queue->base.handle, buffer->base.handle, CL_TRUE, 0, bytes,
                                        to, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueReadBuffer", error);
}

static bool clear_buffer(Queue *queue, Buffer *buffer, Error *error)
{
    /* Some drivers fill one pattern at a time, so a wider one is faster. */
    const cl_uint zero = 0;
    size_t pattern_bytes = buffer->bytes % sizeof zero == 0 ? sizeof zero : 1;

    cl_int status = clEnqueueFillBuffer(queue->base.handle, buffer->base.handle, &zero,
                                        pattern_bytes, 0, buffer->bytes, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueFillBuffer", error);
}

static bool copy_buffer(Queue *queue, const Buffer *from, Buffer *to, size_t bytes, Error *error)
{
    cl_int status = clEnqueueCopyBuffer(queue->base.handle, from->base.handle, to->base.handle, 0,
                                        0, bytes, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueCopyBuffer", error);
}

static bool flush(Queue *queue, Error *error)
{
    return opencl_check(clFlush(queue->base.handle), "clFlush", error);
}

const Backend opencl_backend = {
    .name = "opencl",
    .compiles = true,
    .configure = opencl_configure,
    .drivers = opencl_drivers,
    .isolate = opencl_isolate,
    .list = opencl_list,
    .open = open_device,
    .close = close_device,
    .release = release,
    .program_build = opencl_program_build,
    .kernel_create = opencl_kernel_create,
    .queue_create = create_queue,
    .buffer_create = create_buffer,
    .buffer_write = write_buffer,
    .buffer_read = read_buffer,
    .buffer_clear = clear_buffer,
    .buffer_copy = copy_buffer,
    .pinned_create = opencl_pinned_create,
    .upload = opencl_upload,
    .download = opencl_download,
    .launch = opencl_launch,
    .flush = flush,
    .finish = opencl_finish,
    .run_timed = opencl_run_timed,
    .restrict_units = opencl_restrict_units,
    .priority_count = priority_count,
    .kernel_signature = opencl_kernel_signature,
    .kernel_names = opencl_kernel_names,
    .program_binary = opencl_program_binary,
    .suggested_local = opencl_suggested_local,
    .kernel_limits = opencl_kernel_limits,
    .partition = opencl_partition,
    .open_shared = open_shared,
    .sub_buffer_create = opencl_sub_buffer_create,
    .image_create = opencl_image_create,
    .image_sampler_create = opencl_image_sampler_create,
    .image_copy = opencl_image_copy,
};
