/* A stand-in for libcuda.so.1. It lists cards and keeps memory, but runs no kernel. Beside the
 * variables of fault.h it reads:
 *
 *   FAULT_ARCHITECTURE   that of every card, as 61 (the oldest that the build has code for)
 *   FAULT_CUDA_VERSION   the version that it supports, as 12040 (that of cuda.h)
 *   FAULT_NAME           the name of every card
 *   FAULT_NO_PCI         if set, it knows no PCI address
 *   FAULT_MPS            what it reports of MPS, 0 or 1; without it, the query is refused
 *   FAULT_CARDS, FAULT_MIG   see mig_node.h
 *
 * AGE picks the functions that a build has: 0 all, 1 only the required, 2 not even those. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/drivers/fault.h"
#include "tests/drivers/mig_node.h"

/* Most parameters mean nothing to a driver that runs nothing. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, performance-no-int-to-ptr)

/* cuda.h may give this name to a later version. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);

#define STATUS ((CUresult)fault_status(__func__))

/* Older headers lack this attribute. */
enum {
    MPS_ENABLED = 133
};

/* What every handle points to. */
static char object;

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
#define NAME_OF(code) [code] = #code
    static const char *const NAMES[] = {
        NAME_OF(CUDA_ERROR_OUT_OF_MEMORY),
        NAME_OF(CUDA_ERROR_NO_BINARY_FOR_GPU),
        NAME_OF(CUDA_ERROR_LAUNCH_TIMEOUT),
    };

    *pStr = error < sizeof NAMES / sizeof *NAMES ? NAMES[error] : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = (int)fault_number("FAULT_CUDA_VERSION", CUDA_VERSION);
    return CUDA_SUCCESS;
}

static NodeDevice visible_device(CUdevice ordinal)
{
    NodeDevice visible[NODE_MAX_DEVICES];
    node_visible_devices(visible);
    return visible[ordinal];
}

CUresult cuDeviceGetCount(int *count)
{
    NodeDevice visible[NODE_MAX_DEVICES];
    *count = node_visible_devices(visible);
    return STATUS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return STATUS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    snprintf(name, (size_t)len, "%s%s", fault_text("FAULT_NAME", "Stand-in"),
             visible_device(dev).instance ? " MIG 1g.5gb" : "");
    return STATUS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    static const int VALUES[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 7,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH] = 1,
    };

    if (attrib == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID && getenv("FAULT_NO_PCI"))
        return CUDA_ERROR_INVALID_VALUE;
    if ((int)attrib == MPS_ENABLED) {
        *pi = (int)fault_number("FAULT_MPS", 0);
        return getenv("FAULT_MPS") ? STATUS : CUDA_ERROR_INVALID_VALUE;
    }

    int architecture = (int)fault_number("FAULT_ARCHITECTURE", BUILT_ARCHITECTURE / 10.0);
    if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        *pi = architecture / 10;
    else if (attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
        *pi = architecture % 10;
    else if (attrib == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)
        *pi = visible_device(dev).card + 1;
    else
        *pi = VALUES[attrib];
    return STATUS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    *bytes = 1 << 30;
    return STATUS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    CUresult status = STATUS;
    *dptr = status == CUDA_SUCCESS ? (CUdeviceptr)calloc(1, bytesize) : 0;
    return status;
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    free((void *)dptr);
    return STATUS;
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream)
{
    memcpy(dstHost, (const void *)srcDevice, ByteCount);
    return STATUS;
}

/* A function that only sets its first result, and one that does nothing. */
#define GIVES(name, result, value, ...) \
    CUresult name(__VA_ARGS__)          \
    {                                   \
        *(result) = (value);            \
        return STATUS;                  \
    }
#define IDLES(name, ...)       \
    CUresult name(__VA_ARGS__) \
    {                          \
        return STATUS;         \
    }
#define HANDLE ((void *)&object)
#define GRID                                                                                   \
    CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX, \
        unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream,     \
        void **kernelParams

IDLES(cuInit, unsigned Flags)
GIVES(cuDevicePrimaryCtxRetain, pctx, HANDLE, CUcontext *pctx, CUdevice dev)
IDLES(cuCtxSetCurrent, CUcontext ctx)
GIVES(cuDeviceCanAccessPeer, canAccessPeer, 0, int *canAccessPeer, CUdevice dev, CUdevice peerDev)
GIVES(cuModuleLoadDataEx, module, HANDLE, CUmodule *module, const void *image, unsigned numOptions,
      CUjit_option *options, void **optionValues)
IDLES(cuModuleUnload, CUmodule hmod)
GIVES(cuModuleGetFunction, hfunc, HANDLE, CUfunction *hfunc, CUmodule hmod, const char *name)
GIVES(cuModuleGetGlobal, bytes, 0, CUdeviceptr *dptr, size_t *bytes, CUmodule hmod,
      const char *name)
GIVES(cuFuncGetAttribute, pi, 0, int *pi, CUfunction_attribute attrib, CUfunction hfunc)
IDLES(cuFuncSetAttribute, CUfunction hfunc, CUfunction_attribute attrib, int value)
IDLES(cuMemcpyHtoDAsync, CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
      CUstream hStream)
IDLES(cuMemcpyDtoDAsync, CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
      CUstream hStream)
IDLES(cuMemsetD8Async, CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
GIVES(cuStreamCreate, phStream, HANDLE, CUstream *phStream, unsigned Flags)
IDLES(cuStreamDestroy, CUstream hStream)
IDLES(cuStreamWaitEvent, CUstream hStream, CUevent hEvent, unsigned Flags)
GIVES(cuEventCreate, phEvent, HANDLE, CUevent *phEvent, unsigned Flags)
IDLES(cuEventDestroy, CUevent hEvent)
IDLES(cuEventRecord, CUevent hEvent, CUstream hStream)
GIVES(cuEventElapsedTime, pMilliseconds, 0, float *pMilliseconds, CUevent hStart, CUevent hEnd)
GIVES(cuOccupancyMaxPotentialBlockSize, blockSize, 256, int *minGridSize, int *blockSize,
      CUfunction func, CUoccupancyB2DSize blockSizeToDynamicSMemSize, size_t dynamicSMemSize,
      int blockSizeLimit)
GIVES(cuOccupancyMaxActiveBlocksPerMultiprocessor, numBlocks, 1, int *numBlocks, CUfunction func,
      int blockSize, size_t dynamicSMemSize)

/* As under WDDM, a launch is held back until the stream is queried or waited for. Tests read these
 * counts. */
int stand_in_held_launches;
int stand_in_running_launches;

CUresult cuLaunchKernel(GRID, void **extra)
{
    stand_in_held_launches++;
    return STATUS;
}

CUresult cuStreamQuery(CUstream hStream)
{
    stand_in_running_launches += stand_in_held_launches;
    stand_in_held_launches = 0;

    CUresult status = STATUS;
    return status == CUDA_SUCCESS && stand_in_running_launches ? CUDA_ERROR_NOT_READY : status;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    stand_in_held_launches = 0;
    stand_in_running_launches = 0;
    return STATUS;
}

#if AGE < 2
IDLES(cuDevicePrimaryCtxRelease, CUdevice dev)
#endif

#if AGE < 1
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
    memset(uuid, node_uuid_byte(visible_device(dev)), sizeof *uuid);
    return STATUS;
}

#if CUDA_VERSION >= 12040
/* Parts have a multiple of 4 units, or with the flag of 2. */
CUresult cuDevSmResourceSplitByCount(CUdevResource *result, unsigned *nbGroups,
                                     const CUdevResource *input, CUdevResource *remaining,
                                     unsigned useFlags, unsigned minCount)
{
    unsigned step = useFlags ? 2 : 4;
    *nbGroups = 1;
    result->sm.smCount = (minCount + step - 1) / step * step;
    return STATUS;
}

GIVES(cuDeviceGetDevResource, resource, (CUdevResource){0}, CUdevice device,
      CUdevResource *resource, CUdevResourceType type)
GIVES(cuDevResourceGenerateDesc, phDesc, HANDLE, CUdevResourceDesc *phDesc,
      CUdevResource *resources, unsigned nbResources)
GIVES(cuGreenCtxCreate, phCtx, HANDLE, CUgreenCtx *phCtx, CUdevResourceDesc desc, CUdevice dev,
      unsigned flags)
GIVES(cuCtxFromGreenCtx, pContext, HANDLE, CUcontext *pContext, CUgreenCtx hCtx)
#endif

IDLES(cuLaunchCooperativeKernel, GRID)
IDLES(cuLaunchKernelEx, const CUlaunchConfig *config, CUfunction f, void **kernelParams,
      void **extra)
IDLES(cuStreamBeginCapture, CUstream hStream, CUstreamCaptureMode mode)
GIVES(cuStreamEndCapture, phGraph, HANDLE, CUstream hStream, CUgraph *phGraph)
GIVES(cuGraphInstantiateWithFlags, phGraphExec, HANDLE, CUgraphExec *phGraphExec, CUgraph hGraph,
      unsigned long long flags)
IDLES(cuGraphDestroy, CUgraph hGraph)
IDLES(cuGraphLaunch, CUgraphExec hGraphExec, CUstream hStream)
IDLES(cuGraphExecDestroy, CUgraphExec hGraphExec)
#endif
// NOLINTEND(misc-unused-parameters, performance-no-int-to-ptr)
