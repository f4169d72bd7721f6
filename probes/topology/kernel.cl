/* As in measure.c and topology.h. */
enum { LINES = 32, LINE_STRIDE_WORDS = 1088, UNIT_IDS = 4096, MAX_UNITS = 512 };
enum { LAPS = 4 };
#define TIMES_8(step) TIMES_4(step step)

/* The words of `log`: a count of rows, a claim for each unit id, and the rows. */
enum { ROW_COUNT, CLAIMS, ROWS = CLAIMS + UNIT_IDS };
enum { ROW_UNIT, ROW_CYCLES, ROW_WORDS = ROW_CYCLES + LINES };

/* Groups of one item. The first to reach a unit times dependent atomics on each line, and keeps the
 * fastest sample. An atomic is carried out where the line lives, never in a nearer copy of it.
 * `zero` is 0. */
__kernel void time_lines(volatile __global uint *log, volatile __global uint *lines, uint zero)
{
    const uint unit = read_unit_id();
    if (atomic_xchg(&log[CLAIMS + unit % UNIT_IDS], 1) != 0)
        return;

    const uint place = atomic_inc(&log[ROW_COUNT]);
    if (place >= MAX_UNITS)
        return;

    volatile __global uint *row = log + ROWS + place * ROW_WORDS;
    row[ROW_UNIT] = unit;

    /* Units start on different lines, so that they seldom wait for each other. */
    for (uint sample = 0; sample < LAPS * LINES; sample++) {
        const uint line = (sample + place) % LINES;
        volatile __global uint *word = lines + line * LINE_STRIDE_WORDS;
        const uint fastest = sample < LINES ? 0xFFFFFFFFu : row[ROW_CYCLES + line];

        /* Neither branch is ever taken, but each waits for the value before the counter is read. */
        uint value = fastest;
        if (value < zero)
            return;
        const uint start = (uint)read_cycles();
        TIMES_8(value = atomic_inc(word + (value & zero));)
        if (value < zero)
            return;
        row[ROW_CYCLES + line] = min(fastest, (uint)read_cycles() - start);
    }
}
