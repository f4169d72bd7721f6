/* A ring of cells, one for each group, in two copies. A step reads a cell and its neighbour in one
 * copy and writes the other, so no group may start a step before all have ended the one before. */

/* The words of `state`, as in ring.c. The counter has a cache line to itself, as has each cell with
 * its two copies. */
enum { COUNTER, ARRIVED = 32, FINISHED, POLLS_LEFT, CELLS = 64, CELL_WORDS = 16 };

/* The top bit of the arrival counter. The counter is never reset: each step has a higher goal. */
#define GAVE_UP 0x80000000u

#ifdef NVIDIA_PTX

/* Volatile accesses go to the cache that all units share. */
#define DEVICE_LOAD(pointer) (*(pointer))
#define DEVICE_STORE(pointer, value) (*(pointer) = (value))

#else

/* In OpenCL 1.2, only atomics are sure to be seen by other groups. */
#define DEVICE_LOAD(pointer) atomic_or((pointer), 0u)
#define DEVICE_STORE(pointer, value) atomic_xchg((pointer), (value))

#endif

/* The last item does this and the first one waits, so the whole group must be held. A wrong cell
 * stays wrong: with an odd and an even factor, each step can be undone. */
FUNCTION void update(volatile __global uint *state, uint step)
{
    if (get_local_id(0) != get_local_size(0) - 1)
        return;

    const uint groups = (uint)get_num_groups(0);
    const uint own = (uint)get_group_id(0);
    const uint next = own + 1 < groups ? own + 1 : 0;
    volatile __global uint *from = state + CELLS + step % 2;
    volatile __global uint *to = state + CELLS + (step + 1) % 2;
    DEVICE_STORE(&to[own * CELL_WORDS], 69069u * DEVICE_LOAD(&from[own * CELL_WORDS]) +
                                            2u * DEVICE_LOAD(&from[next * CELL_WORDS]) + step);
}

/* Returns the polls that are left. The first to run out opens the barrier for good, and notes how
 * many had arrived. Polls are left over then only if the driver cut the loop short. */
FUNCTION uint atomic_barrier(volatile __global uint *state, uint goal, uint polls)
{
    device_fence();
    uint counter = atomic_inc(&state[COUNTER]) + 1;
    for (; counter < goal && polls > 0; polls--)
        counter = DEVICE_LOAD(&state[COUNTER]);

    if (counter < goal) {
        atomic_max(&state[POLLS_LEFT], polls);
        counter = atomic_or(&state[COUNTER], GAVE_UP);
        if (!(counter & GAVE_UP))
            atomic_xchg(&state[ARRIVED], counter);
    }
    device_fence();
    return polls;
}

/* After each step it waits for `participants` groups, which may be none. `polls` is for the whole
 * launch, so the launch is bounded however the groups are scheduled. */
__kernel void update_ring(volatile __global uint *state, uint first_step, uint steps,
                          uint participants, uint polls)
{
    uint done = 0;
    for (; done < steps; done++) {
        update(state, first_step + done);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (participants > 0 && get_local_id(0) == 0)
            polls = atomic_barrier(state, participants * (done + 1), polls);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }

    if (get_local_id(0) == 0)
        atomic_add(&state[FINISHED], done);
}

#ifdef __CUDACC__

/* The header uses these names for other things. */
#undef barrier
#undef __global
#undef __local
#include <cooperative_groups.h>

/* The grid's own barrier waits for ever if a group is not resident. A launch with no steps shows
 * first that they all are, at the atomic barrier. */
__kernel void update_ring_cooperative(volatile uint *state, uint first_step, uint steps,
                                      uint participants, uint polls)
{
    if (steps == 0) {
        if (get_local_id(0) == 0)
            atomic_barrier(state, participants, polls);
        __syncthreads();
    }

    uint done = 0;
    for (; done < steps; done++) {
        update(state, first_step + done);
        if (participants > 0)
            cooperative_groups::this_grid().sync();
        else
            __syncthreads();
    }

    if (get_local_id(0) == 0)
        atomic_add(&state[FINISHED], done);
}

#endif
