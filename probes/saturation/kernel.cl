/* One group does `rounds` of 256 FMAs in each item, and times itself in its unit's own cycles.
 * `one` is 1.0, so each x = x * one + one counts exactly. */

/* The words of `out`, as in rates.c. */
enum { OUT_CYCLES, OUT_RIGHT_ITEMS };

__kernel void count_cycles(__global uint *out, uint rounds, float one)
{
    float x[8];
    for (int i = 0; i < 8; i++)
        x[i] = (float)(get_local_id(0) % 8 + 8 * i);

    /* Read before the barrier, so that no item can have started. */
    const ulong start = ptx_cycles();
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint round = 0; round < rounds; round++) {
        TIMES_32(for (int i = 0; i < 8; i++) x[i] = x[i] * one + one;)
    }

    bool right = true;
    for (int i = 0; i < 8; i++)
        right = right && x[i] == (float)(get_local_id(0) % 8 + 8 * i + 32 * rounds);
    if (right)
        atomic_inc(&out[OUT_RIGHT_ITEMS]);

    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        out[OUT_CYCLES] = (uint)(ptx_cycles() - start);
}
