#include "backends/cuda/cuda_backend.h"

#include "core/alloc.h"
#include "core/text.h"

static void suggest_fix(const DeviceInfo *info, CUresult status, Error *error)
{
    Error fix;
    bool known = !cuda_check_version(status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION, &fix) ||
                 (status == CUDA_ERROR_NO_BINARY_FOR_GPU &&
                  !cuda_refuse_card(info->limits.cuda_architecture, &fix));
    if (known)
        error_set(error, "%s: %s", error->message, fix.message);
}

bool cuda_program_build(Program *program, const ProgramParams *params, Error *error)
{
    if (!params->source->cuda_image)
        return error_unsupported(error, "they have no CUDA code");
    if (!cuda_enter(&program->base, error))
        return false;

    char log[8192] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes a number in a pointer's place
    void *values[] = {log, (void *)(sizeof log - 1)};

    CUmodule module = NULL;
    CUresult status =
        cuda.module_load(&module, params->source->cuda_image, COUNT_OF(options), options, values);
    if (cuda_check(status, "cuModuleLoadDataEx", error)) {
        program->base.handle = module;
        return true;
    }

    suggest_fix(program->base.device->info, status, error);
    if (params->log)
        *params->log = text_copy(log);
    else if (*log)
        error_set(error, "%s (%.400s)", error->message, log);
    return false;
}

static uint64_t attribute(CUfunction function, CUfunction_attribute key)
{
    int value = 0;
    bool known = cuda.function_attribute(&value, key, function) == CUDA_SUCCESS;
    return known && value > 0 ? (uint64_t)value : 0;
}

bool cuda_kernel_create(Kernel *kernel, Program *program, const char *name, Error *error)
{
    CUfunction function = NULL;
    if (!cuda_enter(&kernel->base, error) ||
        !cuda_check(cuda.module_function(&function, program->base.handle, name),
                    "cuModuleGetFunction", error))
        return false;

    CudaKernel *handle = alloc_array(1, sizeof *handle);
    handle->function = function;
    kernel->base.handle = handle;
    return true;
}

KernelLimits cuda_kernel_limits(const Kernel *kernel)
{
    CUfunction function = ((const CudaKernel *)kernel->base.handle)->function;
    return (KernelLimits){
        .max_group_size = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .preferred_multiple = kernel->base.device->info->limits.subgroup_size,
        .local_memory_bytes = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
        .private_memory_bytes = attribute(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
        .registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
    };
}

bool cuda_program_variable(Buffer *buffer, const Program *program, const char *name, Error *error)
{
    CUdeviceptr address = 0;
    if (!cuda_enter(&buffer->base, error) ||
        !cuda_check(cuda.module_variable(&address, &buffer->bytes, program->base.handle, name),
                    "cuModuleGetGlobal", error))
        return false;

    CudaBuffer *handle = alloc_array(1, sizeof *handle);
    *handle = (CudaBuffer){address, .is_part = true};
    buffer->base.handle = handle;
    return true;
}
