/* Kernels for the conformance suite. */

/* Launches give the right value only if each runs once, and in order. */
__kernel void append_digit(__global uint *number, uint digit)
{
    if (get_global_id(0) == 0)
        *number = *number * 10 + digit;
}

__kernel void keep_arguments(__global uint *out, uint word, ulong wide, float real)
{
    out[0] = word;
    out[1] = (uint)wide;
    out[2] = (uint)(wide >> 32);
    out[3] = (uint)(real * 4);
}

/* Counts the visits of each item, padding aside, and then gives the local size. */
__kernel void visit(__global uint *visits, uint items)
{
    if (get_global_id(0) < items)
        atomic_inc(&visits[get_global_id(0)]);
    if (get_global_id(0) == 0)
        visits[items] = (uint)get_local_size(0);
}

/* `d` must be a constant: PoCL 7.1 drops a kernel that loops over the dimensions of its ids. */
#define KEEP_AXIS(d)                                 \
    axes[5 * d] = (uint)get_global_id(d);            \
    axes[5 * d + 1] = (uint)get_local_id(d);         \
    axes[5 * d + 2] = (uint)get_group_id(d);         \
    axes[5 * d + 3] = (uint)get_local_size(d);       \
    axes[5 * d + 4] = (uint)get_num_groups(d);
#define POSITION(d) (get_global_id(d) - get_global_offset(d))

/* For each item and dimension, the words of AxisIds in test_conformance.c. */
__kernel void keep_ids(__global uint *out WITH_OFFSET)
{
    const uint item =
        (uint)(POSITION(0) + get_global_size(0) * (POSITION(1) + get_global_size(1) * POSITION(2)));
    __global uint *axes = out + 15 * item;
    KEEP_AXIS(0)
    KEEP_AXIS(1)
    KEEP_AXIS(2)
}

/* The group's ids go through the end of a slab of `words`, and come out reversed. */
__kernel void reverse_ids(__global uint *out, uint words WITH_LOCAL(slab))
{
    USE_LOCAL(slab);
    if (words == 0)
        return;

    slab[words - 1 - get_local_id(0)] = (uint)get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = slab[words - get_local_size(0) + get_local_id(0)];
}

FUNCTION uint own_bit(void)
{
    return 1u << get_global_id(0);
}

__kernel void use_atomics(__global uint *out)
{
    const uint id = (uint)get_global_id(0);
    atomic_add(&out[0], id);
    atomic_sub(&out[1], id);
    atomic_inc(&out[2]);
    atomic_dec(&out[3]);
    atomic_max(&out[4], id + 200);
    atomic_min(&out[5], id + 7);
    atomic_or(&out[6], own_bit() << 8);
    atomic_xchg(&out[7], 5u);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_cmpxchg(&out[8], 100u, 1u) == 100)
        atomic_inc(&out[9]);
}
