/* See misfits.h. */
#include <algorithm>

#include "misfits.h"

#define __kernel __global__
#define __global
#define DEVICE __device__
#define LOCAL __shared__
#define barrier(fence) __syncthreads()
#define atomic_add atomicAdd
#define get_local_id(d) threadIdx.x
#define get_global_id(d) (d ? blockIdx.y * blockDim.y + threadIdx.y : blockIdx.x * blockDim.x + threadIdx.x)
#define get_global_size(d) (gridDim.x * blockDim.x)
#include "misfits.cl"

#define AS_KERNEL(name, ...) name,
static void (*const KERNELS[])(const float *, float *, unsigned) = {MISFITS(AS_KERNEL)};

static void must(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "misfits: %s\n", cudaGetErrorString(status));
    exit(EXIT_FAILURE);
}

static void run(size_t index, Misfit misfit)
{
    size_t bytes = misfit.n * sizeof(float);
    float *values = make_input(misfit.n), *in, *out;
    must(cudaMalloc(&in, bytes));
    must(cudaMalloc(&out, bytes));
    must(cudaMemcpy(in, values, bytes, cudaMemcpyHostToDevice));
    must(cudaMemset(out, 0, bytes));

    dim3 groups(misfit.groups[0], misfit.groups[1]), local(misfit.local[0], misfit.local[1]);
    KERNELS[index]<<<groups, local>>>(in, out, misfit.n);
    must(cudaGetLastError());
    must(cudaMemcpy(values, out, bytes, cudaMemcpyDeviceToHost));

    cudaEvent_t start, end;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    float best_ms = 1e30f;
    for (int round = 0; round < ROUNDS; round++) {
        must(cudaEventRecord(start));
        for (int launch = 0; launch < LAUNCHES; launch++)
            KERNELS[index]<<<groups, local>>>(in, out, misfit.n);
        must(cudaEventRecord(end));
        must(cudaEventSynchronize(end));

        float time_ms;
        must(cudaEventElapsedTime(&time_ms, start, end));
        best_ms = std::min(best_ms, time_ms);
    }

    printf("%s %.2f %08x\n", misfit.name, best_ms * 1000 / LAUNCHES, checksum(values, misfit.n));
    must(cudaFree(in));
    must(cudaFree(out));
    free(values);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof KERNELS / sizeof *KERNELS; i++)
        run(i, misfit_at(i, argc, argv));
}
