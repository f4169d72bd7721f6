/* A real cubin for the stand-in to load. It never runs. */
__constant__ float taps[4];

namespace app {
template <int N> __global__ void scale(const float *in, float *out) { *out = *in * taps[N] * FACTOR; }
template __global__ void scale<2>(const float *, float *);
}

extern "C" __global__ void named_barrier(float *out) { asm volatile("bar.sync 1, 64;"); }
extern "C" __global__ void plain_barrier(float *out) { __syncthreads(); }
