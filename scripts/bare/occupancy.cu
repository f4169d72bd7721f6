/* Asks CUDA's occupancy API about kernels that need more and more registers. It is the yardstick
 * for `advise --registers`, so it shares no code with wgprobe. After the device's name, each line
 * holds registers, block size, bytes of shared memory, and resident blocks on the whole device.
 *
 *     bare-occupancy INDEX
 */
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

static void must(cudaError_t status, const char *call)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "bare-occupancy: %s gave %s\n", call, cudaGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

/* Each value is needed in every round, and so takes a register. It is never launched. */
template <int VALUES> static __global__ void hold(float *data, int rounds)
{
    data += VALUES * threadIdx.x;
    float values[VALUES];
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = data[i];

#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] *= values[(i + 1) % VALUES];
    }

#pragma unroll
    for (int i = 0; i < VALUES; i++)
        data[i] = values[i];
}

int main(int argc, char **argv)
{
    const int device = argc > 1 ? std::atoi(argv[1]) : 0;
    cudaDeviceProp properties;
    must(cudaSetDevice(device), "cudaSetDevice");
    must(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
    std::printf("%s\n", properties.name);

    for (auto kernel : {hold<4>, hold<14>, hold<21>, hold<28>, hold<37>, hold<50>, hold<61>,
                        hold<75>, hold<90>, hold<115>, hold<150>, hold<220>}) {
        cudaFuncAttributes attributes;
        must(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");

        for (int size : {8, 32, 50, 64, 96, 128, 160, 200, 256, 384, 512, 640, 768, 1024}) {
            for (int shared_bytes : {0, 3000, 7000, 12345, 20000, 32768, 45000}) {
                int blocks = 0;
                must(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size,
                                                                   shared_bytes),
                     "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
                std::printf("%d %d %d %d\n", attributes.numRegs, size, shared_bytes,
                            blocks * properties.multiProcessorCount);
            }
        }
    }
    return EXIT_SUCCESS;
}
