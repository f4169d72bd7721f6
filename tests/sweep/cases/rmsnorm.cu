// A block of NT threads for each row.
template <int NT> __global__ void rmsnorm(const float *in, float *out, unsigned width)
{
    __shared__ float part[NT];
    const size_t first = size_t{blockIdx.x} * width;
    float sum = 0;
    for (unsigned c = threadIdx.x; c < width; c += NT)
        sum += in[first + c] * in[first + c];
    part[threadIdx.x] = sum;

    for (unsigned gap = NT / 2; gap; gap /= 2) {
        __syncthreads();
        if (threadIdx.x < gap)
            part[threadIdx.x] += part[threadIdx.x + gap];
    }
    __syncthreads();
    for (unsigned c = threadIdx.x; c < width; c += NT)
        out[first + c] = in[first + c] * rsqrtf(part[0] / width + 1e-5f);
}
