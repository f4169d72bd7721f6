/* Transfers that do not wait, and pinned memory. OpenCL has no call for the latter: the vendors pin
 * a buffer that is allocated on the host, for as long as it is mapped. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>

#include "core/alloc.h"

/* Pinned.base.handle */
typedef struct {
    cl_command_queue queue; /* its own, since it may outlive any other */
    cl_mem buffer;
} Mapping;

bool opencl_pinned_create(Pinned *pinned, Error *error)
{
    const OpenclDevice *device = pinned->base.device->handle;
    Mapping *mapping = alloc_array(1, sizeof *mapping);
    pinned->base.handle = mapping;

    cl_int status = CL_SUCCESS;
    mapping->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
    if (!opencl_check(status, "clCreateCommandQueue", error))
        return false;

    mapping->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                     pinned->bytes, NULL, &status);
    if (!opencl_check_optional(status, "clCreateBuffer", error))
        return false;

    pinned->memory =
        clEnqueueMapBuffer(mapping->queue, mapping->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           pinned->bytes, 0, NULL, NULL, &status);
    return opencl_check_optional(status, "clEnqueueMapBuffer", error);
}

void opencl_pinned_release(Pinned *pinned)
{
    Mapping *mapping = pinned->base.handle;
    if (pinned->memory) {
        clEnqueueUnmapMemObject(mapping->queue, mapping->buffer, pinned->memory, 0, NULL, NULL);
        clFinish(mapping->queue);
    }
    if (mapping->buffer)
        clReleaseMemObject(mapping->buffer);
    if (mapping->queue)
        clReleaseCommandQueue(mapping->queue);
    free(mapping);
}

bool opencl_upload(Queue *queue, Buffer *buffer, const void *from, size_t bytes, Error *error)
{
    cl_int status = clEnqueueWriteBuffer(queue->base.handle, buffer->base.handle, CL_FALSE, 0,
                                         bytes, from, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueWriteBuffer", error);
}

bool opencl_download(Queue *queue, const Buffer *buffer, void *to, size_t bytes, Error *error)
{
    cl_int status = clEnqueueReadBuffer(queue->base.handle, buffer->base.handle, CL_FALSE, 0, bytes,
                                        to, 0, NULL, NULL);
    return opencl_check(status, "clEnqueueReadBuffer", error);
}
