/* The words of `board`, and of each kernel's part of `records`, as in crowd.c. */
enum { BOARD_TICKET, BOARD_ARRIVED };
enum { START_TICKET, END_TICKET, START_NS, END_NS, TURNS_WAITED, TURNS_DONE, RECORD_WORDS };

/* Spans are short, so the low word will do. */
#ifdef NVIDIA_PTX
#define NOW_NS() (uint)ptx_time_ns()
#else
#define NOW_NS() 0
#endif

/* llvmpipe runs a loop for its idle lanes too, and they read 0: for them this must be false. */
FUNCTION bool some_are_missing(__global uint *board, uint kernels)
{
    const uint arrived = atomic_or(&board[BOARD_ARRIVED], 0);
    return arrived > 0 && arrived < kernels;
}

/* One work-item, whose global offset says which kernel of the crowd it is, from 1. It waits for up
 * to `patience` turns for all `kernels` to have started, but not once another has given up; then it
 * works for `hold` turns. `one` is 1.0, so x counts the turns exactly. */
__kernel void crowd_member(__global uint *board, __global uint *records, uint kernels,
                           uint patience, uint hold, float one WITH_OFFSET)
{
    __global uint *record = records + RECORD_WORDS * (get_global_id(0) - 1);
    record[START_NS] = NOW_NS();
    record[START_TICKET] = atomic_inc(&board[BOARD_TICKET]);
    atomic_inc(&board[BOARD_ARRIVED]);

    float x = 0;
    uint waited = 0;
    while (waited < patience && some_are_missing(board, kernels)) {
        TIMES_256(x = x * one + one;)
        waited++;
    }

    /* Giving up counts as everyone's arrival. */
    if (patience > 0 && waited == patience)
        atomic_max(&board[BOARD_ARRIVED], kernels);

    for (uint turn = 0; turn < hold; turn++) {
        TIMES_256(x = x * one + one;)
    }

    /* The ticket depends on x, or the compiler could take it before the work. */
    record[TURNS_WAITED] = waited;
    record[TURNS_DONE] = (uint)(x * (1.0f / 256));
    record[END_TICKET] = atomic_add(&board[BOARD_TICKET], x >= 0 ? 1 : 2);
    record[END_NS] = NOW_NS();
}
