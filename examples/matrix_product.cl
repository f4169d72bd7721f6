/* c = a * b, for square matrices of `side` rows. */

/* One item for each element, in any shape: slow, but plainly right. */
__kernel void plain_product(__global const float *a, __global const float *b, __global float *c,
                            uint side)
{
    const uint x = get_global_id(0);
    const uint y = get_global_id(1);

    float sum = 0;
    for (uint k = 0; k < side; k++)
        sum += a[y * side + k] * b[k * side + x];
    c[y * side + x] = sum;
}

/* A group is TILE by TILE items, and each item computes ROWS by COLUMNS elements, which lie TILE
 * apart. `side` must be a multiple of TILE * ROWS and of TILE * COLUMNS. */
__kernel void tiled_product(__global const float *a, __global const float *b, __global float *c,
                            uint side)
{
    __local float left[TILE * ROWS][TILE];
    __local float right[TILE][TILE * COLUMNS];

    const uint lx = get_local_id(0);
    const uint ly = get_local_id(1);
    const uint x = get_group_id(0) * TILE * COLUMNS + lx;
    const uint y = get_group_id(1) * TILE * ROWS + ly;
    float sums[ROWS][COLUMNS] = {{0}};

    for (uint start = 0; start < side; start += TILE) {
        for (uint i = 0; i < ROWS; i++)
            left[ly + i * TILE][lx] = a[(y + i * TILE) * side + start + lx];
        for (uint j = 0; j < COLUMNS; j++)
            right[ly][lx + j * TILE] = b[(start + ly) * side + x + j * TILE];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint k = 0; k < TILE; k++) {
            for (uint i = 0; i < ROWS; i++) {
                for (uint j = 0; j < COLUMNS; j++)
                    sums[i][j] += left[ly + i * TILE][k] * right[k][lx + j * TILE];
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (uint i = 0; i < ROWS; i++) {
        for (uint j = 0; j < COLUMNS; j++)
            c[(y + i * TILE) * side + x + j * TILE] = sums[i][j];
    }
}
