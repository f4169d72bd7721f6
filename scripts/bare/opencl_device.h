/* What the bare OpenCL programs have in common: a kernel built for a device, or an exit. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_LISTED = 64
};

typedef struct {
    char device_name[1024];
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
} BareKernel;

static inline void must(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "bare-opencl: %s gave %d\n", call, status);
    exit(EXIT_FAILURE);
}

static inline cl_device_id find_device(unsigned long index)
{
    cl_platform_id platforms[MAX_LISTED];
    cl_uint platform_count = 0;
    must(clGetPlatformIDs(MAX_LISTED, platforms, &platform_count), "clGetPlatformIDs");

    for (cl_uint i = 0; i < platform_count && i < MAX_LISTED; i++) {
        cl_device_id devices[MAX_LISTED];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_LISTED, devices, &count))
            continue;
        if (index < count && index < MAX_LISTED)
            return devices[index];
        index -= count;
    }
    must(CL_DEVICE_NOT_FOUND, "the search for the device");
    return NULL;
}

static inline BareKernel open_kernel(unsigned long index, const char *source, const char *name)
{
    BareKernel bare = {0};
    cl_device_id device = find_device(index);
    must(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof bare.device_name - 1, bare.device_name,
                         NULL),
         "clGetDeviceInfo");

    cl_int status = CL_SUCCESS;
    bare.context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    must(status, "clCreateContext");
    bare.queue = clCreateCommandQueue(bare.context, device, 0, &status);
    must(status, "clCreateCommandQueue");

    cl_program program = clCreateProgramWithSource(bare.context, 1, &source, NULL, &status);
    must(status, "clCreateProgramWithSource");
    must(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    bare.kernel = clCreateKernel(program, name, &status);
    must(status, "clCreateKernel");
    return bare;
}
