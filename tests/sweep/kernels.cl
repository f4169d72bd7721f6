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

/* Each group writes its items in its own order, and leaves its size in `scratch`. Groups of 16 get
 * one item wrong. */
__kernel void compact(__global const float *in, __global float *kept, __global WORD *scratch)
{
    const size_t size = get_local_size(0);
    kept[ID / size * size + size - 1 - ID % size] = size == 16 && ID == 5 ? 7 : in[ID];
    scratch[ID] = size;
}

/* These two have no guard, and leave most values as they are. */
__kernel void lower_large(__global float *a)
{
    a[ID] = a[ID] > 100 ? 100 : a[ID] < 0.5f && a[ID] > 0 ? 0.5f : a[ID];
}

__kernel void raise_small(__global float *a)
{
    if (a[ID] > 0 && a[ID] < 0.5f)
        a[ID] *= 2;
}

/* Of equal values, each group size finds another. */
__kernel void place_of_largest(__global const float *in, __global float *place, uint n)
{
    uint best = get_local_size(0);
    for (uint k = 0; k < n - 2; k++) {
        const uint i = (k + get_local_size(0)) % (n - 2);
        best = in[i] > in[best] ? i : best;
    }
    *place = best;
}

__kernel void needs_no_zero(__global const float *in, volatile __global float *out)
{
    out[in[ID] == 0 ? 1UL << 42 : ID] = 1 / in[ID];
}

/* One item sorts everything, but in groups of 8 it stops too soon. */
__kernel void sort(__global float *a)
{
    const uint n = get_global_size(0);
    for (uint end = n; ID == 0 && end > (get_local_size(0) == 8 ? n / 2 : 1); end--) {
        for (uint i = 1; i < end; i++) {
            const float low = fmin(a[i - 1], a[i]);
            a[i] = fmax(a[i - 1], a[i]);
            a[i - 1] = low;
        }
    }
}

/* Groups of 32 leave out half of the bins, but not the fullest. */
__kernel void histogram(__global const uint *in, __global uint *bins)
{
    const uint bin = ID % 2 ? 0 : in[ID];
    if (bin < get_local_size(0))
        atomic_inc(&bins[bin]);
}
