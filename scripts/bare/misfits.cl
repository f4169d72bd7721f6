/* Ten kernels for misfits.c and misfits.cu, which gives OpenCL's words their meaning in CUDA. Each
 * reads `in` and writes `out`. */

DEVICE float iterate(float x, int steps)
{
    for (int step = 0; step < steps; step++)
        x = x * 0.999f + 0.25f;
    return x;
}

__kernel void scale(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] = 3 * in[i];
}

__kernel void saxpy(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] += 0.5f * in[i];
}

__kernel void smooth(__global const float *in, __global float *out, unsigned n)
{
    for (unsigned i = get_global_id(0); i < n; i += get_global_size(0))
        out[i] = in[i] + (i + 1 < n ? in[i + 1] : 0);
}

__kernel void offset_rows(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(1) * 4096 + get_global_id(0);
    if (get_global_id(0) < 4096 && i < n)
        out[i] = in[i] + get_global_id(1);
}

__kernel void tail(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] = iterate(in[i], 1500) + iterate(-in[i], 1500) * in[i];
}

__kernel void few(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] = iterate(in[i], 3000) * iterate(2 * in[i], 3000) + in[i];
}

__kernel void narrow(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] = iterate(in[i], 1000) + in[i];
}

__kernel void count(__global const float *in, __global float *out, unsigned n)
{
    unsigned found = 0;
    for (unsigned i = get_global_id(0); i < n; i += get_global_size(0))
        found += iterate(in[i], 200) > 45.75f;
    atomic_add((__global unsigned *)out + get_global_id(0) % 32, found);
}

/* The last two are launched well, and the last is right in one size only. */
__kernel void sound(__global const float *in, __global float *out, unsigned n)
{
    unsigned i = get_global_id(0);
    if (i < n)
        out[i] = iterate(in[i], 2000) - in[i];
}

__kernel void reverse(__global const float *in, __global float *out, unsigned n)
{
    LOCAL float tile[256];
    tile[get_local_id(0)] = iterate(in[get_global_id(0)], 2000) + in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < n)
        out[get_global_id(0)] = tile[255 - get_local_id(0)];
}
