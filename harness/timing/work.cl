/* Heavy kernels that touch no memory until they end. `one` is 1.0, which the compiler cannot know:
 * each x = x * one + one then counts exactly, and the sum tells how much work was really done. */

#define PARAMETERS __global uint *checksums, uint items, uint rounds, uint report_mask, float one

/* The words of `checksums`, as in work.c. */
enum { SUM_OF_ROUNDS, WRONG_ITEMS, GROUP_SIZE_SEEN };

/* Every item checks itself. Only a few report, or the atomics would be what is timed. */
FUNCTION void report_work(__global uint *checksums, uint id, uint report_mask, uint rounds,
                          float done)
{
    if (done != (float)rounds)
        atomic_inc(&checksums[WRONG_ITEMS]);
    if ((id & report_mask) == 0)
        atomic_add(&checksums[SUM_OF_ROUNDS], (uint)done + 1);
    if (id == 0)
        checksums[GROUP_SIZE_SEEN] = (uint)get_local_size(0);
}

/* Items, chains and lanes start from different values, so the compiler cannot merge them. */
#define START(width, chain)                                  \
    union {                                                  \
        float##width##_t all;                                \
        float lane[width];                                   \
    } x##chain;                                              \
    for (int i = 0; i < width; i++)                          \
        x##chain.lane[i] = first + (float)(i + 16 * chain);  \
    float##width##_t v##chain = x##chain.all;

#define STEP(chain) v##chain = MULTIPLY_ADD(v##chain, one, one);

/* `steps` becomes the fewest FMAs that any chain did. */
#define FINISH(width, chain)                                                          \
    x##chain.all = v##chain;                                                          \
    for (int i = 0; i < width; i++)                                                   \
        steps = fmin(steps, x##chain.lane[i] - (first + (float)(i + 16 * chain)));

#define BEGIN                                \
    const uint id = (uint)get_global_id(0);  \
    if (id >= items)                         \
        return;                              \
    const float first = (float)(id & 7);

/* A round is 256 FMAs per lane, in eight independent chains: enough to hide an FMA's latency.
 * Compile time grows with the loop's length, so the widest kernels take several `turns` over a round. */
#define TIMES_8(step) TIMES_4(step step)
#define FMA_KERNEL(name, width, turns, TIMES)                                            \
    __kernel LARGE_GROUPS void name(PARAMETERS)                                          \
    {                                                                                    \
        BEGIN                                                                            \
        START(width, 0) START(width, 1) START(width, 2) START(width, 3)                  \
        START(width, 4) START(width, 5) START(width, 6) START(width, 7)                  \
        _Pragma("unroll 1") for (uint round = 0; round < turns * rounds; round++) {      \
            TIMES(STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7))       \
        }                                                                                \
        float steps = 1e9f;                                                              \
        FINISH(width, 0) FINISH(width, 1) FINISH(width, 2) FINISH(width, 3)              \
        FINISH(width, 4) FINISH(width, 5) FINISH(width, 6) FINISH(width, 7)              \
        report_work(checksums, id, report_mask, rounds, steps * (1.0f / 32));            \
    }

FMA_KERNEL(work_fma, 1, 1, TIMES_32)

/* One dependent chain. It leaves a core's FMA pipes mostly idle, so two hardware threads of one
 * core do not slow each other. */
__kernel LARGE_GROUPS void work_chain(PARAMETERS)
{
    BEGIN
    float x = first;
    for (uint round = 0; round < rounds; round++) {
        TIMES_32(TIMES_4(x = x * one + one; x = x * one + one;))
    }
    report_work(checksums, id, report_mask, rounds, (x - first) * (1.0f / 256));
}

/* A unit has several schedulers but one local memory, which serves the reads of one bank one after
 * another. A round is 32 such reads in each item. */
#define BANKS 32
#define READ(i) sum##i += column[i];

__kernel LARGE_GROUPS void work_local(PARAMETERS)
{
    LOCAL_ARRAY float rows[BANKS * BANKS];
    for (uint i = (uint)get_local_id(0); i < BANKS * BANKS; i += (uint)get_local_size(0))
        rows[i] = one;
    barrier(CLK_LOCAL_MEM_FENCE);

    BEGIN
    volatile __local float *column = rows + get_local_id(0) % BANKS * BANKS;
    float sum0 = first, sum1 = 0, sum2 = 0, sum3 = 0;
    for (uint round = 0; round < rounds; round++) {
        TIMES_4(READ(0) READ(1) READ(2) READ(3) READ(0) READ(1) READ(2) READ(3))
    }
    report_work(checksums, id, report_mask, rounds,
                (sum0 + sum1 + sum2 + sum3 - first) * (1.0f / 32));
}

#ifndef FEW_KERNELS

FMA_KERNEL(work_fma2, 2, 1, TIMES_32)
FMA_KERNEL(work_fma4, 4, 1, TIMES_32)
FMA_KERNEL(work_fma8, 8, 4, TIMES_8)

/* Eight chains of this width would not fit in registers. */
__kernel LARGE_GROUPS void work_fma16(PARAMETERS)
{
    BEGIN
    START(16, 0) START(16, 1) START(16, 2) START(16, 3)
#pragma unroll 1
    for (uint round = 0; round < 8 * rounds; round++) {
        TIMES_8(STEP(0) STEP(1) STEP(2) STEP(3))
    }

    float steps = 1e9f;
    FINISH(16, 0) FINISH(16, 1) FINISH(16, 2) FINISH(16, 3)
    report_work(checksums, id, report_mask, rounds, steps * (1.0f / 64));
}

/* The form of FMA that RDNA 3 and 4 issue two at a time. */
__kernel LARGE_GROUPS void work_fmac(PARAMETERS)
{
    BEGIN
    float x[8], y[8];
    for (int i = 0; i < 8; i++) {
        x[i] = first + (float)i;
        y[i] = x[i] * (one - 1) + one;
    }
    for (uint round = 0; round < rounds; round++) {
        ACCUMULATE_256(x, y, one)
    }

    float steps = 1e9f;
    for (int i = 0; i < 8; i++)
        steps = fmin(steps, (x[i] - (first + (float)i)) * y[i]);
    report_work(checksums, id, report_mask, rounds, steps * (1.0f / ACCUMULATED));
}

/* A round is eight dependent tanh calls, after which x stands at the solution of
 * x = tanh(x + 0.5). */
__kernel LARGE_GROUPS void work_tanh(PARAMETERS)
{
    BEGIN
    float x = first;
    float done = 0;
    for (uint round = 0; round < rounds; round++) {
        TIMES_4(x = tanh(x * one + 0.5f); x = tanh(x * one + 0.5f);)
        done += one;
    }

    const bool converged = rounds == 0 || fabs(x - 0.881225f) < 1e-3f;
    report_work(checksums, id, report_mask, rounds, converged ? done : 0.5f);
}

#endif
