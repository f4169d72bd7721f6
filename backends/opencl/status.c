#include "backends/opencl/opencl.h"

#define NAME_OF(code) [-(code)] = #code

static const char *const STATUS_NAMES[] = {
    NAME_OF(CL_DEVICE_NOT_FOUND),
    NAME_OF(CL_DEVICE_NOT_AVAILABLE),
    NAME_OF(CL_COMPILER_NOT_AVAILABLE),
    NAME_OF(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAME_OF(CL_OUT_OF_RESOURCES),
    NAME_OF(CL_OUT_OF_HOST_MEMORY),
    NAME_OF(CL_MEM_COPY_OVERLAP),
    NAME_OF(CL_BUILD_PROGRAM_FAILURE),
    NAME_OF(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAME_OF(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAME_OF(CL_DEVICE_PARTITION_FAILED),
    NAME_OF(CL_INVALID_VALUE),
    NAME_OF(CL_INVALID_PLATFORM),
    NAME_OF(CL_INVALID_DEVICE),
    NAME_OF(CL_INVALID_CONTEXT),
    NAME_OF(CL_INVALID_QUEUE_PROPERTIES),
    NAME_OF(CL_INVALID_COMMAND_QUEUE),
    NAME_OF(CL_INVALID_MEM_OBJECT),
    NAME_OF(CL_INVALID_BUILD_OPTIONS),
    NAME_OF(CL_INVALID_PROGRAM),
    NAME_OF(CL_INVALID_PROGRAM_EXECUTABLE),
    NAME_OF(CL_INVALID_KERNEL_NAME),
    NAME_OF(CL_INVALID_KERNEL_DEFINITION),
    NAME_OF(CL_INVALID_KERNEL),
    NAME_OF(CL_INVALID_ARG_INDEX),
    NAME_OF(CL_INVALID_ARG_VALUE),
    NAME_OF(CL_INVALID_ARG_SIZE),
    NAME_OF(CL_INVALID_KERNEL_ARGS),
    NAME_OF(CL_INVALID_WORK_DIMENSION),
    NAME_OF(CL_INVALID_WORK_GROUP_SIZE),
    NAME_OF(CL_INVALID_WORK_ITEM_SIZE),
    NAME_OF(CL_INVALID_GLOBAL_OFFSET),
    NAME_OF(CL_INVALID_EVENT_WAIT_LIST),
    NAME_OF(CL_INVALID_EVENT),
    NAME_OF(CL_INVALID_OPERATION),
    NAME_OF(CL_INVALID_BUFFER_SIZE),
    NAME_OF(CL_INVALID_GLOBAL_WORK_SIZE),
    NAME_OF(CL_INVALID_PROPERTY),
    NAME_OF(CL_INVALID_DEVICE_PARTITION_COUNT),
};

bool opencl_check(cl_int status, const char *call, Error *error)
{
    const cl_int known = (cl_int)(sizeof STATUS_NAMES / sizeof *STATUS_NAMES);

    if (status == CL_SUCCESS)
        return true;
    if (!(status < 0 && status > -known && STATUS_NAMES[-status]))
        return error_set(error, "%s gave OpenCL error %d", call, status);

    bool no_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    error_set(error, "%s gave %s%s", call, STATUS_NAMES[-status],
              no_memory ? ": memory ran out" : "");
    error->out_of_memory = no_memory;
    return false;
}

bool opencl_check_optional(cl_int status, const char *call, Error *error)
{
    if (opencl_check(status, call, error))
        return true;

    error->unsupported = !error->out_of_memory && status != CL_OUT_OF_RESOURCES;
    return false;
}
