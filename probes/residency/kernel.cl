/* Kernels that count the groups that are alive together, and the items that run in step. No loop
 * here depends on another group to end. */

/* The words of `tally` and of `values`, as in counter.c. */
enum { TALLY_DOOR, TALLY_ALIVE, TALLY_STEPS, TALLY_FINISHED, TALLY_WRONG };
enum { FACTOR, FIRST_VALUE };

/* The door counts arrivals in its other bits. */
#define DOOR_CLOSED 0x80000000u

/* Adds 64, slowly: `one` is 1 and `modulus` is never reached, but the compiler knows neither.
 * Division is slow enough for a long wait to fit in the 65,535 turns that llvmpipe allows. */
FUNCTION uint dawdle(uint steps, uint one, uint modulus)
{
    TIMES_64(steps = (steps + one) % modulus;)
    return steps;
}

/* No group leaves before the door is closed, so all that came in before that were alive together.
 * The first whose turns run out closes it, and later groups go straight through. */
FUNCTION void wait_at_door(volatile __global uint *tally, uint turns, uint one, uint modulus)
{
    uint door = atomic_inc(&tally[TALLY_DOOR]);
    uint steps = 0;
    for (uint turn = 0; turn < turns && !(door & DOOR_CLOSED); turn++) {
        steps = dawdle(steps, one, modulus);
        door = atomic_or(&tally[TALLY_DOOR], 0u);
    }

    door = atomic_or(&tally[TALLY_DOOR], DOOR_CLOSED);
    if (!(door & DOOR_CLOSED)) {
        atomic_xchg(&tally[TALLY_ALIVE], door);
        atomic_xchg(&tally[TALLY_STEPS], steps);
    }
}

/* Every item holds COUNT values while its group waits: they are loaded before the barrier, and
 * their checksum needs a factor that is read after it. Odd and even items load from different
 * places, which keeps the values out of scalar registers. The group's id goes from its first item
 * to its last through the last word of local memory. */
#define HOLD_KERNEL(name, COUNT)                                                                  \
    __kernel void name(volatile __global uint *tally, uint turns, uint one, uint modulus,         \
                       volatile __global uint *values, uint checksum,                             \
                       uint words WITH_LOCAL(slab))                                               \
    {                                                                                             \
        USE_LOCAL(slab);                                                                          \
        const uint id = (uint)get_local_id(0);                                                    \
        __global uint *own = (__global uint *)values + FIRST_VALUE + id % 2;                      \
        uint held[COUNT];                                                                         \
        _Pragma("unroll") for (int i = 0; i < COUNT; i++)                                         \
            held[i] = own[2 * i];                                                                 \
                                                                                                  \
        if (id == 0) {                                                                            \
            wait_at_door(tally, turns, one, modulus);                                             \
            slab[words - 1] = (uint)get_group_id(0);                                              \
        }                                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                      \
                                                                                                  \
        const uint factor = values[FACTOR];                                                       \
        uint sum = 0;                                                                             \
        _Pragma("unroll") for (int i = 0; i < COUNT; i++)                                         \
            sum = (sum + held[i]) * factor;                                                       \
        if (sum != checksum)                                                                      \
            atomic_inc(&tally[TALLY_WRONG]);                                                      \
        if (id == get_local_size(0) - 1 && slab[words - 1] == get_group_id(0))                    \
            atomic_inc(&tally[TALLY_FINISHED]);                                                   \
    }

HOLD_KERNEL(hold_1, 1)
#ifndef FEW_KERNELS
HOLD_KERNEL(hold_32, 32)
HOLD_KERNEL(hold_64, 64)
HOLD_KERNEL(hold_128, 128)
#endif

/* The last item dawdles in a branch, and then marks the tally. Items that find the mark were held
 * up with it; the others are long gone. */
__kernel void lockstep(volatile __global uint *tally, uint turns, uint one, uint modulus)
{
    if (get_local_id(0) == get_local_size(0) - 1) {
        uint steps = 0;
        for (uint turn = 0; turn < turns; turn++)
            steps = dawdle(steps, one, modulus);
        atomic_xchg(&tally[TALLY_STEPS], steps);
    }

    if (atomic_or(&tally[TALLY_STEPS], 0u))
        atomic_inc(&tally[TALLY_ALIVE]);
    atomic_inc(&tally[TALLY_FINISHED]);
}
