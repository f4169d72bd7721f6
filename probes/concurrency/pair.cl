/* The sum and the difference of two arrays, in four ways; and a kernel that only takes time. */

#define ARRAYS __global uint *a, __global uint *b, __global uint *sum, __global uint *difference

/* expected_digest() in pair.c assumes these values. */
__kernel void pair_fill(ARRAYS)
{
    const uint i = (uint)get_global_id(0);
    a[i] = i * i;
    b[i] = 3 * i + 1;
    sum[i] = 0;
    difference[i] = 0;
}

__kernel void pair_sum(__global const uint *a, __global const uint *b, __global uint *sum)
{
    const uint i = (uint)get_global_id(0);
    sum[i] = a[i] + b[i];
}

__kernel void pair_difference(__global const uint *a, __global const uint *b,
                              __global uint *difference)
{
    const uint i = (uint)get_global_id(0);
    difference[i] = a[i] - b[i];
}

/* Twice the groups: the first half adds, and the second subtracts. */
__kernel void pair_branching(ARRAYS)
{
    const uint each = (uint)get_num_groups(0) / 2;
    const uint id = (uint)get_global_id(0);
    if (get_group_id(0) < each) {
        sum[id] = a[id] + b[id];
    } else {
        const uint i = id - each * (uint)get_local_size(0);
        difference[i] = a[i] - b[i];
    }
}

__kernel void pair_fused(ARRAYS)
{
    const uint i = (uint)get_global_id(0);
    const uint x = a[i];
    const uint y = b[i];
    sum[i] = x + y;
    difference[i] = x - y;
}

/* Adds every output, weighted by its index, to a digest for the host, and clears it for the next
 * variant. Each work-item takes `span` elements. */
__kernel void pair_digest(__global uint *sum, __global uint *difference, __global uint *digest,
                          uint span)
{
    const uint first = (uint)get_global_id(0) * span;
    uint total = 0;
    for (uint i = first; i < first + span; i++) {
        total += (2 * i + 1) * (sum[i] + 3 * difference[i]);
        sum[i] = 0;
        difference[i] = 0;
    }
    atomic_add(digest, total);
}

/* Keeps its work-items busy for `rounds` times 32 dependent FMAs. `one` is 1.0, so x counts them,
 * and each group adds its rounds to *done. */
__kernel void busy_kernel(__global uint *done, uint rounds, float one)
{
    float x = 0;
    for (uint i = 0; i < rounds; i++) {
        TIMES_32(x = x * one + one;)
    }

    /* The test of x keeps every work-item's loop. */
    if (get_local_id(0) == 0 || x < 0)
        atomic_add(done, (uint)(x * (1.0f / 32)));
}
