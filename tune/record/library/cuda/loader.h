/* The functions of CUDA's driver and of CUPTI that the library calls. Both are opened at run time.
 */
#pragma once

#include "tune/record/library/cuda/cupti.h"
#include "tune/record/library/recorder.h"

/* Each is named by its exported symbol, so that no header's choice of a version matters. */
// clang-format off
#define LISTING_FUNCTIONS(X) \
    X(cuDriverGetVersion, int *version) \
    X(cuDeviceGetCount, int *count) \
    X(cuDeviceGetName, char *name, int bytes, CUdevice device) \
    X(cuDeviceGetAttribute, int *value, CUdevice_attribute attribute, CUdevice device) \
    X(cuCtxGetDevice, CUdevice *device) \
    X(cuCtxSetCurrent, CUcontext context) \
    X(cuThreadExchangeStreamCaptureMode, CUstreamCaptureMode *mode) \
    X(cuStreamIsCapturing, CUstream stream, CUstreamCaptureStatus *status) \
    X(cuStreamCreate, CUstream *stream, unsigned flags) \
    X(cuStreamQuery, CUstream stream) \
    X(cuStreamDestroy_v2, CUstream stream) \
    X(cuEventCreate, CUevent *event, unsigned flags) \
    X(cuEventRecord, CUevent event, CUstream stream) \
    X(cuEventQuery, CUevent event) \
    X(cuEventDestroy_v2, CUevent event) \
    X(cuFuncGetAttribute, int *value, CUfunction_attribute attribute, CUfunction function) \
    X(cuFuncGetModule, CUmodule *module, CUfunction function) \
    X(cuModuleGetGlobal_v2, CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) \
    X(cuMemGetAddressRange_v2, CUdeviceptr *start, size_t *bytes, CUdeviceptr address) \
    X(cuPointerGetAttributes, unsigned count, CUpointer_attribute *keys, void **values, \
      CUdeviceptr address) \
    X(cuMemcpyDtoHAsync_v2, void *to, CUdeviceptr from, size_t bytes, CUstream stream)

/* These are NULL before CUDA 12.4, where launches can only be listed. */
#define KEEPING_FUNCTIONS(X) \
    X(cuKernelGetName, const char **name, void *kernel) \
    X(cuKernelGetFunction, CUfunction *function, void *kernel) \
    X(cuFuncGetName, const char **name, CUfunction function) \
    X(cuFuncGetParamInfo, CUfunction function, size_t index, size_t *offset, size_t *bytes)
// clang-format on

#define AS_DRIVER_MEMBER(name, ...) CUresult (*name)(__VA_ARGS__);
#define AS_CUPTI_MEMBER(name, ...) CuptiStatus (*name)(__VA_ARGS__);

typedef struct {
    LISTING_FUNCTIONS(AS_DRIVER_MEMBER)
    KEEPING_FUNCTIONS(AS_DRIVER_MEMBER)
    CUPTI_FUNCTIONS(AS_CUPTI_MEMBER)
} Nvidia;

/* Valid once nvidia_load() has succeeded. */
extern Nvidia nvidia;

/* Both stop the recording, with the reason, if they fail. The second is for any call to CUPTI. */
bool nvidia_load(void);
bool cupti_check(CuptiStatus status);
