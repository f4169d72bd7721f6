// The first 64 threads copy a table to shared memory. A smaller block leaves part of it unset.
__global__ void grade(const float *table, const unsigned *keys, float *out)
{
    __shared__ float copy[64];
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 64)
        copy[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    out[i] = copy[keys[i]];
}
