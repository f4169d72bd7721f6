/* A stand-in for CUDA's driver and for CUPTI together, for cuda_program.py. It is built with
 * NVIDIA's headers, so it checks the recording library's own declarations too. Its memory is the
 * host's, and a launch adds 1 to the byte at `stand_in_output`. With STAND_IN_VERSION it is another
 * version of CUDA, and with STAND_IN_TAKEN another tool has subscribed. As on a real card, what a
 * kernel prints appears at the next wait, or when CUPTI's records are collected. */
#include <cupti.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
// NOLINTBEGIN(misc-unused-parameters, performance-no-int-to-ptr,
// readability-inconsistent-declaration-parameter-name)

enum {
    MOST = 1024,
    OWN_STREAM_ID = 99
};

/* The program makes these two, and passes their addresses as handles. */
typedef struct {
    const char *name;
    const char *cubin; /* which stands for its module too */
    size_t sizes[8];   /* of its parameters, up to the first 0 */
} Kernel;

typedef struct {
    CUdeviceptr start;
    size_t bytes;
    const char *variable;
    bool is_on_host;
} Allocation;

unsigned char *stand_in_output;
bool stand_in_prints; /* whether each launch prints a line */
Allocation stand_in_allocations[MOST];

static char context;
static CUpti_CallbackFunc callback;
static CUpti_BuffersCallbackRequestFunc give_buffer;
static CUpti_BuffersCallbackCompleteFunc take_buffer;
static bool is_enabled[CUPTI_CB_DOMAIN_SIZE][MOST];
static bool is_capturing;
static uint32_t correlation;
static size_t unprinted_lines;

static union {
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpy5 copy;
} records[MOST];
static size_t record_count;

static void print_kernels_lines(void)
{
    while (unprinted_lines > 0 && write(STDOUT_FILENO, "device\n", strlen("device\n")) > 0)
        unprinted_lines--;
}

/* ---- CUPTI ---- */

static void tell(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data)
{
    if (is_enabled[domain][id])
        callback(NULL, domain, id, data);
}

static void tell_call(CUpti_CallbackId id, CUpti_ApiCallbackSite site, const void *parameters)
{
    correlation += site == CUPTI_API_ENTER;
    CUresult result = CUDA_SUCCESS;
    tell(CUPTI_CB_DOMAIN_DRIVER_API, id,
         &(CUpti_CallbackData){site, .functionParams = parameters, .functionReturnValue = &result,
                               .context = (void *)&context, .correlationId = correlation});
}

#define DOES(status, name, action, ...) \
    status name(__VA_ARGS__)            \
    {                                   \
        action;                         \
        return 0;                       \
    }

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc given, void *user)
{
    callback = given;
    return getenv("STAND_IN_TAKEN") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                                    : CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name)
{
#define NAMED(call) [CUPTI_DRIVER_TRACE_CBID_##call] = #call
    static const char *const NAMES[MOST] = {
        NAMED(cuCtxSynchronize), NAMED(cuModuleLoadData),        NAMED(cuLaunchKernel),
        NAMED(cuLaunchKernelEx), NAMED(cuStreamBeginCapture_v2), NAMED(cuStreamEndCapture)};
    *name = id < MOST ? NAMES[id] : NULL;
    return *name ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    uint8_t *buffer = NULL;
    size_t bytes = 0;
    size_t most = 0;
    give_buffer(&buffer, &bytes, &most);
    memcpy(buffer, records, record_count * sizeof *records);
    take_buffer(NULL, 0, buffer, bytes, record_count * sizeof *records);
    record_count = 0;
    print_kernels_lines();
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t bytes, CUpti_Activity **record)
{
    uint8_t *next = *record ? (uint8_t *)*record + sizeof *records : buffer;
    *record = (void *)next;
    return next < buffer + bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

DOES(CUptiResult, cuptiEnableCallback, is_enabled[domain][id] = on, uint32_t on,
     CUpti_SubscriberHandle handle, CUpti_CallbackDomain domain, CUpti_CallbackId id)
DOES(CUptiResult, cuptiGetResultString, *text = "an error", CUptiResult result, const char **text)
DOES(CUptiResult, cuptiGetStreamIdEx, *id = OWN_STREAM_ID, CUcontext in, CUstream stream,
     uint8_t per_thread, uint32_t *id)
DOES(CUptiResult, cuptiActivityRegisterCallbacks, (give_buffer = give, take_buffer = take),
     CUpti_BuffersCallbackRequestFunc give, CUpti_BuffersCallbackCompleteFunc take)
DOES(CUptiResult, cuptiActivityEnable, , CUpti_ActivityKind kind)
DOES(CUptiResult, cuptiActivityGetNumDroppedRecords, *count = 0, CUcontext in, uint32_t stream,
     size_t *count)

/* ---- What the program calls ---- */

CUresult cuInit(unsigned flags)
{
    const char *path = getenv("CUDA_INJECTION64_PATH");
    void *address = path ? dlsym(dlopen(path, RTLD_NOW), "InitializeInjection") : NULL;
    int (*inject)(void) = NULL;
    memcpy(&inject, &address, sizeof inject);
    if (inject)
        inject();

    tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED,
         &(CUpti_ResourceData){(void *)&context, .resourceDescriptor = NULL});
    return CUDA_SUCCESS;
}

/* Without `by_call` it is loaded as a library's module is, whose handle CUPTI never shows. */
void stand_in_load(char *cubin, size_t bytes, bool by_call)
{
    static uint32_t module_count;

    CUmodule module = (void *)cubin;
    cuModuleLoadData_params parameters = {&module, cubin};
    if (by_call)
        tell_call(CUPTI_DRIVER_TRACE_CBID_cuModuleLoadData, CUPTI_API_ENTER, &parameters);
    tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
         &(CUpti_ResourceData){(void *)&context, .resourceDescriptor = &(CUpti_ModuleResourceData){
                                                     ++module_count, bytes, cubin}});
    if (by_call)
        tell_call(CUPTI_DRIVER_TRACE_CBID_cuModuleLoadData, CUPTI_API_EXIT, &parameters);
}

/* With a `node`, it is a graph that runs the kernel. */
void stand_in_run(const Kernel *kernel, int blocks, int threads, unsigned cluster, uint64_t node)
{
    static uint64_t now_ns = 1000000000;

    *stand_in_output += 1;
    unprinted_lines += stand_in_prints;
    correlation += node != 0;
    now_ns += 100000;
    records[record_count++ % MOST].kernel =
        (CUpti_ActivityKernel9){CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                .registersPerThread = 24,
                                .start = now_ns,
                                .end = now_ns + 70000,
                                .streamId = 7,
                                .gridX = blocks,
                                .gridY = 1,
                                .gridZ = 1,
                                .blockX = threads,
                                .blockY = 1,
                                .blockZ = 1,
                                .correlationId = correlation,
                                .name = kernel->name,
                                .graphNodeId = node,
                                .clusterX = cluster,
                                .clusterY = cluster > 0,
                                .clusterZ = cluster > 0};
}

void stand_in_launch(Kernel *kernel, unsigned blocks, unsigned threads, unsigned cluster,
                     void **values)
{
    CUlaunchAttribute attribute = {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                   .value.clusterDim = {cluster, 1, 1}};
    CUlaunchConfig config = {blocks, 1, 1, threads, 1, 1, 0, (void *)&context, &attribute, 1};
    cuLaunchKernelEx_params extended = {&config, (void *)kernel, values, NULL};
    cuLaunchKernel_params plain = {(void *)kernel, blocks, 1,   1, threads, 1, 1, 0,
                                   NULL,           values, NULL};

    CUpti_CallbackId id =
        cluster ? CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx : CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel;
    const void *parameters = cluster ? (void *)&extended : &plain;
    tell_call(id, CUPTI_API_ENTER, parameters);
    if (!is_capturing)
        stand_in_run(kernel, (int)blocks, (int)threads, cluster, 0);
    tell_call(id, CUPTI_API_EXIT, parameters);
}

void stand_in_capture(bool starts)
{
    CUpti_CallbackId id = starts ? CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2
                                 : CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture;
    tell_call(id, CUPTI_API_ENTER, NULL);
    is_capturing = starts;
    tell_call(id, CUPTI_API_EXIT, NULL);
}

void stand_in_wait(void)
{
    print_kernels_lines();
    tell_call(CUPTI_DRIVER_TRACE_CBID_cuCtxSynchronize, CUPTI_API_EXIT, NULL);
}

/* ---- What the recording library calls ---- */

static const Allocation *allocation_at(CUdeviceptr address)
{
    const Allocation *at = stand_in_allocations;
    while (at->bytes && address - at->start >= at->bytes)
        at++;
    return at;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    *start = allocation_at(address)->start;
    *bytes = allocation_at(address)->bytes;
    return *bytes ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *keys, void **values,
                                CUdeviceptr address)
{
    const Allocation *found = allocation_at(address);
    for (unsigned i = 0; found->bytes && i < count; i++) {
        if (keys[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)values[i] = found->is_on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
    return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *start, size_t *bytes, CUmodule module, const char *name)
{
    const Allocation *at = stand_in_allocations;
    while (at->bytes && !(at->variable && strcmp(at->variable, name) == 0))
        at++;
    return cuMemGetAddressRange(start, bytes, at->start);
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes)
{
    *offset = 64 * index;
    *bytes = ((const Kernel *)function)->sizes[index];
    return *bytes ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    memcpy(to, (const void *)from, bytes);
    records[record_count++ % MOST].copy =
        (CUpti_ActivityMemcpy5){CUPTI_ACTIVITY_KIND_MEMCPY, .start = 2000000, .end = 3000000,
                                .streamId = stream ? OWN_STREAM_ID : 7};
    return CUDA_SUCCESS;
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    return CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuDriverGetVersion(int *version)
{
    const char *other = getenv("STAND_IN_VERSION");
    *version = other ? (int)strtol(other, NULL, 10) : 12040;
    return CUDA_SUCCESS;
}

#define ANSWERS(name, action, ...) DOES(CUresult, name, action, __VA_ARGS__)
ANSWERS(cuDeviceGetCount, *count = 1, int *count)
ANSWERS(cuDeviceGetName, memcpy(name, "Stand-in", sizeof "Stand-in"), char *name, int bytes,
        CUdevice device)
ANSWERS(cuDeviceGetAttribute, *value = 132, int *value, CUdevice_attribute key, CUdevice device)
ANSWERS(cuCtxGetDevice, *device = 0, CUdevice *device)
ANSWERS(cuCtxSetCurrent, , CUcontext current)
ANSWERS(cuThreadExchangeStreamCaptureMode, , CUstreamCaptureMode *mode)
ANSWERS(cuStreamIsCapturing, *status = is_capturing, CUstream stream, CUstreamCaptureStatus *status)
ANSWERS(cuStreamCreate, *stream = (void *)&context, CUstream *stream, unsigned flags)
ANSWERS(cuStreamQuery, , CUstream stream)
ANSWERS(cuStreamDestroy, , CUstream stream)
ANSWERS(cuEventCreate, *event = (void *)&context, CUevent *event, unsigned flags)
ANSWERS(cuEventRecord, if (is_capturing) abort(), CUevent event, CUstream stream)
ANSWERS(cuEventQuery, , CUevent event)
ANSWERS(cuEventDestroy, , CUevent event)
ANSWERS(cuKernelGetFunction, , CUfunction *function, CUkernel kernel)
ANSWERS(cuFuncGetName, *name = ((const Kernel *)function)->name, const char **name,
        CUfunction function)
ANSWERS(cuFuncGetModule, memcpy(module, &((const Kernel *)function)->cubin, sizeof(CUmodule)),
        CUmodule *module, CUfunction function)
ANSWERS(cuFuncGetAttribute, *value = key == CU_FUNC_ATTRIBUTE_NUM_REGS ? 24 : 0, int *value,
        CUfunction_attribute key, CUfunction function)
// NOLINTEND(misc-unused-parameters, performance-no-int-to-ptr,
// readability-inconsistent-declaration-parameter-name)
