/* Times two builds of examples/matrix_product.cu against each other, in turns. It settles which of
 * two tuners picked the faster launch, so it shares no code with either. Build it with the macros
 * TILE_A, ROWS_A and COLUMNS_A, and the same for B. It prints each one's median time in microseconds.
 *
 *     bare-product SIDE
 */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define TILE TILE_A
#define ROWS ROWS_A
#define COLUMNS COLUMNS_A
namespace a {
#include "../../examples/matrix_product.cu"
}
#undef TILE
#undef ROWS
#undef COLUMNS

#define TILE TILE_B
#define ROWS ROWS_B
#define COLUMNS COLUMNS_B
namespace b {
#include "../../examples/matrix_product.cu"
}

static void must(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "bare-product: %s\n", cudaGetErrorName(status));
    std::exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    const unsigned side = argc > 1 ? std::atoi(argv[1]) : 4096;
    const size_t count = size_t{side} * side;
    const int rounds = 41;

    std::vector<float> values(2 * count);
    for (float &value : values)
        value = static_cast<float>(drand48());
    float *in = nullptr;
    must(cudaMalloc(&in, 3 * count * sizeof *in));
    must(cudaMemcpy(in, values.data(), 2 * count * sizeof *in, cudaMemcpyHostToDevice));

    cudaEvent_t start, end;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&end));
    std::vector<float> times_ms[2];
    for (int turn = 0; turn < 2 * rounds; turn++) {
        must(cudaEventRecord(start));
        if (turn % 2 == 0)
            a::tiled_product<<<dim3(side / TILE_A / COLUMNS_A, side / TILE_A / ROWS_A),
                               dim3(TILE_A, TILE_A)>>>(in, in + count, in + 2 * count, side);
        else
            b::tiled_product<<<dim3(side / TILE_B / COLUMNS_B, side / TILE_B / ROWS_B),
                               dim3(TILE_B, TILE_B)>>>(in, in + count, in + 2 * count, side);
        must(cudaGetLastError());
        must(cudaEventRecord(end));
        must(cudaEventSynchronize(end));
        must(cudaEventElapsedTime(&times_ms[turn % 2].emplace_back(), start, end));
    }

    for (std::vector<float> &times : times_ms) {
        std::sort(times.begin(), times.end());
        std::printf("%.1f\n", 1000 * times[rounds / 2]);
    }
    return EXIT_SUCCESS;
}
