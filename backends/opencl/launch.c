#include "backends/opencl/opencl.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"

typedef struct {
    size_t size[MAX_DIMS];
} Sizes;

static Sizes sizes_of(Shape shape)
{
    return (Sizes){{shape.size[0], shape.size[1], shape.size[2]}};
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, const Arg *arg)
{
    if (arg->kind == ARG_BUFFER) {
        cl_mem memory = arg->as.buffer->base.handle;
        return clSetKernelArg(kernel, index, sizeof(cl_mem), &memory);
    }

    /* OpenCL has no empty local array. */
    if (arg->kind == ARG_LOCAL)
        return clSetKernelArg(kernel, index, arg->bytes ? arg->bytes : sizeof(cl_uint), NULL);
    return clSetKernelArg(kernel, index, arg->bytes, arg_value_bytes(arg));
}

static bool set_arguments(const Launch *launch, Error *error)
{
    uint64_t local_limit = launch->kernel->base.device->info->limits.local_memory_bytes;
    uint64_t local_bytes = 0;

    const Arg *arg = NULL;
    for (cl_uint i = 0; (arg = launch_arg(launch, i)); i++) {
        /* The launch should refuse this, but PoCL accepts it and then aborts. */
        local_bytes += arg->kind == ARG_LOCAL ? arg->bytes : 0;
        if (local_limit && local_bytes > local_limit)
            return error_unsupported(error, "a group cannot have %" PRIu64 " bytes of local memory",
                                     local_bytes);

        if (!opencl_check(set_argument(launch->kernel->base.handle, i, arg), "clSetKernelArg",
                          error))
            return error_wrap(error, "argument %u", i + 1);
    }
    return true;
}

static cl_int submit(Queue *queue, const Launch *launch, cl_event *done)
{
    Sizes offset = sizes_of(launch->offset);
    Sizes global = sizes_of(launch->global);
    Sizes local = sizes_of(launch->local);
    cl_event after = launch->after ? launch->after->base.handle : NULL;

    return clEnqueueNDRangeKernel(queue->base.handle, launch->kernel->base.handle,
                                  launch->global.dims, launch->offset.dims ? offset.size : NULL,
                                  global.size, launch->local.dims ? local.size : NULL,
                                  after ? 1 : 0, after ? &after : NULL, done);
}

static bool enqueue(Queue *queue, const Launch *launch, cl_event *done, Error *error)
{
    if (!set_arguments(launch, error))
        return false;

    /* This status also comes from a lost device or a full queue, and then is no limit. */
    cl_int status = submit(queue, launch, done);
    if (status == CL_OUT_OF_RESOURCES) {
        if (!opencl_finish(queue, error))
            return false;
        status = submit(queue, launch, done);
    }
    if (opencl_check(status, "clEnqueueNDRangeKernel", error))
        return true;

    /* Too many registers or too much local memory for the group is "out of resources". */
    error->unsupported = launch->local.dims &&
                         (status == CL_INVALID_WORK_GROUP_SIZE ||
                          status == CL_INVALID_WORK_ITEM_SIZE || status == CL_OUT_OF_RESOURCES);
    return false;
}

/* Whether the group is over the kernel's reported limit, and no such group has run yet. Some
 * drivers run it, some refuse it, and some accept it and fail its event later. */
static bool is_unproven(const Launch *launch)
{
    const Kernel *kernel = launch->kernel;
    return launch->local.dims && kernel->limits.max_group_size &&
           shape_items(launch->local) >
               max_u64(kernel->limits.max_group_size, kernel->proven_group_size);
}

/* Waits for the launch. If an unproven group failed and the device still works, that is a refusal.
 */
static bool await_launch(Queue *queue, const Launch *launch, cl_event done, Error *error)
{
    bool unproven = is_unproven(launch);
    cl_int status = clWaitForEvents(1, &done);

    /* The event knows the cause, where the wait only says that it failed. */
    cl_int outcome = CL_COMPLETE;
    if (status != CL_SUCCESS || unproven)
        clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);

    if (outcome < 0 ? opencl_check(outcome, "the launch", error)
                    : opencl_check(status, "clWaitForEvents", error)) {
        if (unproven)
            launch->kernel->proven_group_size = shape_items(launch->local);
        return true;
    }

    Error lost;
    error->unsupported =
        unproven && !error->out_of_memory && opencl_queue_renew(queue, &lost) &&
        clEnqueueMarkerWithWaitList(queue->base.handle, 0, NULL, NULL) == CL_SUCCESS &&
        opencl_finish(queue, &lost);
    return false;
}

bool opencl_launch(Queue *queue, const Launch *launch, Error *error)
{
    cl_event done = NULL;
    bool unproven = is_unproven(launch);
    if (!enqueue(queue, launch, launch->signal || unproven ? &done : NULL, error))
        return false;

    bool ok = !unproven || await_launch(queue, launch, done, error);
    if (!ok || !launch->signal) {
        if (done)
            clReleaseEvent(done);
        return ok;
    }

    if (launch->signal->base.handle)
        clReleaseEvent(launch->signal->base.handle);
    launch->signal->base.handle = done;

    /* Another queue may wait for an event only once its own queue is flushed. */
    return queue_flush(queue, error);
}

/* Before Mesa 23.2, rusticl waits only for work that is not yet flushed. */
static bool finish_needs_marker(const DeviceInfo *info)
{
    const long last_affected = 23;
    return text_equal(info->platform, "rusticl") && strtol(info->driver, NULL, 10) <= last_affected;
}

bool opencl_finish(Queue *queue, Error *error)
{
    /* Elsewhere the marker would only add to what is timed. */
    if (finish_needs_marker(queue->base.device->info) &&
        !opencl_check(clEnqueueMarkerWithWaitList(queue->base.handle, 0, NULL, NULL),
                      "clEnqueueMarkerWithWaitList", error))
        return false;
    return opencl_check(clFinish(queue->base.handle), "clFinish", error);
}

static bool event_time_ns(cl_event event, cl_profiling_info key, cl_ulong *time_ns)
{
    return clGetEventProfilingInfo(event, key, sizeof *time_ns, time_ns, NULL) == CL_SUCCESS;
}

bool opencl_run_timed(Queue *queue, const Launch *launch, double *device_us, Error *error)
{
    cl_event done = NULL;
    if (!enqueue(queue, launch, &done, error))
        return false;

    cl_ulong start_ns = 0;
    cl_ulong end_ns = 0;
    bool ok = await_launch(queue, launch, done, error);
    if (ok && event_time_ns(done, CL_PROFILING_COMMAND_START, &start_ns) &&
        event_time_ns(done, CL_PROFILING_COMMAND_END, &end_ns))
        *device_us = (double)(int64_t)(end_ns - start_ns) / 1e3;

    clReleaseEvent(done);
    return ok;
}

bool opencl_suggested_local(Queue *queue, const Launch *launch, Shape *local, Error *error)
{
    const OpenclDevice *device = queue->base.device->handle;
    if (!device->suggest_local_size)
        return error_unsupported(error, "the driver lacks cl_khr_suggested_local_work_size");
    if (!set_arguments(launch, error))
        return false;

    Sizes offset = sizes_of(launch->offset);
    Sizes global = sizes_of(launch->global);
    Sizes suggested = {{0}};
    cl_int status =
        device->suggest_local_size(queue->base.handle, launch->kernel->base.handle,
                                   launch->global.dims, offset.size, global.size, suggested.size);

    for (size_t d = 0; d < launch->global.dims; d++)
        local->size[d] = suggested.size[d];
    return opencl_check(status, "clGetKernelSuggestedLocalWorkSizeKHR", error);
}
