#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"

static char *build_log(cl_program program, cl_device_id id)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

    char *log = alloc_array(size + 1, 1);
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static bool create_program(Program *program, const ProgramParams *params, Error *error)
{
    const OpenclDevice *device = program->base.device->handle;
    const char *text = params->source->opencl_text;
    const unsigned char *binary = params->opencl_binary;

    cl_int status = CL_SUCCESS;
    program->base.handle =
        binary ? clCreateProgramWithBinary(device->context, 1, &device->id,
                                           &params->opencl_binary_bytes, &binary, NULL, &status)
               : clCreateProgramWithSource(device->context, 1, &text, NULL, &status);
    return opencl_check(status, binary ? "clCreateProgramWithBinary" : "clCreateProgramWithSource",
                        error);
}

void *opencl_program_binary(const Program *program, size_t *bytes, Error *error)
{
    *bytes = 0;
    cl_program handle = program->base.handle;
    cl_int status = clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL);

    void *binary = alloc_array(*bytes, 1);
    if (status == CL_SUCCESS)
        status = clGetProgramInfo(handle, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    if (opencl_check_optional(status, "clGetProgramInfo", error) &&
        (*bytes > 0 || error_unsupported(error, "the driver gives no program binary")))
        return binary;

    free(binary);
    return NULL;
}

/* PoCL's CUDA device answers NVIDIA's queries and takes PTX, but refuses NVIDIA's build options. */
static bool logs_registers(cl_device_id id)
{
    return opencl_has_extension(id, "cl_nv_compiler_options");
}

bool opencl_program_build(Program *program, const ProgramParams *params, Error *error)
{
    const OpenclDevice *device = program->base.device->handle;
    if (!create_program(program, params, error))
        return false;

    const char *standard = params->non_uniform_groups ? opencl_non_uniform_option(device->id) : "";
    const char *log_registers = logs_registers(device->id) ? "-cl-nv-verbose" : "";
    char *options = text_format("%s %s %s", standard, log_registers,
                                params->opencl_options ? params->opencl_options : "");
    cl_int status =
        clBuildProgram(program->base.handle, 1, &device->id, text_trim(options), NULL, NULL);
    free(options);
    if (opencl_check(status, "clBuildProgram", error))
        return true;

    char *log = build_log(program->base.handle, device->id);
    if (params->log) {
        *params->log = log;
        return false;
    }

    if (*text_trim(log))
        error_set(error, "%s: %.400s", error->message, log);
    free(log);
    return false;
}

static uint64_t kernel_size(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info key)
{
    size_t value = 0;
    cl_int status = clGetKernelWorkGroupInfo(kernel, id, key, sizeof value, &value, NULL);
    return status == CL_SUCCESS ? value : 0;
}

static uint64_t kernel_bytes(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info key)
{
    cl_ulong value = 0;
    cl_int status = clGetKernelWorkGroupInfo(kernel, id, key, sizeof value, &value, NULL);
    return status == CL_SUCCESS ? value : 0;
}

bool opencl_kernel_create(Kernel *kernel, Program *program, const char *name, Error *error)
{
    cl_int status = CL_SUCCESS;
    kernel->base.handle = clCreateKernel(program->base.handle, name, &status);
    return opencl_check(status, "clCreateKernel", error);
}

/* NVIDIA's driver tells them only in the build log, as its assembler prints them. */
static uint64_t logged_registers(cl_kernel kernel, cl_device_id id)
{
    static const char USED[] = ": Used ";

    cl_program program = NULL;
    char name[256] = "";
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);

    char *log = build_log(program, id);
    char *heading = text_format("entry function '%s'", name);
    const char *entry = strstr(log, heading);
    const char *used = entry ? strstr(entry, USED) : NULL;
    uint64_t registers = used ? strtoull(used + strlen(USED), NULL, 10) : 0;
    free(heading);
    free(log);
    return registers;
}

KernelLimits opencl_kernel_limits(const Kernel *kernel)
{
    const OpenclDevice *device = kernel->base.device->handle;
    cl_kernel handle = kernel->base.handle;
    return (KernelLimits){
        .max_group_size = kernel_size(handle, device->id, CL_KERNEL_WORK_GROUP_SIZE),
        .preferred_multiple =
            kernel_size(handle, device->id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
        .local_memory_bytes = kernel_bytes(handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE),
        .private_memory_bytes = kernel_bytes(handle, device->id, CL_KERNEL_PRIVATE_MEM_SIZE),
        .registers = logs_registers(device->id) ? logged_registers(handle, device->id) : 0,
    };
}

static void describe_parameter(cl_kernel kernel, cl_uint index, KernelParameter *parameter)
{
    cl_kernel_arg_address_qualifier space = 0;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                           NULL) != CL_SUCCESS)
        return;

    parameter->kind = space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? ARG_VALUE
                      : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ARG_LOCAL
                                                             : ARG_BUFFER;
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof parameter->type - 1,
                       parameter->type, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof parameter->name - 1,
                       parameter->name, NULL);
}

bool opencl_kernel_signature(const Kernel *kernel, KernelSignature *signature, Error *error)
{
    const OpenclDevice *device = kernel->base.device->handle;
    cl_kernel handle = kernel->base.handle;

    cl_uint count = 0;
    if (!opencl_check(clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                      "clGetKernelInfo", error))
        return false;

    signature->count = count;
    signature->parameters = alloc_array(count, sizeof *signature->parameters);
    for (cl_uint i = 0; i < count; i++)
        describe_parameter(handle, i, &signature->parameters[i]);

    size_t required[MAX_DIMS] = {0};
    clGetKernelWorkGroupInfo(handle, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                             required, NULL);
    if (required[0] && required[1] && required[2])
        signature->required_local = shape_3d(required[0], required[1], required[2]);
    return true;
}

char *opencl_kernel_names(const Program *program)
{
    size_t size = 0;
    if (clGetProgramInfo(program->base.handle, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size) !=
        CL_SUCCESS)
        return NULL;

    char *names = alloc_array(size + 1, 1);
    clGetProgramInfo(program->base.handle, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    return names;
}
