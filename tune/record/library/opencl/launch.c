/* The program's launches. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "tune/record/library/opencl/capture.h"

typedef cl_int(CL_API_CALL *SuggestLocal)(cl_command_queue, cl_kernel, cl_uint, const size_t *,
                                          const size_t *, size_t *);

/* The function of cl_khr_suggested_local_work_size, or NULL if the device lacks it. */
static SuggestLocal find_suggest_local(cl_device_id device)
{
    size_t bytes = 0;
    real()->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes);
    char *extensions = recorder_alloc(bytes + 1);
    cl_platform_id platform = NULL;
    if (extensions &&
        real()->clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, bytes, extensions, NULL) ==
            CL_SUCCESS &&
        strstr(extensions, "cl_khr_suggested_local_work_size"))
        real()->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                                NULL);
    free(extensions);

    void *address = platform ? real()->clGetExtensionFunctionAddressForPlatform(
                                   platform, "clGetKernelSuggestedLocalWorkSizeKHR")
                             : NULL;
    SuggestLocal suggest = NULL;
    memcpy(&suggest, &address, sizeof suggest);
    return suggest;
}

/* The size that the kernel requires, or else the one that the driver says it would choose. */
static void ask_chosen_local(const LaunchCall *call, cl_device_id device, uint64_t chosen[3])
{
    size_t sides[3] = {0};
    real()->clGetKernelWorkGroupInfo(call->kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof sides, sides, NULL);

    SuggestLocal suggest = sides[0] ? NULL : find_suggest_local(device);
    if (suggest && suggest(call->queue, call->kernel, call->dims, call->offset, call->global,
                           sides) != CL_SUCCESS)
        return;

    for (size_t d = 0; d < call->dims; d++) {
        if (sides[d] == 0)
            return;
    }
    for (size_t d = 0; d < call->dims; d++)
        chosen[d] = sides[d];
}

/* False for a launch with no items, and for sizes that no driver takes. */
static bool make_key(const LaunchCall *call, const WatchedKernel *kernel, ShapeKey *key)
{
    const size_t largest_side = (size_t)1 << 48;

    *key = (ShapeKey){.kernel = kernel->hash, .dims = call->dims};
    if (call->dims < 1 || call->dims > 3 || !call->global)
        return false;

    for (size_t d = 0; d < call->dims; d++) {
        key->global[d] = call->global[d];
        key->local[d] = call->local ? call->local[d] : 0;
        if (key->global[d] == 0 || key->global[d] > largest_side ||
            (call->local && (key->local[d] == 0 || key->local[d] > UINT32_MAX)))
            return false;
    }

    recorder_lock();
    for (size_t i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].set_as == SET_WITHOUT_VALUE)
            key->passed_local_bytes += kernel->arguments[i].bytes;
    }
    recorder_unlock();
    return true;
}

static LaunchedShape *find_shape(const LaunchCall *call, const WatchedKernel *kernel,
                                 cl_device_id device)
{
    ShapeKey key;
    if (!make_key(call, kernel, &key) || !device_number(device, &key.device))
        return NULL;

    LaunchedShape *shape = shape_find(&key);
    if (shape)
        return shape;

    cl_ulong local_bytes = 0;
    real()->clGetKernelWorkGroupInfo(call->kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                     sizeof local_bytes, &local_bytes, NULL);
    ShapeFacts facts = {.name = kernel->name, .local_bytes = local_bytes};
    if (!call->local)
        ask_chosen_local(call, device, facts.chosen_local);
    return shape_add(&key, &facts);
}

static cl_int launch(const LaunchCall *call, bool is_task, cl_event *event)
{
    int program_errno = errno;
    Command command;
    command_start(&command, call->queue, event);

    const WatchedKernel *kernel = command.is_timed ? kernel_find(call->kernel) : NULL;
    LaunchedShape *shape = kernel ? find_shape(call, kernel, command.queue.device) : NULL;
    if (!shape)
        command = (Command){.event = event};
    Capture *capture =
        shape && shape_claim(shape) ? capture_start(call, &command.queue, kernel, shape) : NULL;

    cl_int status = is_task ? real()->clEnqueueTask(call->queue, call->kernel, call->wait_count,
                                                    call->waits, command.event)
                            : real()->clEnqueueNDRangeKernel(
                                  call->queue, call->kernel, call->dims, call->offset, call->global,
                                  call->local, call->wait_count, call->waits, command.event);

    if (shape && status == CL_SUCCESS)
        shape_log_queued(shape);
    if (capture)
        capture_end(capture, status == CL_SUCCESS ? *command.event : NULL);
    command_end(&command, status, shape);
    if (capture)
        commands_collect();

    errno = program_errno;
    return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    LaunchCall call = {command_queue,           kernel,           work_dim,
                       global_work_offset,      global_work_size, local_work_size,
                       num_events_in_wait_list, event_wait_list};
    return launch(&call, false, event);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event)
{
    const size_t one = 1;
    LaunchCall call = {command_queue,           kernel,         1, NULL, &one, &one,
                       num_events_in_wait_list, event_wait_list};
    return launch(&call, true, event);
}
