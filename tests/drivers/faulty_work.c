/* The faulty driver's contexts and all that they own. Actions beyond those of fault.h:
 *
 *   clEnqueueNDRangeKernel    idle: run nothing; short: leave out the last group; twice: repeat
 *   clEnqueueReadBuffer       corrupt: add one to every word
 *   clCreateCommandQueue      no-profiling: refuse a queue with profiling
 *   clGetEventProfilingInfo   scale: multiply durations by FAULT_TIME_SCALE, such as 0, -1 or 42
 */
#include "tests/drivers/faulty_opencl.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CONTEXT_DEVICES = 256,
    MAX_NAME_BYTES = 256
};

static bool fails(cl_int status, cl_int *out)
{
    if (out)
        *out = status;
    return status != CL_SUCCESS;
}

static const cl_device_id *real_devices(const cl_device_id *ids, cl_uint count, cl_device_id *room)
{
    for (cl_uint i = 0; i < count; i++)
        room[i] = real_device(ids[i]);
    return ids ? room : NULL;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *status)
{
    (void)properties;
    cl_device_id room[MAX_CONTEXT_DEVICES];
    if (fails(fault_status("clCreateContext"), status))
        return NULL;
    return adopt(
        real->clCreateContext(NULL, count, real_devices(ids, count, room), notify, user, status));
}

static cl_int release_context(cl_context context)
{
    cl_int status = fault_status("clReleaseContext");
    return status ? status : real->clReleaseContext(context);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *status)
{
    bool refused = (properties & CL_QUEUE_PROFILING_ENABLE) &&
                   fault_does("clCreateCommandQueue", "no-profiling");
    if (fails(refused ? CL_INVALID_QUEUE_PROPERTIES : fault_status("clCreateCommandQueue"), status))
        return NULL;
    return adopt(real->clCreateCommandQueue(context, real_device(id), properties, status));
}

/* wgprobe gives the queue's flags first, and then its priority. */
static cl_command_queue create_queue_with(cl_context context, cl_device_id id,
                                          const cl_queue_properties *list, cl_int *status)
{
    FILE *mark = fopen(fault_text("FAULT_MARK", ""), "ae");
    if (!mark || list[0] != CL_QUEUE_PROPERTIES || list[2] != CL_QUEUE_PRIORITY_KHR)
        abort();

    fprintf(mark, "%u\n", (unsigned)list[3]);
    fclose(mark);
    return create_queue(context, id, list[1], status);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status)
{
    bool too_large = (double)bytes > fault_number("FAULT_MAX_BUFFER", HUGE_VAL);
    if (fails(too_large ? CL_INVALID_BUFFER_SIZE : fault_status("clCreateBuffer"), status))
        return NULL;
    return real->clCreateBuffer(context, flags, bytes, host, status);
}

/* wgprobe gives one terminated string. */
static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *status)
{
    if (count != 1 || lengths)
        abort();

    const char *parts[] = {fault_picks_source(*texts) ? fault_text("FAULT_PRELUDE", "") : "",
                           *texts};
    cl_program program = adopt(real->clCreateProgramWithSource(context, 2, parts, NULL, status));
    fault_program_created(program, *texts);
    return program;
}

static cl_int release_program(cl_program program)
{
    fault_program_released(program);
    return real->clReleaseProgram(program);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *ids,
                            const char *options, void (*notify)(cl_program, void *), void *user)
{
    cl_device_id room[MAX_CONTEXT_DEVICES];
    cl_int status = fault_status("clBuildProgram");
    return status ? status
                  : real->clBuildProgram(program, count, real_devices(ids, count, room), options,
                                         notify, user);
}

static cl_int build_info(cl_program program, cl_device_id id, cl_program_build_info key,
                         size_t room, void *value, size_t *size)
{
    return real->clGetProgramBuildInfo(program, real_device(id), key, room, value, size);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    if (fails(fault_status("clCreateKernel"), status))
        return NULL;
    return adopt(real->clCreateKernel(program, name, status));
}

static cl_int kernel_info(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info key,
                          size_t room, void *value, size_t *size)
{
    cl_int status = real->clGetKernelWorkGroupInfo(kernel, real_device(id), key, room, value, size);
    if (key == CL_KERNEL_WORK_GROUP_SIZE && value)
        *(size_t *)value = (size_t)fault_number("FAULT_MAX_GROUP", (double)*(size_t *)value);
    return status;
}

typedef struct {
    size_t global[3];
    size_t local[3];
    bool has_local;
} Range;

/* Under a limit of its own, this driver splits by the largest divisor. */
static cl_int apply_limits(cl_kernel kernel, Range *range)
{
    if (getenv("FAULT_MAX_LOCAL")) {
        cl_ulong bytes = 0;
        real->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                       NULL);
        if ((double)bytes > fault_number("FAULT_MAX_LOCAL", 0))
            return CL_OUT_OF_RESOURCES;
    }

    size_t limit = (size_t)fault_number("FAULT_MAX_GROUP", 0);
    if (limit && !range->has_local) {
        range->has_local = true;
        range->local[0] = limit;
        while (range->global[0] % range->local[0] != 0)
            range->local[0]--;
    }
    bool too_large = limit && range->local[0] * range->local[1] * range->local[2] > limit;
    return too_large ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS;
}

/* What the next clFinish returns, after a launch that failed late and has no event. */
static cl_int late_failure;

static cl_int fail_late(cl_command_queue queue, cl_event *done)
{
    if (!done) {
        late_failure = CL_OUT_OF_RESOURCES;
        return CL_SUCCESS;
    }

    cl_context context = NULL;
    real->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    *done = adopt(real->clCreateUserEvent(context, NULL));
    return real->clSetUserEventStatus(*done, CL_OUT_OF_RESOURCES);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset,
                     const size_t *global, const size_t *local, cl_uint wait_count,
                     const cl_event *waits, cl_event *done)
{
    static const char CALL[] = "clEnqueueNDRangeKernel";

    char name[MAX_NAME_BYTES] = "";
    real->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    fault_kernel_launched(name);

    Range range = {{1, 1, 1}, {1, 1, 1}, local != NULL};
    for (cl_uint d = 0; d < dims; d++) {
        range.global[d] = global[d];
        range.local[d] = local ? local[d] : 1;
    }

    cl_int status = apply_limits(kernel, &range);
    if (status == CL_INVALID_WORK_GROUP_SIZE && getenv("FAULT_FAILS_LATE"))
        return fail_late(queue, done);
    if (status != CL_SUCCESS || fails(fault_status(CALL), &status))
        return status;

    if (range.global[0] > range.local[0] && fault_does(CALL, "short"))
        range.global[0] -= range.local[0];
    local = range.has_local ? range.local : NULL;

    if (fault_does(CALL, "twice"))
        real->clEnqueueNDRangeKernel(queue, kernel, dims, offset, range.global, local, wait_count,
                                     waits, NULL);
    status = fault_does(CALL, "idle")
                 ? real->clEnqueueMarkerWithWaitList(queue, wait_count, waits, done)
                 : real->clEnqueueNDRangeKernel(queue, kernel, dims, offset, range.global, local,
                                                wait_count, waits, done);
    if (status == CL_SUCCESS && done)
        adopt(*done);
    return status;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *to, cl_uint wait_count, const cl_event *waits,
                          cl_event *done)
{
    (void)blocking;
    cl_int status = fault_status("clEnqueueReadBuffer");
    if (status != CL_SUCCESS)
        return status;

    status = real->clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, to, wait_count, waits,
                                       done);
    if (fault_does("clEnqueueReadBuffer", "corrupt")) {
        for (size_t at = 0; at < bytes; at += sizeof(cl_uint))
            ((unsigned char *)to)[at]++;
    }
    return status;
}

static cl_int marker(cl_command_queue queue, cl_uint count, const cl_event *waits, cl_event *done)
{
    cl_int status = fault_status("clEnqueueMarkerWithWaitList");
    return status ? status : real->clEnqueueMarkerWithWaitList(queue, count, waits, done);
}

/* A failure still waits, since the real driver is in fact at work on the caller's buffers. */
static cl_int finish(cl_command_queue queue)
{
    cl_int waited = real->clFinish(queue);
    cl_int status = late_failure ? late_failure : fault_status("clFinish");
    late_failure = CL_SUCCESS;
    return status ? status : waited;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    cl_int waited = real->clWaitForEvents(count, events);
    cl_int status = fault_status("clWaitForEvents");
    return status ? status : waited;
}

static cl_int event_time(cl_event event, cl_profiling_info key, size_t room, void *value,
                         size_t *size)
{
    cl_int status = fault_status("clGetEventProfilingInfo");
    if (status != CL_SUCCESS)
        return status;

    status = real->clGetEventProfilingInfo(event, key, room, value, size);
    if (key == CL_PROFILING_COMMAND_END && fault_does("clGetEventProfilingInfo", "scale")) {
        cl_ulong *end = value;
        cl_ulong start = 0;
        real->clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                                      NULL);
        double scaled = (double)(*end - start) * fault_number("FAULT_TIME_SCALE", 1);
        *end = start + (cl_ulong)(cl_long)scaled;
    }
    return status;
}

void add_work_functions(cl_icd_dispatch *functions)
{
    functions->clCreateContext = create_context;
    functions->clReleaseContext = release_context;
    functions->clCreateCommandQueue = create_queue;
    functions->clCreateCommandQueueWithProperties = create_queue_with;
    functions->clCreateBuffer = create_buffer;
    functions->clCreateProgramWithSource = create_program;
    functions->clReleaseProgram = release_program;
    functions->clBuildProgram = build_program;
    functions->clGetProgramBuildInfo = build_info;
    functions->clCreateKernel = create_kernel;
    functions->clGetKernelWorkGroupInfo = kernel_info;
    functions->clEnqueueNDRangeKernel = launch;
    functions->clEnqueueReadBuffer = read_buffer;
    functions->clEnqueueMarkerWithWaitList = marker;
    functions->clFinish = finish;
    functions->clWaitForEvents = wait_for_events;
    functions->clGetEventProfilingInfo = event_time;
}
