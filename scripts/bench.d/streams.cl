/* Streaming kernels as users write them: one element for each item. */

#ifdef __CUDACC__
FUNCTION float2 operator+(float2 a, float2 b)
{
    return {a.x + b.x, a.y + b.y};
}
#endif

#define COPY(type)                                                                \
    __kernel void copy_##type(__global const type *a, __global type *out, uint n) \
    {                                                                             \
        const uint i = (uint)get_global_id(0);                                    \
        if (i < n)                                                                \
            out[i] = a[i];                                                        \
    }

#define ADD(type)                                                                                \
    __kernel void add_##type(__global const type *a, __global const type *b, __global type *out, \
                             uint n)                                                             \
    {                                                                                            \
        const uint i = (uint)get_global_id(0);                                                   \
        if (i < n)                                                                               \
            out[i] = a[i] + b[i];                                                                \
    }

COPY(short)
COPY(float)
COPY(float2)
COPY(float4)
ADD(short)
ADD(float)
ADD(float2)

/* For arrays of two or three dimensions, with x along memory. */
#define INDEX_OR_RETURN                                                    \
    const uint x = (uint)get_global_id(0);                                 \
    const uint y = (uint)get_global_id(1);                                 \
    const uint z = (uint)get_global_id(2);                                 \
    if (x >= width || y >= height || z >= depth)                           \
        return;                                                            \
    const uint i = (z * height + y) * width + x;

__kernel void copy_array(__global const float *a, __global float *out, uint width, uint height,
                         uint depth)
{
    INDEX_OR_RETURN
    out[i] = a[i];
}

__kernel void add_arrays(__global const float *a, __global const float *b, __global float *out,
                         uint width, uint height, uint depth)
{
    INDEX_OR_RETURN
    out[i] = a[i] + b[i];
}
