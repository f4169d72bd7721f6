/* Launches an empty kernel and waits for it, again and again, and prints the median time and the
 * device's name. It is the yardstick for round_trip and groups_per_us, so it shares no code with
 * wgprobe.
 *
 *     bare-opencl INDEX [GROUPS GROUP_SIZE]      INDEX counts over the devices of every platform
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WARM_UP = 2000,
    LAUNCHES = 5001,
    LARGE_DIVISOR = 100, /* a launch of many groups is repeated this much less often */
    MAX_LISTED = 64
};

static void must(cl_int status, const char *call)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "bare-opencl: %s gave %d\n", call, status);
    exit(EXIT_FAILURE);
}

static cl_device_id find_device(unsigned long index)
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

static int earlier(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

int main(int argc, char **argv)
{
    cl_device_id device = find_device(argc > 1 ? strtoul(argv[1], NULL, 10) : 0);
    char name[1024] = "";
    must(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL), "clGetDeviceInfo");

    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    must(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    must(status, "clCreateCommandQueue");

    const char *source = "__kernel void nothing(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    must(status, "clCreateProgramWithSource");
    must(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "nothing", &status);
    must(status, "clCreateKernel");

    static long times_ns[WARM_UP + LAUNCHES];
    const size_t local = argc > 3 ? strtoul(argv[3], NULL, 10) : 1;
    const size_t global = argc > 3 ? strtoul(argv[2], NULL, 10) * local : 1;
    const size_t warm_up = global > 1 ? WARM_UP / LARGE_DIVISOR : WARM_UP;
    const size_t launches = global > 1 ? LAUNCHES / LARGE_DIVISOR : LAUNCHES;
    for (size_t i = 0; i < warm_up + launches; i++) {
        struct timespec start;
        struct timespec end;
        clock_gettime(CLOCK_MONOTONIC, &start);
        must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL),
             "clEnqueueNDRangeKernel");
        must(clFinish(queue), "clFinish");
        clock_gettime(CLOCK_MONOTONIC, &end);
        times_ns[i] = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
    }

    qsort(times_ns + warm_up, launches, sizeof *times_ns, earlier);
    long median_ns = times_ns[warm_up + launches / 2];
    printf("%.3f %s\n", (double)median_ns / 1e3, name);
    return EXIT_SUCCESS;
}
