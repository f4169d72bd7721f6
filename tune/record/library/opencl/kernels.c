/* Programs, kernels and their arguments. */
#include "tune/record/library/opencl/objects.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Programs ---- */

typedef struct {
    cl_program handle;
    uint64_t hash;
} BuiltProgram;

static Table programs;

char *program_source(cl_program program)
{
    size_t bytes = 0;
    if (real()->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &bytes) != CL_SUCCESS)
        return NULL;

    char *source = recorder_alloc(bytes + 1);
    if (source && bytes > 1)
        real()->clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source, NULL);
    return source;
}

char *program_options(cl_program program, cl_device_id device)
{
    size_t bytes = 0;
    if (real()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, 0, NULL, &bytes) !=
        CL_SUCCESS)
        return NULL;

    char *options = recorder_alloc(bytes + 1);
    if (options && bytes > 1)
        real()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, bytes, options,
                                      NULL);
    return options;
}

unsigned char *program_binary(cl_program program, cl_device_id device, size_t *bytes)
{
    cl_device_id devices[MAX_RECORDED_DEVICES];
    size_t sizes[MAX_RECORDED_DEVICES] = {0};
    unsigned char *binaries[MAX_RECORDED_DEVICES] = {0};
    size_t count = 0;
    if (real()->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &count) !=
        CL_SUCCESS)
        return NULL;

    count /= sizeof(cl_device_id);
    bool ok = real()->clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes,
                                       sizes, NULL) == CL_SUCCESS;

    /* A driver should skip a device whose pointer is NULL, but not all do. */
    for (size_t i = 0; ok && i < count; i++) {
        binaries[i] = recorder_alloc(sizes[i]);
        ok = binaries[i] != NULL;
    }
    ok = ok && real()->clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                        binaries, NULL) == CL_SUCCESS;

    unsigned char *binary = NULL;
    for (size_t i = 0; i < count; i++) {
        if (ok && !binary && devices[i] == device && sizes[i] > 0) {
            binary = binaries[i];
            *bytes = sizes[i];
        } else {
            free(binaries[i]);
        }
    }
    return binary;
}

/* Builds of one source with the same options are one code. Any other build is a code of its own. */
static void note_build(cl_program program, const char *options, bool is_linked)
{
    static uint64_t build_count;

    BuiltProgram *built = recorder_on() ? recorder_alloc(sizeof *built) : NULL;
    if (!built)
        return;

    char *source = is_linked ? NULL : program_source(program);
    bool has_source = source && *source;
    *built = (BuiltProgram){program, HASH_START};
    if (has_source)
        built->hash = hash_more(built->hash, source, strlen(source) + 1);
    if (options)
        built->hash = hash_more(built->hash, options, strlen(options));
    free(source);

    recorder_lock();
    if (!has_source) {
        uint64_t identity[] = {(uint64_t)getpid(), build_count++};
        built->hash = hash_more(built->hash, identity, sizeof identity);
    }
    free(table_take(&programs, program));
    if (!table_add(&programs, built))
        free(built);
    recorder_unlock();
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    /* The callback may already make kernels. */
    if (program)
        note_build(program, options, false);
    return real()->clBuildProgram(program, num_devices, device_list, options, pfn_notify,
                                  user_data);
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs,
                         void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data,
                         cl_int *errcode_ret)
{
    cl_program program =
        real()->clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                              input_programs, pfn_notify, user_data, errcode_ret);
    if (program)
        note_build(program, options, true);
    return program;
}

/* ---- Kernels ---- */

static Table kernels;

static void kernel_free(WatchedKernel *kernel)
{
    if (!kernel)
        return;

    for (size_t i = 0; kernel->arguments && i < kernel->argument_count; i++)
        free(kernel->arguments[i].value);
    free(kernel->arguments);
    free(kernel->name);
    free(kernel);
}

const WatchedKernel *kernel_find(cl_kernel handle)
{
    recorder_lock();
    const WatchedKernel *kernel = table_find(&kernels, handle);
    recorder_unlock();
    return kernel;
}

static void watch_kernel(cl_kernel handle)
{
    WatchedKernel *kernel = handle && recorder_on() ? recorder_alloc(sizeof *kernel) : NULL;
    if (!kernel)
        return;

    cl_uint count = 0;
    size_t name_bytes = 0;
    *kernel = (WatchedKernel){.handle = handle, .references = 1};
    real()->clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    real()->clGetKernelInfo(handle, CL_KERNEL_PROGRAM, sizeof(cl_program), &kernel->program, NULL);
    real()->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_bytes);

    kernel->argument_count = count;
    kernel->arguments = recorder_alloc(count * sizeof *kernel->arguments);
    kernel->name = recorder_alloc(name_bytes + 1);
    if (!kernel->arguments || !kernel->name) {
        kernel_free(kernel);
        return;
    }
    real()->clGetKernelInfo(handle, CL_KERNEL_FUNCTION_NAME, name_bytes, kernel->name, NULL);

    recorder_lock();
    const BuiltProgram *built = table_find(&programs, kernel->program);
    kernel->hash = hash_more(built ? built->hash : HASH_START, kernel->name, strlen(kernel->name));
    kernel_free(table_take(&kernels, handle));
    if (!table_add(&kernels, kernel))
        kernel_free(kernel);
    recorder_unlock();
}

/* Needs the lock. `value` counts only for SET_VALUE. */
static void store_argument(cl_kernel handle, size_t index, SetAs set_as, size_t bytes,
                           const void *value)
{
    WatchedKernel *kernel = table_find(&kernels, handle);
    if (!kernel || index >= kernel->argument_count)
        return;

    SetArgument *argument = &kernel->arguments[index];
    if (set_as != SET_VALUE || argument->bytes != bytes || !argument->value) {
        free(argument->value);
        argument->value = set_as == SET_VALUE ? recorder_alloc(bytes) : NULL;
    }
    if (argument->value)
        memcpy(argument->value, value, bytes);
    argument->set_as = set_as == SET_VALUE && !argument->value ? SET_NEVER : set_as;
    argument->bytes = bytes;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    cl_kernel kernel = real()->clCreateKernel(program, kernel_name, errcode_ret);
    watch_kernel(kernel);
    return kernel;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *made, cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !made ? count : &own_count;
    cl_int status = real()->clCreateKernelsInProgram(program, room, made, count);
    for (cl_uint i = 0; status == CL_SUCCESS && made && i < *count && i < room; i++)
        watch_kernel(made[i]);
    return status;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret)
{
    cl_kernel handle = real()->clCloneKernel(source_kernel, errcode_ret);
    watch_kernel(handle);

    recorder_lock();
    const WatchedKernel *source = table_find(&kernels, source_kernel);
    WatchedKernel *clone = table_find(&kernels, handle);
    if (source && clone) {
        clone->follows_shared_pointers = source->follows_shared_pointers;
        for (size_t i = 0; i < source->argument_count; i++) {
            const SetArgument *argument = &source->arguments[i];
            store_argument(handle, i, argument->set_as, argument->bytes, argument->value);
        }
    }
    recorder_unlock();
    return handle;
}

cl_int clRetainKernel(cl_kernel kernel)
{
    recorder_lock();
    WatchedKernel *watched = table_find(&kernels, kernel);
    if (watched)
        watched->references++;
    recorder_unlock();
    return real()->clRetainKernel(kernel);
}

cl_int clReleaseKernel(cl_kernel kernel)
{
    recorder_lock();
    WatchedKernel *watched = table_find(&kernels, kernel);
    if (watched && --watched->references == 0)
        kernel_free(table_take(&kernels, kernel));
    recorder_unlock();
    return real()->clReleaseKernel(kernel);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    cl_int status = real()->clSetKernelArg(kernel, arg_index, arg_size, arg_value);
    if (status == CL_SUCCESS && recorder_on()) {
        recorder_lock();
        store_argument(kernel, arg_index, arg_value ? SET_VALUE : SET_WITHOUT_VALUE, arg_size,
                       arg_value);
        recorder_unlock();
    }
    return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    cl_int status = real()->clSetKernelArgSVMPointer(kernel, arg_index, arg_value);
    if (status == CL_SUCCESS) {
        recorder_lock();
        store_argument(kernel, arg_index, SET_SHARED_POINTER, 0, NULL);
        recorder_unlock();
    }
    return status;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value)
{
    cl_int status = real()->clSetKernelExecInfo(kernel, param_name, param_value_size, param_value);
    recorder_lock();
    WatchedKernel *watched = table_find(&kernels, kernel);
    if (watched && status == CL_SUCCESS)
        watched->follows_shared_pointers = true;
    recorder_unlock();
    return status;
}
