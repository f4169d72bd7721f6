/* c = a * b, for square matrices of `side` rows. */

/* One thread for each element, in any shape: slow, but plainly right. */
__global__ void plain_product(const float *a, const float *b, float *c,
                            unsigned side)
{
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;

    float sum = 0;
    for (unsigned k = 0; k < side; k++)
        sum += a[y * side + k] * b[k * side + x];
    c[y * side + x] = sum;
}

/* A block is TILE by TILE threads, and each thread computes ROWS by COLUMNS elements, which lie TILE
 * apart. `side` must be a multiple of TILE * ROWS and of TILE * COLUMNS. */
__global__ void tiled_product(const float *a, const float *b, float *c,
                            unsigned side)
{
    __shared__ float left[TILE * ROWS][TILE];
    __shared__ float right[TILE][TILE * COLUMNS];

    const unsigned lx = threadIdx.x;
    const unsigned ly = threadIdx.y;
    const unsigned x = blockIdx.x * TILE * COLUMNS + lx;
    const unsigned y = blockIdx.y * TILE * ROWS + ly;
    float sums[ROWS][COLUMNS] = {{0}};

    for (unsigned start = 0; start < side; start += TILE) {
        for (unsigned i = 0; i < ROWS; i++)
            left[ly + i * TILE][lx] = a[(y + i * TILE) * side + start + lx];
        for (unsigned j = 0; j < COLUMNS; j++)
            right[ly][lx + j * TILE] = b[(start + ly) * side + x + j * TILE];
        __syncthreads();

        for (unsigned k = 0; k < TILE; k++) {
            for (unsigned i = 0; i < ROWS; i++) {
                for (unsigned j = 0; j < COLUMNS; j++)
                    sums[i][j] += left[ly + i * TILE][k] * right[k][lx + j * TILE];
            }
        }
        __syncthreads();
    }

    for (unsigned i = 0; i < ROWS; i++) {
        for (unsigned j = 0; j < COLUMNS; j++)
            c[(y + i * TILE) * side + x + j * TILE] = sums[i][j];
    }
}
