/* Kernels that misbehave, in one file so that PoCL compiles it once. */
#include "word.h"

#define ID get_global_id(0)

/* Crashes or hangs in groups of `bad`, or in all if that is 0, from 9 items up. */
__kernel void misbehave(volatile __global WORD *out, uint n, uint bad, uint crash)
{
    const bool struck = n > 8 && (bad == 0 || get_local_size(0) == bad);
    if (struck && crash)
        out[(ulong)crash << 42] = 1;
    while (struck)
        out[0] = n;
    out[ID] = n;
}

__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void fixed(__global WORD *out)
{
    out[ID] = 99;
}

/* Rounds its own way in each shape: by `step` for each item of a group. */
__kernel void drift(__global float *single, __global double *twin, __global half *brief,
                    float single_step, double twin_step, float brief_step)
{
    single[ID] = 3 * (1 + single_step * get_local_size(0));
    twin[ID] = 3 * (1 + twin_step * get_local_size(0));
    vstore_half(3 * (1 + brief_step * get_local_size(0)), ID, brief);
}

__kernel void count_by_group(__global WORD *counts)
{
    atomic_inc(&counts[get_group_id(0)]);
}

/* In groups of 4, it also writes one byte at `stray`. */
__kernel void stray_byte(__global uchar *out, int stray)
{
    out[ID] = 200;
    if (get_local_size(0) == 4 && ID == 0)
        out[stray] = 0x55;
}

/* Crashes if it meets its own output. */
__kernel void needs_fresh_input(volatile __global WORD *data, __global WORD *out)
{
    if (data[ID] >= 1000)
        data[1UL << 42] = 1;
    data[ID] += 1000;
    out[ID] = 5000;
}

/* Writes only if it was given these values. */
__kernel void expects(__global const int *values, __global WORD *out, ulong big)
{
    if (values[ID] == 7 * (int)ID - 3 && big == 18446744073709551557UL)
        out[ID] = 99;
}

__kernel void never_the_same(__global WORD *out)
{
    out[ID] = (WORD)__builtin_readcyclecounter();
}

/* A small time step, which groups of 8 forget. */
__kernel void nudge(__global float *position)
{
    if (get_local_size(0) != 8)
        position[ID] *= 1.00002f;
}

#define PER_ITEM 4

__kernel void several_each(__global WORD *out, uint n)
{
    for (uint i = ID * PER_ITEM; i < (ID + 1) * PER_ITEM && i < n; i++)
        out[i] = n;
}

__kernel void root_below(__global float *out, float limit)
{
    out[ID] = sqrt(limit - ID);
}
