/* Times examples/transpose.cu in the given blocks, in turns, as product.cu does for the matrix
 * product. It prints each one's least time in microseconds.
 *
 *     bare-transpose SIDE XxY...
 */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "../../examples/transpose.cu"

int main(int argc, char **argv)
{
    const unsigned side = std::atoi(argv[1]);
    const size_t count = size_t{side} * side;
    const int rounds = 3, launches = 200;

    float *in = nullptr;
    cudaEvent_t start, end;
    cudaMalloc(&in, 2 * count * sizeof *in);
    cudaMemset(in, 1, count * sizeof *in);
    cudaEventCreate(&start);
    cudaEventCreate(&end);

    std::vector<float> least_ms(argc, 1e30f);
    for (int turn = 0; turn < rounds * (argc - 2); turn++) {
        int at = 2 + turn % (argc - 2);
        dim3 block;
        std::sscanf(argv[at], "%ux%u", &block.x, &block.y);
        cudaEventRecord(start);
        for (int i = 0; i < launches; i++)
            transpose<<<dim3(side / block.x, side / block.y), block>>>(in, in + count, side, side);
        cudaEventRecord(end);
        cudaEventSynchronize(end);

        float time_ms = 0;
        cudaEventElapsedTime(&time_ms, start, end);
        least_ms[at] = std::min(least_ms[at], time_ms);
    }

    for (int at = 2; at < argc; at++)
        std::printf("%.1f\n", 1000 * least_ms[at] / launches);
    return cudaGetLastError() == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}
