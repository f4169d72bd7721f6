#include "tune/sweep/check/restore.h"

#include <math.h>
#include <string.h>

#include "backends/device_set.h"
#include "core/temp.h"

/* Whether the kernel leaves the same output, whatever this buffer held where it writes. */
static bool is_only_written(const Trials *trials, Candidate *candidate, Buffer *const *outputs,
                            size_t index, bool *only_written, Error *error)
{
    /* Each changed word gets the input from this many words on. It is even, to keep the halves of
     * 64-bit values together. */
    const uint64_t shift = 6;

    const Buffers *buffers = trials->buffers;
    const GuardedBuffer *buffer = &buffers->all[index];
    uint64_t words = buffer->data->bytes / WORD_BYTES;
    Launch vary = {.args = {arg_buffer(buffer->whole), arg_ulong(buffer->guard_bytes / WORD_BYTES),
                            arg_ulong(words), arg_buffer(buffer->input), arg_buffer(outputs[index]),
                            arg_ulong(shift)}};

    double time_us = 0;
    bool ok = buffers_reset(buffers, true, error) &&
              word_kernels_launch(buffers->kernels, KERNEL_VARY_CHANGED, words, vary, error) &&
              queue_finish(buffers->kernels->lab->queue, error) &&
              trial_launch(trials, candidate, true, &time_us, error);
    const uint32_t *different = ok ? buffers_count_different(buffers, outputs, error) : NULL;

    *only_written = different != NULL;
    for (size_t i = 0; different && i < buffers->count; i++)
        *only_written = *only_written && !different[i];
    return different != NULL;
}

static bool keep_outputs(const Buffers *buffers, Buffer **outputs, Error *error)
{
    const Lab *lab = buffers->kernels->lab;
    const uint32_t *changed = buffers_count_different(buffers, NULL, error);
    for (size_t i = 0; changed && i < buffers->count; i++) {
        GuardedBuffer *buffer = &buffers->all[i];
        buffer->is_written = buffer->is_written || changed[i];
        if (!changed[i])
            continue;

        outputs[i] = buffer_create(lab->device, buffer->input->bytes, error);
        if (!outputs[i] ||
            !buffer_copy(lab->queue, buffer->data, outputs[i], buffer->data->bytes, error))
            return false;
    }
    return changed != NULL;
}

/* A recorded kernel may write a small part of a large allocation. */
static bool restore_only_changes(GuardedBuffer *buffer, Error *error)
{
    const size_t block = SUB_BUFFER_ALIGNMENT;
    const char *after = buffer->argument->recorded.after;
    if (!after || buffer->mirrored || buffer->compare_by != COMPARE_IN_PLACE)
        return true;

    size_t start = 0;
    size_t end = buffer->data->bytes;
    while (start + block < end && memcmp(after + start, buffer->given + start, block) == 0)
        start += block;
    while (start + block < end &&
           memcmp(after + end - block, buffer->given + end - block, block) == 0)
        end -= block;

    buffer->part_of_input = sub_buffer_create(buffer->input, start, end - start, error);
    if (buffer->part_of_input)
        buffer->part_of_data =
            sub_buffer_create(buffer->whole, buffer->guard_bytes + start, end - start, error);
    return buffer->part_of_data != NULL;
}

bool restore_choose(Trials *trials, Candidate *fastest, Error *error)
{
    /* Other values in fewer words may be the same ones by chance. */
    const size_t enough_bytes = 256;
    const double cache_gain = 2.5;

    const Buffers *buffers = trials->buffers;
    Device *device = buffers->kernels->lab->device;
    uint64_t mark = device_mark(device);
    Buffer **outputs = temp_array(buffers->count, sizeof(Buffer *));
    bool ok = trial_run(trials, fastest, error) && keep_outputs(buffers, outputs, error);

    bool any_left = false;
    for (size_t i = 0; ok && i < buffers->count; i++) {
        GuardedBuffer *buffer = &buffers->all[i];
        bool only_written = false;
        if (outputs[i] && buffer->is_random && buffer->data->bytes >= enough_bytes)
            ok = is_only_written(trials, fastest, outputs, i, &only_written, error);
        buffer->is_restored = buffer->is_written && !only_written;
        any_left = any_left || only_written;
    }

    /* A kernel that iterates to a fixed point leaves the same output from any start, but sooner
     * from that output. */
    double time_us = HUGE_VAL;
    ok = ok && queue_finish(buffers->kernels->lab->queue, error) &&
         (!any_left || (buffers_reset(buffers, false, error) &&
                        trial_launch(trials, fastest, true, &time_us, error)));
    for (size_t i = 0; cache_gain * time_us < fastest->entry.first_us && i < buffers->count; i++)
        buffers->all[i].is_restored = buffers->all[i].is_written;

    device_release_since(device, mark);
    for (size_t i = 0; ok && i < buffers->count; i++)
        ok = restore_only_changes(&buffers->all[i], error);
    return ok;
}
