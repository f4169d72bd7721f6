/* See misfits.h. It reads misfits.cl from the working folder, and runs on the device that
 * MISFITS_DEVICE names, or else on the first. */
#include "misfits.h"

#include <math.h>
#include <time.h>

#include "opencl_device.h"

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void launch(const BareKernel *bare, cl_kernel kernel, Misfit misfit, int times)
{
    size_t local[] = {misfit.local[0], misfit.local[1]};
    size_t global[] = {local[0] * misfit.groups[0], local[1] * misfit.groups[1]};
    for (int i = 0; i < times; i++)
        must(clEnqueueNDRangeKernel(bare->queue, kernel, global[1] > 1 ? 2 : 1, NULL, global, local,
                                    0, NULL, NULL),
             "clEnqueueNDRangeKernel");
    must(clFinish(bare->queue), "clFinish");
}

static void run(const BareKernel *bare, cl_program program, Misfit misfit)
{
    size_t bytes = misfit.n * sizeof(float);
    float *values = make_input(misfit.n);
    cl_int status = CL_SUCCESS;
    cl_mem in = clCreateBuffer(bare->context, CL_MEM_COPY_HOST_PTR, bytes, values, &status);
    must(status, "clCreateBuffer");
    memset(values, 0, bytes);
    cl_mem out = clCreateBuffer(bare->context, CL_MEM_COPY_HOST_PTR, bytes, values, &status);
    must(status, "clCreateBuffer");

    cl_kernel kernel = clCreateKernel(program, misfit.name, &status);
    must(status, "clCreateKernel");
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
    clSetKernelArg(kernel, 2, sizeof misfit.n, &misfit.n);
    launch(bare, kernel, misfit, 1);
    must(clEnqueueReadBuffer(bare->queue, out, CL_TRUE, 0, bytes, values, 0, NULL, NULL),
         "clEnqueueReadBuffer");

    double best_us = HUGE_VAL;
    for (int round = 0; round < ROUNDS; round++) {
        double start_us = now_us();
        launch(bare, kernel, misfit, LAUNCHES);
        best_us = fmin(best_us, now_us() - start_us);
    }

    printf("%s %.2f %08x\n", misfit.name, best_us / LAUNCHES, checksum(values, misfit.n));
    clReleaseKernel(kernel);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
    free(values);
}

/* This program's loader may list the devices in another order than wgprobe's. */
static unsigned long index_of(const char *wanted)
{
    for (unsigned long index = 0;; index++) {
        char name[1024] = "";
        clGetDeviceInfo(find_device(index), CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        if (!wanted || strstr(name, wanted))
            return index;
    }
}

int main(int argc, char **argv)
{
    static char source[1 << 14] = "#define DEVICE\n#define LOCAL __local\n";
    size_t used = strlen(source);
    FILE *file = fopen("misfits.cl", "r");
    must(file && fread(source + used, 1, sizeof source - used - 1, file) ? CL_SUCCESS : -1,
         "reading misfits.cl");
    fclose(file);

    BareKernel bare = open_kernel(index_of(getenv("MISFITS_DEVICE")), source, "scale");
    cl_program program = NULL;
    clGetKernelInfo(bare.kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL);
    for (size_t i = 0; i < sizeof AS_WRITTEN / sizeof *AS_WRITTEN; i++)
        run(&bare, program, misfit_at(i, argc, argv));
    return 0;
}
