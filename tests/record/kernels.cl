kernel void guarded(global const uint *in, global uint *out, uint n)
{
    uint i = get_global_id(0), x = i < n ? in[i] : 0;
    for (uint step = 0; step < 20; step++)
        x = x * 3 + step;
    if (i < n)
        out[i] = x;
}

kernel void unguarded(global const uint *in, global uint *out, uint n)
{
    out[get_global_id(0)] = in[get_global_id(0)] + n;
}

kernel void strides(global const uint *in, global uint *out, uint n)
{
    const uint step = get_global_size(0);
    for (uint i = get_global_id(0); i < n; i += step)
        out[i] = in[i] * 3;
}

/* With a small n, any grid gives the same output. It has no loop like: i += get_global_size(0). */
kernel void frontier(global const uint *in, global uint *out, uint n)
{
    uint i = get_group_id(0) * get_local_size(0) + get_local_id(0), ones = 0;
    for (uint j = 0; j < 1; j += get_local_size(0))
        ones++;
    if (i < n)
        out[i] += in[i] * ones;
}

kernel void prints(global const uint *in, global uint *out, uint n)
{
    out[get_global_id(0)] = in[get_global_id(0)];
    if (get_global_id(0) == 0)
        printf("%u\n", n);
}

/* Right only in groups of 64. */
kernel void assumes(global const uint *in, global uint *out, uint n)
{
    uint i = get_group_id(0) * 64 + get_local_id(0);
    if (i < n)
        out[i] = in[i] + get_local_size(0);
}

/* These two need 64 groups of at least 64, but their input is zero after the first few values. */
kernel void first_step(global const float *in, global float *out, uint n)
{
    uint i = get_group_id(0) * 64 + get_local_id(0);
    if (get_local_id(0) < 64 && i < n)
        out[i] += in[i];
}

kernel void first_level(global const uint *in, global uint *out, uint n)
{
    uint i = get_group_id(0) * 64 + get_local_id(0);
    if (get_local_id(0) < 64 && i < n && in[i])
        out[i] = i + in[i];
}

/* It has no guard, and zeros follow both of its arrays in their pool. */
kernel void pooled(global const uint *in, global uint *out, uint n)
{
    out[n + get_global_id(0)] = 2 * out[get_global_id(0)];
}

/* Its output is the same in any group, though a larger one than 64 overruns the array. */
kernel void stages(global const uint *in, global uint *out, local volatile uint *staged)
{
    staged[get_local_id(0)] = in[get_global_id(0)];
    out[get_global_id(0)] = staged[get_local_id(0)] + 1;
}

/* The order of its sum changes with the group's size. */
kernel void row_sums(global const float *in, global float *out, local float *sums)
{
    uint item = get_local_id(0);
    sums[item] = 0;
    for (uint i = item; i < 1000; i += get_local_size(0))
        sums[item] += in[get_group_id(0) * 1000 + i];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (uint i = 0; i < get_local_size(0); i++)
        sum += sums[i];
    out[get_group_id(0)] = sum;
}

kernel void mixes(read_only image3d_t in, write_only image2d_t out, sampler_t sampler)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, (int4)(at.x + 5, at.y, 1, 0)));
}
