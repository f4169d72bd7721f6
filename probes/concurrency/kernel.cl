/* The words of `counters`, and of each kernel's part of `records`, as in batch.c. */
enum { COUNTER_TICKET, COUNTER_ARRIVED };
enum { START_TICKET, END_TICKET, START_NS, END_NS, ITERATIONS_WAITED, ITERATIONS_DONE, RECORD_WORDS };

/* Spans are short, so the low word will do. */
#ifdef NVIDIA_PTX
#define NOW_NS() (uint)ptx_time_ns()
#else
#define NOW_NS() 0
#endif

/* llvmpipe runs a loop for its idle lanes too, and they read 0: for them this must be false. */
FUNCTION bool some_are_missing(__global uint *counters, uint kernels)
{
    const uint arrived = atomic_or(&counters[COUNTER_ARRIVED], 0);
    return arrived > 0 && arrived < kernels;
}

/* One work-item, whose global offset is the kernel's number in the batch, from 1. It waits until
 * all `kernels` have started, or it or another kernel times out, and then works. `one` is 1.0, so x
 * counts the iterations exactly. */
__kernel void batch_kernel(__global uint *counters, __global uint *records, uint kernels,
                           uint wait_iterations, uint work_iterations, float one WITH_OFFSET)
{
    __global uint *record = records + RECORD_WORDS * (get_global_id(0) - 1);
    record[START_NS] = NOW_NS();
    record[START_TICKET] = atomic_inc(&counters[COUNTER_TICKET]);
    atomic_inc(&counters[COUNTER_ARRIVED]);

    float x = 0;
    uint waited = 0;
    while (waited < wait_iterations && some_are_missing(counters, kernels)) {
        TIMES_256(x = x * one + one;)
        waited++;
    }

    /* A timeout releases all the other kernels too. */
    if (wait_iterations > 0 && waited == wait_iterations)
        atomic_max(&counters[COUNTER_ARRIVED], kernels);

    for (uint i = 0; i < work_iterations; i++) {
        TIMES_256(x = x * one + one;)
    }

    /* The ticket depends on x, or the compiler could take it before the work. */
    record[ITERATIONS_WAITED] = waited;
    record[ITERATIONS_DONE] = (uint)(x * (1.0f / 256));
    record[END_TICKET] = atomic_add(&counters[COUNTER_TICKET], x >= 0 ? 1 : 2);
    record[END_NS] = NOW_NS();
}
