/* Each group notes where and when it runs, and works for a fixed while in between. Without the
 * vendor's built-ins, it notes 0 for its unit and the time. */

/* The words of `log`, as in recorder.h: a head, and then a record for each group. */
enum { HEAD_TICKETS, HEAD_WORDS };
enum { UNIT, END_UNIT, START_TICKET, END_TICKET, START_TICKS, END_TICKS, ROUNDS_DONE, RECORD_WORDS };

/* One item works, on one dependent chain, so a group takes as long however many share its unit.
 * `one` is 1.0, and the chain starts from the ticket so that it cannot be moved before it. */
__kernel LARGE_GROUPS void record_placement(volatile __global uint *log, uint rounds,
                                            float one WITH_LOCAL(scratch))
{
    USE_LOCAL(scratch);
    volatile __global uint *record = log + HEAD_WORDS + get_group_id(0) * RECORD_WORDS;

    if (get_local_id(0) == 0) {
        record[START_TICKS] = (uint)read_clock();
        record[UNIT] = read_unit_id();
        const uint ticket = atomic_inc(&log[HEAD_TICKETS]);
        record[START_TICKET] = ticket;

        const float first = (float)(ticket % 2);
        float x = first;
        for (uint round = 0; round < rounds; round++) {
            TIMES_256(x = x * one + one;)
        }
        scratch[0] = (uint)(x - first) / 256;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (get_local_id(0) == get_local_size(0) - 1) {
        record[ROUNDS_DONE] = scratch[0];
        record[END_TICKET] = atomic_inc(&log[HEAD_TICKETS]);
        record[END_TICKS] = (uint)read_clock();
        record[END_UNIT] = read_unit_id();
    }
}
