/* The CUDA driver's functions, loaded at run time so that wgprobe starts without a driver.
 *
 * Each entry is (member, exported symbol, its type). cuda.h maps plain names to the newest
 * versions, which older drivers lack, and the plain symbols are the oldest: so both the symbol and
 * its versioned type are spelled out. */
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "core/error.h"

// clang-format off
#define CUDA_REQUIRED_FUNCTIONS(X) \
    X(init,                 "cuInit",                       PFN_cuInit_v2000) \
    X(driver_version,       "cuDriverGetVersion",           PFN_cuDriverGetVersion_v2020) \
    X(error_name,           "cuGetErrorName",               PFN_cuGetErrorName_v6000) \
    X(device_count,         "cuDeviceGetCount",             PFN_cuDeviceGetCount_v2000) \
    X(device_get,           "cuDeviceGet",                  PFN_cuDeviceGet_v2000) \
    X(device_name,          "cuDeviceGetName",              PFN_cuDeviceGetName_v2000) \
    X(device_attribute,     "cuDeviceGetAttribute",         PFN_cuDeviceGetAttribute_v2000) \
    X(device_memory,        "cuDeviceTotalMem_v2",          PFN_cuDeviceTotalMem_v3020) \
    X(peer_access,          "cuDeviceCanAccessPeer",        PFN_cuDeviceCanAccessPeer_v4000) \
    X(context_retain,       "cuDevicePrimaryCtxRetain",     PFN_cuDevicePrimaryCtxRetain_v7000) \
    X(context_release,      "cuDevicePrimaryCtxRelease_v2", PFN_cuDevicePrimaryCtxRelease_v11000) \
    X(context_set,          "cuCtxSetCurrent",              PFN_cuCtxSetCurrent_v4000) \
    X(module_load,          "cuModuleLoadDataEx",           PFN_cuModuleLoadDataEx_v2010) \
    X(module_unload,        "cuModuleUnload",               PFN_cuModuleUnload_v2000) \
    X(module_function,      "cuModuleGetFunction",          PFN_cuModuleGetFunction_v2000) \
    X(module_variable,      "cuModuleGetGlobal_v2",         PFN_cuModuleGetGlobal_v3020) \
    X(function_attribute,   "cuFuncGetAttribute",           PFN_cuFuncGetAttribute_v2020) \
    X(function_set,         "cuFuncSetAttribute",           PFN_cuFuncSetAttribute_v9000) \
    X(memory_allocate,      "cuMemAlloc_v2",                PFN_cuMemAlloc_v3020) \
    X(memory_free,          "cuMemFree_v2",                 PFN_cuMemFree_v3020) \
    X(memory_write,         "cuMemcpyHtoDAsync_v2",         PFN_cuMemcpyHtoDAsync_v3020) \
    X(memory_read,          "cuMemcpyDtoHAsync_v2",         PFN_cuMemcpyDtoHAsync_v3020) \
    X(memory_copy,          "cuMemcpyDtoDAsync_v2",         PFN_cuMemcpyDtoDAsync_v3020) \
    X(memory_set,           "cuMemsetD8Async",              PFN_cuMemsetD8Async_v3020) \
    X(stream_create,        "cuStreamCreate",               PFN_cuStreamCreate_v2000) \
    X(stream_destroy,       "cuStreamDestroy_v2",           PFN_cuStreamDestroy_v4000) \
    X(stream_query,         "cuStreamQuery",                PFN_cuStreamQuery_v2000) \
    X(stream_finish,        "cuStreamSynchronize",          PFN_cuStreamSynchronize_v2000) \
    X(stream_wait,          "cuStreamWaitEvent",            PFN_cuStreamWaitEvent_v3020) \
    X(event_create,         "cuEventCreate",                PFN_cuEventCreate_v2000) \
    X(event_destroy,        "cuEventDestroy_v2",            PFN_cuEventDestroy_v4000) \
    X(event_record,         "cuEventRecord",                PFN_cuEventRecord_v2000) \
    X(event_elapsed,        "cuEventElapsedTime",           PFN_cuEventElapsedTime_v2000) \
    X(launch,               "cuLaunchKernel",               PFN_cuLaunchKernel_v4000) \
    X(suggested_block,      "cuOccupancyMaxPotentialBlockSize", \
                            PFN_cuOccupancyMaxPotentialBlockSize_v6050) \
    X(occupancy,            "cuOccupancyMaxActiveBlocksPerMultiprocessor", \
                            PFN_cuOccupancyMaxActiveBlocksPerMultiprocessor_v6050)

/* Green contexts came with CUDA 12.4. */
#define HAVE_GREEN_CONTEXTS (CUDA_VERSION >= 12040)
#if HAVE_GREEN_CONTEXTS
#define CUDA_GREEN_FUNCTIONS(X) \
    X(device_resource,      "cuDeviceGetDevResource",       PFN_cuDeviceGetDevResource_v12040) \
    X(resource_split,       "cuDevSmResourceSplitByCount",  PFN_cuDevSmResourceSplitByCount_v12040) \
    X(resource_describe,    "cuDevResourceGenerateDesc",    PFN_cuDevResourceGenerateDesc_v12040) \
    X(green_create,         "cuGreenCtxCreate",             PFN_cuGreenCtxCreate_v12040) \
    X(green_context,        "cuCtxFromGreenCtx",            PFN_cuCtxFromGreenCtx_v12040)
#else
#define CUDA_GREEN_FUNCTIONS(X)
#endif

/* NULL where the driver lacks them, which costs the device that feature alone. */
#define CUDA_OPTIONAL_FUNCTIONS(X) \
    CUDA_GREEN_FUNCTIONS(X) \
    X(pinned_allocate,      "cuMemHostAlloc",               PFN_cuMemHostAlloc_v2020) \
    X(pinned_free,          "cuMemFreeHost",                PFN_cuMemFreeHost_v2000) \
    X(priority_range,       "cuCtxGetStreamPriorityRange",  PFN_cuCtxGetStreamPriorityRange_v5050) \
    X(stream_with_priority, "cuStreamCreateWithPriority",   PFN_cuStreamCreateWithPriority_v5050) \
    X(device_uuid,          "cuDeviceGetUuid_v2",           PFN_cuDeviceGetUuid_v11040) \
    X(launch_cooperative,   "cuLaunchCooperativeKernel",    PFN_cuLaunchCooperativeKernel_v9000) \
    X(launch_extended,      "cuLaunchKernelEx",             PFN_cuLaunchKernelEx_v11060) \
    X(resident_clusters,    "cuOccupancyMaxActiveClusters", PFN_cuOccupancyMaxActiveClusters_v11070) \
    X(capture_begin,        "cuStreamBeginCapture_v2",      PFN_cuStreamBeginCapture_v10010) \
    X(capture_end,          "cuStreamEndCapture",           PFN_cuStreamEndCapture_v10000) \
    X(graph_instantiate,    "cuGraphInstantiateWithFlags",  PFN_cuGraphInstantiateWithFlags_v11040) \
    X(graph_destroy,        "cuGraphDestroy",               PFN_cuGraphDestroy_v10000) \
    X(graph_launch,         "cuGraphLaunch",                PFN_cuGraphLaunch_v10000) \
    X(graph_exec_destroy,   "cuGraphExecDestroy",           PFN_cuGraphExecDestroy_v10000)
// clang-format on

#define CUDA_MEMBER(member, symbol, type) type member;

typedef struct {
    CUDA_REQUIRED_FUNCTIONS(CUDA_MEMBER)
    CUDA_OPTIONAL_FUNCTIONS(CUDA_MEMBER)
} CudaDriver;

/* Valid once cuda_load() has succeeded. */
extern CudaDriver cuda;

/* Loads and initialises the driver. */
bool cuda_load(Error *error);

/* True for CUDA_SUCCESS; else says what `call` returned. */
bool cuda_check(CUresult status, const char *call, Error *error);
