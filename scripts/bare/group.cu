/* The time in ns of a step within a block or a cluster, by the textbook's code and the GPU's timer.
 *
 *     bare-group-cuda INDEX STEP
 *
 * STEP is 0 for a load from shared memory, 1 for a barrier of 256 threads, 2 for a barrier of two
 * such blocks, and 3 for a load from the other block's shared memory. The last two need sm_90.
 */
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>

enum Step { LOAD, BARRIER, CLUSTER_BARRIER, REMOTE_LOAD };

static const int STEPS = 1 << 14;
static const int LINKS = 256;

static __device__ unsigned long long now_ns()
{
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time) : : "memory");
    return time;
}

template <Step step> static __global__ void repeat(double *step_ns)
{
    extern __shared__ void *links[];
    unsigned *addresses = reinterpret_cast<unsigned *>(links + LINKS);
    void **at = links;
    unsigned address = __cvta_generic_to_shared(addresses);

#if __CUDA_ARCH__ >= 900
    const auto cluster = cooperative_groups::this_cluster();
    if (step == REMOTE_LOAD)
        at = cluster.map_shared_rank(links, 1);
#endif
    for (int link = threadIdx.x; link < LINKS; link += blockDim.x) {
        links[link] = at + (link + 1) % LINKS;
        addresses[link] = address + (link + 1) % LINKS * sizeof *addresses;
    }
    __syncthreads();
#if __CUDA_ARCH__ >= 900
    cluster.sync();
#endif

    const unsigned long long start = now_ns();
#pragma unroll 64
    for (int i = 0; i < (step == REMOTE_LOAD && blockIdx.x == 1 ? 0 : STEPS); i++) {
        if (step == LOAD)
            asm volatile("ld.shared.u32 %0, [%0];" : "+r"(address));
        if (step == BARRIER)
            asm volatile("bar.sync 0;");
        if (step == REMOTE_LOAD)
            at = static_cast<void **>(*at);
#if __CUDA_ARCH__ >= 900
        if (step == CLUSTER_BARRIER)
            cluster.sync();
#endif
    }
    if (at && address != ~0u && blockIdx.x == 0 && threadIdx.x == 0)
        *step_ns = double(now_ns() - start) / STEPS;
#if __CUDA_ARCH__ >= 900
    cluster.sync();
#endif
}

static void must(cudaError_t status, const char *call)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "bare-group-cuda: %s gave %s\n", call, cudaGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const int step = argc == 3 ? std::atoi(argv[2]) : -1;
    if (step < LOAD || step > REMOTE_LOAD) {
        std::fprintf(stderr, "usage: bare-group-cuda INDEX STEP\n");
        return EXIT_FAILURE;
    }

    cudaDeviceProp properties;
    double *device_ns = nullptr;
    must(cudaSetDevice(std::atoi(argv[1])), "cudaSetDevice");
    must(cudaGetDeviceProperties(&properties, std::atoi(argv[1])), "cudaGetDeviceProperties");
    must(cudaMalloc(&device_ns, sizeof *device_ns), "cudaMalloc");

    /* With all the shared memory, the blocks of a cluster cannot be on one SM. */
    void (*const kernels[])(double *) = {repeat<LOAD>, repeat<BARRIER>, repeat<CLUSTER_BARRIER>,
                                         repeat<REMOTE_LOAD>};
    cudaLaunchAttribute pair = {cudaLaunchAttributeClusterDimension};
    pair.val.clusterDim = {2, 1, 1};

    cudaLaunchConfig_t config = {};
    config.numAttrs = step >= CLUSTER_BARRIER;
    config.attrs = &pair;
    config.gridDim = 1 + config.numAttrs;
    config.blockDim = step == BARRIER || step == CLUSTER_BARRIER ? 256 : 1;
    config.dynamicSmemBytes = properties.sharedMemPerBlockOptin;
    must(cudaFuncSetAttribute(kernels[step], cudaFuncAttributeMaxDynamicSharedMemorySize,
                              int(config.dynamicSmemBytes)),
         "cudaFuncSetAttribute");

    /* The first launches raise the clock. */
    double step_ns = 0;
    for (double spent_ns = 0; spent_ns < 5e7; spent_ns += step_ns * STEPS + 1e4) {
        must(cudaLaunchKernelEx(&config, kernels[step], device_ns), "cudaLaunchKernelEx");
        must(cudaMemcpy(&step_ns, device_ns, sizeof step_ns, cudaMemcpyDeviceToHost), "cudaMemcpy");
    }
    std::printf("%.3f %s\n", step_ns, properties.name);
    return EXIT_SUCCESS;
}
