/* Kernels that count the groups that are alive together, and the items that run in step. No loop
 * here depends on another group to end. */

/* The words of `counts` and of `values`, as in counter.c. */
enum { COUNTS_ARRIVALS, COUNTS_ALIVE, COUNTS_STEPS, COUNTS_FINISHED, COUNTS_WRONG };
enum { FACTOR, FIRST_VALUE };

/* The top bit of the arrival counter. */
#define COUNT_CLOSED 0x80000000u

/* Adds 64, slowly: `one` is 1 and `modulus` is never reached, but the compiler knows neither.
 * Division is slow enough for a long wait to fit in the 65,535 iterations that llvmpipe allows. */
FUNCTION uint delay(uint steps, uint one, uint modulus)
{
#if defined(__CUDACC__) || defined(__NV_CL_C_VERSION) || defined(__AMDGCN__)
    /* These have no such limit, and take long to compile the unrolled form. */
#pragma unroll 1
    for (int i = 0; i < 16; i++) {
        TIMES_4(steps = (steps + one) % modulus;)
    }
#else
    TIMES_64(steps = (steps + one) % modulus;)
#endif
    return steps;
}

/* The first group whose iterations run out closes the count, and later groups do not wait. No group
 * ends before that, so all that were counted were resident together. */
FUNCTION void count_in_and_wait(volatile __global uint *counts, uint iterations, uint one, uint modulus)
{
    uint arrivals = atomic_inc(&counts[COUNTS_ARRIVALS]);
    uint steps = 0;
    for (uint i = 0; i < iterations && !(arrivals & COUNT_CLOSED); i++) {
        steps = delay(steps, one, modulus);
        arrivals = atomic_or(&counts[COUNTS_ARRIVALS], 0u);
    }

    arrivals = atomic_or(&counts[COUNTS_ARRIVALS], COUNT_CLOSED);
    if (!(arrivals & COUNT_CLOSED)) {
        atomic_xchg(&counts[COUNTS_ALIVE], arrivals);
        atomic_xchg(&counts[COUNTS_STEPS], steps);
    }
}

/* Every item holds COUNT values while its group waits: they are loaded before the barrier, and
 * their checksum needs a factor that is read after it. Odd and even items load from different
 * places, which keeps the values out of scalar registers. The group's id goes from its first item
 * to its last through the last word of local memory. */
#define HOLD_KERNEL(name, COUNT, SIZES)                                                            \
    __kernel SIZES void name(volatile __global uint *counts, uint iterations, uint one,            \
                             uint modulus, volatile __global uint *values, uint checksum,          \
                             uint words WITH_LOCAL(scratch))                                       \
    {                                                                                              \
        USE_LOCAL(scratch);                                                                        \
        const uint id = (uint)get_local_id(0);                                                     \
        __global uint *own = (__global uint *)values + FIRST_VALUE + id % 2;                       \
        uint held[COUNT];                                                                          \
        _Pragma("unroll") for (int i = 0; i < COUNT; i++)                                          \
            held[i] = own[2 * i];                                                                  \
                                                                                                   \
        if (id == 0) {                                                                             \
            count_in_and_wait(counts, iterations, one, modulus);                                   \
            scratch[words - 1] = (uint)get_group_id(0);                                            \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                       \
                                                                                                   \
        const uint factor = values[FACTOR];                                                        \
        uint sum = 0;                                                                              \
        _Pragma("unroll") for (int i = 0; i < COUNT; i++)                                          \
            sum = (sum + held[i]) * factor;                                                        \
        if (sum != checksum)                                                                       \
            atomic_inc(&counts[COUNTS_WRONG]);                                                     \
        if (id == get_local_size(0) - 1 && scratch[words - 1] == get_group_id(0))                  \
            atomic_inc(&counts[COUNTS_FINISHED]);                                                  \
    }

/* A compiler that must allow large groups gives each item fewer registers. */
HOLD_KERNEL(hold_1, 1, LARGE_GROUPS)
#ifndef FEW_KERNELS
HOLD_KERNEL(hold_32, 32, )
HOLD_KERNEL(hold_64, 64, )
HOLD_KERNEL(hold_120, 120, )
HOLD_KERNEL(hold_128, 128, )
#endif

/* The last item is delayed in a branch, and then sets a mark. Items that find the mark ran in
 * lockstep with it; the others ended long before. */
__kernel void lockstep(volatile __global uint *counts, uint iterations, uint one, uint modulus)
{
    if (get_local_id(0) == get_local_size(0) - 1) {
        uint steps = 0;
        for (uint i = 0; i < iterations; i++)
            steps = delay(steps, one, modulus);
        atomic_xchg(&counts[COUNTS_STEPS], steps);
    }

    if (atomic_or(&counts[COUNTS_STEPS], 0u))
        atomic_inc(&counts[COUNTS_ALIVE]);
    atomic_inc(&counts[COUNTS_FINISHED]);
}
