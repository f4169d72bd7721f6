/* One work-item follows a shuffled chain with a link in every 128 bytes: first a whole lap, and
 * then some more loads on the host's clock. It prints the nanoseconds of a load and the device's
 * name. It is the yardstick for the memory probe's latency, so it shares no code with wgprobe.
 *
 *     bare-latency-opencl INDEX BYTES      INDEX counts over the devices of every platform
 */
#include "opencl_device.h"

#include <time.h>

enum {
    LINE_WORDS = 32,
    TIMED_LOADS = 50000
};

static const char *SOURCE = "__kernel void follow(__global const uint *chain, __global uint *place,"
                            "                     uint loads) {"
                            "    uint at = *place;"
                            "    for (uint i = 0; i < loads; i++)"
                            "        at = chain[at];"
                            "    *place = at;"
                            "}";

/* Sattolo's shuffle, which leaves one cycle through all the lines. */
static cl_uint *make_chain(size_t lines)
{
    cl_uint *chain = calloc(lines * LINE_WORDS, sizeof *chain);
    if (!chain)
        exit(EXIT_FAILURE);

    for (size_t i = 1; i < lines; i++) {
        size_t other = (size_t)random() % i;
        chain[i * LINE_WORDS] = chain[other * LINE_WORDS];
        chain[other * LINE_WORDS] = (cl_uint)(i * LINE_WORDS);
    }
    return chain;
}

static double follow_ns(cl_command_queue queue, cl_kernel kernel, cl_uint loads)
{
    const size_t one = 1;
    struct timespec start;
    struct timespec end;
    must(clSetKernelArg(kernel, 2, sizeof loads, &loads), "clSetKernelArg");
    clock_gettime(CLOCK_MONOTONIC, &start);
    must(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL),
         "clEnqueueNDRangeKernel");
    must(clFinish(queue), "clFinish");
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
}

int main(int argc, char **argv)
{
    const size_t lines = argc == 3 ? strtoull(argv[2], NULL, 10) / sizeof(cl_uint) / LINE_WORDS : 0;
    if (lines == 0) {
        fprintf(stderr, "usage: bare-latency-opencl INDEX BYTES\n");
        return EXIT_FAILURE;
    }

    BareKernel bare = open_kernel(strtoul(argv[1], NULL, 10), SOURCE, "follow");
    cl_uint *links = make_chain(lines);
    cl_uint first = 0;
    cl_int status = CL_SUCCESS;
    cl_mem chain = clCreateBuffer(bare.context, CL_MEM_COPY_HOST_PTR,
                                  lines * LINE_WORDS * sizeof *links, links, &status);
    must(status, "clCreateBuffer");
    cl_mem place =
        clCreateBuffer(bare.context, CL_MEM_COPY_HOST_PTR, sizeof first, &first, &status);
    must(status, "clCreateBuffer");
    must(clSetKernelArg(bare.kernel, 0, sizeof(cl_mem), &chain), "clSetKernelArg");
    must(clSetKernelArg(bare.kernel, 1, sizeof(cl_mem), &place), "clSetKernelArg");
    free(links);

    for (size_t done = 0; done < lines; done += TIMED_LOADS)
        follow_ns(bare.queue, bare.kernel, TIMED_LOADS);
    double net_ns = follow_ns(bare.queue, bare.kernel, TIMED_LOADS);
    net_ns -= follow_ns(bare.queue, bare.kernel, 0);
    printf("%.3f %s\n", net_ns / TIMED_LOADS, bare.device_name);
    return EXIT_SUCCESS;
}
