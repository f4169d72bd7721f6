/* Each group notes its unit, does `rounds` of 256 FMAs in each item, and times itself in its unit's
 * own cycles. `one` is 1.0, so each x counts exactly. */

/* The words of `out`, as in counters.c: a head, and then each group's unit. */
enum { OUT_CYCLES, OUT_WRONG_ITEMS, OUT_GROUPS, OUT_UNITS };

/* The form that fills the lanes: on NVIDIA's GPUs, x = y * k + x can wait for its registers. */
#ifdef __AMDGCN__
#define ROUND ACCUMULATE_256(x, y, one)
#define ROUND_ADDS ACCUMULATED
#else
#define ROUND TIMES_32(EACH_OF_8(x[chain] = x[chain] * one + one))
#define ROUND_ADDS 32
#endif

__kernel LARGE_GROUPS void count_cycles(__global uint *out, uint rounds, float one)
{
    const float first = (float)(get_local_id(0) % 8);
    float x[8], y[8];
    for (int i = 0; i < 8; i++) {
        x[i] = first + (float)i;
        y[i] = x[i] * (one - 1) + one;
    }

    /* Read before the barrier, so that no item can have started. */
    const ulong start = read_cycles();
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint round = 0; round < rounds; round++) {
        ROUND
    }

    float steps = 1e9f;
    for (int i = 0; i < 8; i++)
        steps = fmin(steps, (x[i] - (first + (float)i)) * y[i]);
    if (steps != (float)(ROUND_ADDS * rounds))
        atomic_inc(&out[OUT_WRONG_ITEMS]);

    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        atomic_max(&out[OUT_CYCLES], (uint)(read_cycles() - start));
        atomic_inc(&out[OUT_GROUPS]);
        out[OUT_UNITS + get_group_id(0)] = read_unit_id();
    }
}

/* The words of `counters`, as in idle_units.c: a head, and then the counters of turns taken. */
enum { TURNS_DONE, FIRST_COUNTER };

/* Groups take turns of `rounds` until their counter reaches `turns`. They have a counter each if
 * `stride` is 1, and share one if it is 0. */
__kernel LARGE_GROUPS void take_turns(volatile __global uint *counters, uint stride, uint turns, uint rounds,
                                      float one)
{
    LOCAL_ARRAY uint taken;
    const float first = (float)(get_local_id(0) % 8);
    float x[8], y[8];
    for (int i = 0; i < 8; i++) {
        x[i] = first + (float)i;
        y[i] = x[i] * (one - 1) + one;
    }

    /* The bound is far above any group's share of the turns. */
    uint done = 0;
    for (; done < 1024; done++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            taken = atomic_inc(&counters[FIRST_COUNTER + stride * get_group_id(0)]);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (taken >= turns)
            break;
        for (uint round = 0; round < rounds; round++) {
            ROUND
        }
    }

    /* An item whose sums are wrong spoils the total. */
    float steps = 1e9f;
    for (int i = 0; i < 8; i++)
        steps = fmin(steps, (x[i] - (first + (float)i)) * y[i]);
    if (get_local_id(0) == 0 || steps != (float)(ROUND_ADDS * rounds * done))
        atomic_add(&counters[TURNS_DONE], done + (steps != (float)(ROUND_ADDS * rounds * done)));
}
