#include "tune/sweep/check/guards.h"

/* Fills or checks the bytes of the buffer's whole allocation from `from` to before `to`. A check
 * counts the words that differ in the tally `slot`. */
static bool launch_on_zone(const Buffers *buffers, WordKernel kernel, const GuardedBuffer *buffer,
                           GuardPattern pattern, size_t from, size_t to, size_t slot, Error *error)
{
    uint64_t words = to / WORD_BYTES - from / WORD_BYTES;
    Launch launch = {.args = {arg_buffer(buffer->whole), arg_ulong(from / WORD_BYTES),
                              arg_ulong(words), arg_uint(pattern),
                              arg_uint((uint32_t)buffer->index), arg_buffer(buffer->input),
                              arg_ulong(buffer->input->bytes / WORD_BYTES)}};
    if (kernel == KERNEL_CHECK_GUARD) {
        Arg *more = &launch.args[7];
        *more++ = arg_uint(UINT32_MAX << from % WORD_BYTES * 8);
        *more++ = arg_buffer(buffers->kernels->tallies);
        *more = arg_uint((uint32_t)slot);
    }
    return word_kernels_launch(buffers->kernels, kernel, words, launch, error);
}

/* Tally 2i is for the zone before buffer i, and the next for the zone after it. */
static bool launch_on_guards(const Buffers *buffers, WordKernel kernel, GuardPattern pattern,
                             Error *error)
{
    for (size_t i = 0; i < buffers->count; i++) {
        const GuardedBuffer *buffer = &buffers->all[i];
        size_t guard = buffer->guard_bytes;
        size_t end = guard + buffer->data->bytes;
        if (!launch_on_zone(buffers, kernel, buffer, pattern, 0, guard, 2 * i, error) ||
            !launch_on_zone(buffers, kernel, buffer, pattern, end, end + guard, 2 * i + 1, error))
            return false;
    }
    return true;
}

bool guards_fill(const Buffers *buffers, GuardPattern pattern, Error *error)
{
    return launch_on_guards(buffers, KERNEL_FILL_GUARD, pattern, error);
}

/* Reads the outer half of the memory on each side. The spare room keeps its first pattern, and is
 * filled again here. */
static bool check_far(const Buffers *buffers, GuardPattern pattern, bool *went_far, Error *error)
{
    for (const GuardedBuffer *buffer = buffers->all; buffer < buffers->all + buffers->count;
         buffer++) {
        size_t guard = buffer->guard_bytes;
        size_t end = guard + buffer->data->bytes;
        size_t all = buffer->whole->bytes;
        size_t middle = (end + all) / 2;
        bool in_guard = middle < end + guard;
        if (!launch_on_zone(buffers, KERNEL_CHECK_GUARD, buffer, pattern, 0, guard / 2, 0, error) ||
            !launch_on_zone(buffers, KERNEL_CHECK_GUARD, buffer,
                            in_guard ? pattern : GUARD_ORDINARY, middle,
                            in_guard ? end + guard : all, 0, error) ||
            !launch_on_zone(buffers, KERNEL_FILL_GUARD, buffer, GUARD_ORDINARY, middle, all, 0,
                            error))
            return false;
    }

    const uint32_t *tallies = word_kernels_collect(buffers->kernels, error);
    *went_far = tallies && tallies[0] > 0;
    return tallies != NULL;
}

bool guards_check(const Buffers *buffers, GuardPattern pattern, Overrun *overrun, Error *error)
{
    *overrun = (Overrun){0};
    const uint32_t *tallies = launch_on_guards(buffers, KERNEL_CHECK_GUARD, pattern, error)
                                  ? word_kernels_collect(buffers->kernels, error)
                                  : NULL;

    /* A long overrun reaches the guard zone before the next buffer, so ends are blamed first. */
    for (size_t slot = 0; tallies && slot < 2 * buffers->count; slot++) {
        bool before_start = slot % 2 == 0;
        if (tallies[slot] && (!overrun->found || (overrun->before_start && !before_start)))
            *overrun = (Overrun){true, buffers->all[slot / 2].index, before_start, false};
    }
    return tallies && (!overrun->found || check_far(buffers, pattern, &overrun->went_far, error));
}
