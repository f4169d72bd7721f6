/* The program's own OpenCL loader, and how its calls come to us first.
 *
 * The library is preloaded, and exports the functions that it watches, so a linked call finds ours.
 * It also exports dlsym(), which gives ours to a program that opens the loader itself. Neither
 * needs the loader's help, so a loader without layers is watched like any other. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

/* Every OpenCL function that this library defines is exported, and nothing else but dlsym(). */
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include "tune/record/library/recorder.h"

/* clang-format off */
#define WATCHED_FUNCTIONS(X) \
    X(clCreateCommandQueue) X(clCreateCommandQueueWithProperties) X(clGetCommandQueueInfo) \
    X(clReleaseCommandQueue) X(clFinish) X(clWaitForEvents) X(clGetEventProfilingInfo) \
    X(clCreateUserEvent) X(clSetUserEventStatus) X(clSetEventCallback) \
    X(clBuildProgram) X(clLinkProgram) X(clCreateKernel) X(clCreateKernelsInProgram) \
    X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) \
    X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
    X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
    X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clCreatePipe) \
    X(clCreateSampler) X(clCreateSamplerWithProperties) \
    X(clEnqueueNDRangeKernel) X(clEnqueueTask) \
    X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) \
    X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
    X(clEnqueueReadImage) X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
    X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) \
    X(clEnqueueMapBuffer) X(clEnqueueMapImage) X(clEnqueueUnmapMemObject)

/* What the library only calls. All are in OpenCL 1.2. */
#define CALLED_FUNCTIONS(X) \
    X(clGetPlatformInfo) X(clGetDeviceInfo) X(clGetProgramInfo) X(clGetProgramBuildInfo) \
    X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clGetMemObjectInfo) X(clGetEventInfo) \
    X(clRetainEvent) X(clReleaseEvent) X(clReleaseMemObject) X(clFlush) \
    X(clGetImageInfo) X(clGetSamplerInfo) \
    X(clSetMemObjectDestructorCallback) X(clEnqueueMarkerWithWaitList) \
    X(clGetExtensionFunctionAddressForPlatform)
/* clang-format on */

typedef struct {
#define AS_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    WATCHED_FUNCTIONS(AS_MEMBER)
    CALLED_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
} Loader;

/* The loader's own functions. It is found at the first call, and then stays loaded. */
const Loader *real(void);
