/* The same as latency.c, through CUDA's runtime API.
 *
 *     bare-latency-cuda INDEX BYTES
 */
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

static const size_t LINE_WORDS = 32;
static const unsigned TIMED_LOADS = 100000;

static __global__ void follow(const unsigned *chain, unsigned *place, unsigned loads)
{
    unsigned at = *place;
    for (unsigned i = 0; i < loads; i++)
        at = chain[at];
    *place = at;
}

static void must(cudaError_t status, const char *call)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "bare-latency-cuda: %s gave %s\n", call, cudaGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

static double follow_ns(const unsigned *chain, unsigned *place, unsigned loads)
{
    const auto start = std::chrono::steady_clock::now();
    follow<<<1, 1>>>(chain, place, loads);
    must(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv)
{
    const size_t bytes = argc == 3 ? std::strtoull(argv[2], nullptr, 10) : 0;
    const size_t lines = bytes / sizeof(unsigned) / LINE_WORDS;
    if (lines == 0) {
        std::fprintf(stderr, "usage: bare-latency-cuda INDEX BYTES\n");
        return EXIT_FAILURE;
    }

    cudaDeviceProp properties;
    must(cudaSetDevice(std::atoi(argv[1])), "cudaSetDevice");
    must(cudaGetDeviceProperties(&properties, std::atoi(argv[1])), "cudaGetDeviceProperties");

    std::vector<unsigned> order(lines);
    std::iota(order.begin(), order.end(), 0u);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    std::vector<unsigned> links(lines * LINE_WORDS);
    for (size_t i = 0; i < lines; i++)
        links[order[i] * LINE_WORDS] = order[(i + 1) % lines] * LINE_WORDS;

    unsigned *chain = nullptr;
    unsigned *place = nullptr;
    must(cudaMalloc(&chain, bytes), "cudaMalloc");
    must(cudaMalloc(&place, sizeof *place), "cudaMalloc");
    must(cudaMemset(place, 0, sizeof *place), "cudaMemset");
    must(cudaMemcpy(chain, links.data(), links.size() * sizeof links[0], cudaMemcpyHostToDevice),
         "cudaMemcpy");

    for (size_t done = 0; done < lines; done += TIMED_LOADS)
        follow_ns(chain, place, TIMED_LOADS);
    const double net_ns = follow_ns(chain, place, TIMED_LOADS) - follow_ns(chain, place, 0);
    std::printf("%.3f %s\n", net_ns / TIMED_LOADS, properties.name);
    return EXIT_SUCCESS;
}
