#include "backends/cuda/driver.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#include "core/alloc.h"

CudaDriver cuda;

typedef struct {
    const char *name;
    size_t offset;
} Symbol;

#define SYMBOL(member, symbol, type) {symbol, offsetof(CudaDriver, member)},

static const Symbol REQUIRED[] = {CUDA_REQUIRED_FUNCTIONS(SYMBOL)};
static const Symbol OPTIONAL[] = {CUDA_OPTIONAL_FUNCTIONS(SYMBOL)};

/* For the errors that come from the machine, not from wgprobe. */
static const struct {
    CUresult status;
    const char *advice;
} ADVICE[] = {
    {CUDA_ERROR_STUB_LIBRARY, "libcuda.so.1 is the toolkit's stub; take it out of LD_LIBRARY_PATH"},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH,
     "the library and the kernel module differ; restart the machine"},
    {CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE,
     "take the cuda-compat libraries off the library path"},
    {CUDA_ERROR_SYSTEM_NOT_READY, "start the driver's services, such as the fabric manager"},
    {CUDA_ERROR_DEVICE_UNAVAILABLE, "another process has the card to itself; see nvidia-smi"},
    {CUDA_ERROR_OUT_OF_MEMORY, "see with nvidia-smi what holds the card's memory"},
    {CUDA_ERROR_LAUNCH_TIMEOUT, "a display's watchdog ended the launch"},
};

static bool bind_symbol(void *library, const Symbol *symbol)
{
    void *address = dlsym(library, symbol->name);
    memcpy((char *)&cuda + symbol->offset, &address, sizeof address);
    return address != NULL;
}

bool cuda_check(CUresult status, const char *call, Error *error)
{
    if (status == CUDA_SUCCESS)
        return true;

    const char *name = NULL;
    if (cuda.error_name(status, &name) == CUDA_SUCCESS && name)
        error_set(error, "%s gave %s", call, name);
    else
        error_set(error, "%s gave CUDA error %d", call, (int)status);

    for (size_t i = 0; i < COUNT_OF(ADVICE); i++) {
        if (ADVICE[i].status == status)
            error_set(error, "%s: %s", error->message, ADVICE[i].advice);
    }
    error->unsupported = status == CUDA_ERROR_NOT_SUPPORTED;
    error->out_of_memory = status == CUDA_ERROR_OUT_OF_MEMORY;
    return false;
}

bool cuda_load(Error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return error_set(error, "no NVIDIA driver is installed (%s)", dlerror());

    for (size_t i = 0; i < COUNT_OF(REQUIRED); i++) {
        if (!bind_symbol(library, &REQUIRED[i]))
            return error_set(error, "the NVIDIA driver is too old: it lacks %s", REQUIRED[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(OPTIONAL); i++)
        bind_symbol(library, &OPTIONAL[i]);

    CUresult status = cuda.init(0);
    if (status == CUDA_ERROR_NO_DEVICE)
        return error_set(error, "the driver shows no device; check CUDA_VISIBLE_DEVICES");
    return cuda_check(status, "cuInit", error);
}
