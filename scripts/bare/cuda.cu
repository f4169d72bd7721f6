/* The same as opencl.c, through CUDA's runtime API.
 *
 *     bare-cuda INDEX [GROUPS GROUP_SIZE]
 */
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

static const int WARM_UP = 2000;
static const int LAUNCHES = 5001;
static const int LARGE_DIVISOR = 100;

static __global__ void nothing()
{
}

static void must(cudaError_t status, const char *call)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "bare-cuda: %s gave %s\n", call, cudaGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const int device = argc > 1 ? std::atoi(argv[1]) : 0;
    cudaDeviceProp properties;
    cudaStream_t stream;
    must(cudaSetDevice(device), "cudaSetDevice");
    must(cudaGetDeviceProperties(&properties, device), "cudaGetDeviceProperties");
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");

    const int groups = argc > 3 ? std::atoi(argv[2]) : 1;
    const int group_size = argc > 3 ? std::atoi(argv[3]) : 1;
    const int warm_up = groups > 1 ? WARM_UP / LARGE_DIVISOR : WARM_UP;
    const int launches = groups > 1 ? LAUNCHES / LARGE_DIVISOR : LAUNCHES;

    std::vector<double> times_us(warm_up + launches);
    for (double &time_us : times_us) {
        const auto start = std::chrono::steady_clock::now();
        nothing<<<groups, group_size, 0, stream>>>();
        must(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
        const auto end = std::chrono::steady_clock::now();
        time_us = std::chrono::duration<double, std::micro>(end - start).count();
    }
    must(cudaGetLastError(), "the launch");

    std::sort(times_us.begin() + warm_up, times_us.end());
    std::printf("%.3f %s\n", times_us[warm_up + launches / 2], properties.name);
    return EXIT_SUCCESS;
}
