#include "tune/sweep/check/buffers.h"

#include <stdlib.h>

#include "backends/device_set.h"
#include "core/alloc.h"
#include "core/integers.h"
#include "tune/sweep/job/recorded.h"

/* A guard zone is read after every check, so it is kept small beside its buffer. The spare room is
 * read only after damage. It holds the overrun of a kernel that takes its groups for 16 times as
 * tall as they are, in its nearer half. */
enum {
    MIN_GUARD_BYTES = 64 << 10,
    MAX_GUARD_BYTES = 1 << 20,
    SPARE_PER_BYTE = 32,
    MAX_SPARE_BYTES = 16 << 20,
    UNKNOWN_CACHE_BYTES = 128 << 20
};

static size_t guard_bytes_for(size_t bytes)
{
    return round_up(min_u64(max_u64(bytes, MIN_GUARD_BYTES), MAX_GUARD_BYTES),
                    SUB_BUFFER_ALIGNMENT);
}

/* The spare room gives way to the device's limit on a buffer. */
static size_t whole_bytes_for(size_t bytes, uint64_t limit)
{
    size_t least = round_up(2 * guard_bytes_for(bytes) + bytes, WORD_BYTES);
    size_t wanted = least + min_u64(SPARE_PER_BYTE * bytes, MAX_SPARE_BYTES);
    return limit ? max_u64(least, min_u64(wanted, limit - limit % WORD_BYTES)) : wanted;
}

static bool fill_like_guard(const Buffers *buffers, Buffer *buffer, size_t seed, Error *error)
{
    uint64_t words = buffer->bytes / WORD_BYTES;
    Launch launch = {.args = {arg_buffer(buffer), arg_ulong(0), arg_ulong(words),
                              arg_uint(GUARD_ORDINARY), arg_uint((uint32_t)seed),
                              arg_buffer(buffer), arg_ulong(words)}};
    return word_kernels_launch(buffers->kernels, KERNEL_FILL_GUARD, words, launch, error);
}

static void fill_with_extreme(const Argument *argument, bool highest, char *values, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += argument->item_bytes) {
        for (const Field *field = argument->fields;
             field < argument->fields + argument->field_count; field++)
            element_store_extreme(field->element, highest, values + at + field->offset);
    }
}

static bool create_mirrored(const Buffers *buffers, GuardedBuffer *buffer, Error *error)
{
    const RecordedArgument *recorded = &buffer->argument->recorded;
    size_t bytes = buffer->data->bytes;
    if (recorded->image.type)
        buffer->mirrored =
            image_create(buffers->kernels->lab->device, &recorded->image, bytes, error);
    else if (recorded->variable)
        buffer->mirrored = program_variable(buffers->program, recorded->variable, error);
    else
        return true;
    return buffer->mirrored &&
           (buffer->mirrored->bytes == bytes || error_set(error, "its size differs in the code"));
}

static bool create_one(Buffers *buffers, size_t index, const BufferPlan *plan, uint64_t seed,
                       Error *error)
{
    const Lab *lab = buffers->kernels->lab;
    const Argument *argument = plan->argument;
    size_t bytes = plan->bytes;
    GuardedBuffer *buffer = &APPEND(buffers->all, buffers->count);
    *buffer =
        (GuardedBuffer){argument, index, plan->compare_by, .guard_bytes = guard_bytes_for(bytes)};

    buffer->whole = buffer_create(
        lab->device, whole_bytes_for(bytes, lab->info->limits.max_buffer_bytes), error);
    buffer->input =
        buffer->whole ? buffer_create(lab->device, round_up(bytes, WORD_BYTES), error) : NULL;
    buffer->data =
        buffer->input ? sub_buffer_create(buffer->whole, buffer->guard_bytes, bytes, error) : NULL;
    if (argument->is_recorded && !(buffer->data && create_mirrored(buffers, buffer, error)))
        return error_unsupported(error, "%s: %s", recorded_memory_name(argument), error->message);
    if (!buffer->data)
        return error_unsupported(error, "--arg '%.100s': %s", argument->spec, error->message);

    /* What a launch leaves unwritten must not count in a sum, a maximum or a minimum. */
    buffer->given = alloc_array(bytes, 1);
    if (!compare_reduces(plan->compare_by) || !argument->count)
        buffer->is_random = argument_fill(argument, &plan->variables, seed, buffer->given, bytes);
    else if (plan->compare_by != COMPARE_SUM)
        fill_with_extreme(argument, plan->compare_by == COMPARE_MIN, buffer->given, bytes);
    return fill_like_guard(buffers, buffer->whole, index, error) &&
           buffer_write(lab->queue, buffer->input, buffer->given, bytes, error);
}

/* Reading it leaves no line of the user's in the cache, and none that must be written back. */
static bool create_cache_filler(Buffers *buffers, Error *error)
{
    const uint64_t over_cache = 3; /* no cache replaces strictly the oldest line */

    const Lab *lab = buffers->kernels->lab;
    const DeviceLimits *limits = &lab->info->limits;

    /* Some GPUs' drivers report their first level, or leave out their last. */
    uint64_t cache = limits->cache_bytes;
    if (lab->info->type != DEVICE_CPU || cache == 0)
        cache = max_u64(cache, UNKNOWN_CACHE_BYTES);

    uint64_t bytes = over_cache * cache;
    if (limits->global_memory_bytes)
        bytes = min_u64(bytes, limits->global_memory_bytes / 8);
    if (limits->max_buffer_bytes)
        bytes = min_u64(bytes, limits->max_buffer_bytes);
    buffers->cache_filler = buffer_create(lab->device, bytes - bytes % WORD_BYTES, error);
    return buffers->cache_filler && fill_like_guard(buffers, buffers->cache_filler, 0, error);
}

bool buffers_create(Buffers *buffers, const BufferPlan *plans, Error *error)
{
    const SweepJob *job = buffers->job;
    size_t total = 0;
    for (size_t i = 0; i < job->arguments.count; i++)
        total += plans[i].bytes;

    size_t memory = buffers->kernels->lab->info->limits.global_memory_bytes;
    if (memory && 2 * total > memory)
        return error_unsupported(error,
                                 "the buffers take %zu bytes, a copy of their input as much again, "
                                 "and the device has %zu",
                                 total, memory);

    Random seeds = {job->seed};
    buffers->input = GIVEN_INPUT;
    for (size_t i = 0; i < job->arguments.count; i++) {
        if (plans[i].bytes && !create_one(buffers, i, &plans[i], random_next(&seeds), error))
            return false;
    }
    return (!job->cold || create_cache_filler(buffers, error)) &&
           buffers_reset(buffers, true, error);
}

static void release(Buffer *buffer)
{
    if (buffer)
        resource_release(&buffer->base);
}

void buffers_release(Buffers *buffers)
{
    for (size_t i = 0; i < buffers->extra_count; i++)
        release(buffers->extras[i]);
    free(buffers->extras);

    for (size_t i = 0; i < buffers->count; i++) {
        release(buffers->all[i].part_of_input);
        release(buffers->all[i].part_of_data);
        release(buffers->all[i].mirrored);
        release(buffers->all[i].data);
        release(buffers->all[i].whole);
        release(buffers->all[i].input);
        free(buffers->all[i].given);
    }
    release(buffers->cache_filler);
    free(buffers->all);
}

char *buffer_input_copy(const Buffers *buffers, const GuardedBuffer *buffer)
{
    /* Two buffers must not get the same noise. */
    Input input = buffers->input;
    input.noise_seed = input.noise_seed * MAX_KERNEL_ARGUMENTS + buffer->index;

    char *values = alloc_array(buffer->data->bytes, 1);
    input_make(input, buffer->argument, buffer->given, buffer->data->bytes, values);
    return values;
}

char *buffer_contents(const Buffers *buffers, const GuardedBuffer *buffer, Error *error)
{
    char *values = alloc_array(buffer->data->bytes, 1);
    if (buffer_read(buffers->kernels->lab->queue, buffer->data, values, buffer->data->bytes, error))
        return values;

    free(values);
    return NULL;
}

bool buffers_load(Buffers *buffers, Input input, Error *error)
{
    bool is_loaded = input_is_given(input) && input_is_given(buffers->input);
    bool marks_change = input.is_marked != buffers->input.is_marked;
    buffers->input = input;

    bool ok = true;
    for (size_t i = 0; ok && !is_loaded && i < buffers->count; i++) {
        const GuardedBuffer *buffer = &buffers->all[i];
        if (!argument_coarsest_float(buffer->argument) && !marks_change)
            continue;

        char *values = buffer_input_copy(buffers, buffer);
        ok = buffer_write(buffers->kernels->lab->queue, buffer->input, values, buffer->data->bytes,
                          error);
        free(values);
    }
    return ok;
}

static bool read_cache_filler(const Buffers *buffers, Error *error)
{
    const size_t line_bytes = 32;

    uint64_t lines = buffers->cache_filler->bytes / line_bytes;
    Launch launch = {.args = {arg_buffer(buffers->cache_filler), arg_ulong(lines),
                              arg_buffer(buffers->kernels->tallies)}};
    return word_kernels_launch(buffers->kernels, KERNEL_TOUCH_LINES, lines, launch, error);
}

/* Between `data` and what it mirrors, if anything. */
static bool copy_mirrored(Queue *queue, const GuardedBuffer *buffer, ImageCopy direction,
                          Error *error)
{
    const ImageFormat *format = &buffer->argument->recorded.image;
    if (!buffer->mirrored)
        return true;
    if (format->type)
        return image_copy(queue, buffer->mirrored, format, buffer->whole, buffer->guard_bytes,
                          direction, error);
    return direction == COPY_TO_IMAGE
               ? buffer_copy(queue, buffer->data, buffer->mirrored, buffer->data->bytes, error)
               : buffer_copy(queue, buffer->mirrored, buffer->data, buffer->data->bytes, error);
}

bool buffers_reset(const Buffers *buffers, bool all, Error *error)
{
    Queue *queue = buffers->kernels->lab->queue;
    bool is_queued = false;
    for (size_t i = 0; i < buffers->count; i++) {
        const GuardedBuffer *buffer = &buffers->all[i];
        if (!all && !buffer->is_restored)
            continue;

        bool in_part = !all && buffer->part_of_data;
        Buffer *to = in_part ? buffer->part_of_data : buffer->data;
        if (!buffer_copy(queue, in_part ? buffer->part_of_input : buffer->input, to, to->bytes,
                         error) ||
            !copy_mirrored(queue, buffer, COPY_TO_IMAGE, error))
            return false;
        is_queued = true;
    }

    if (buffers->cache_filler)
        return read_cache_filler(buffers, error) && queue_finish(queue, error);
    return !is_queued || queue_finish(queue, error);
}

bool buffers_mirror(const Buffers *buffers, Error *error)
{
    for (size_t i = 0; i < buffers->count; i++) {
        if (!copy_mirrored(buffers->kernels->lab->queue, &buffers->all[i], COPY_FROM_IMAGE, error))
            return false;
    }
    return true;
}

const uint32_t *buffers_count_different(const Buffers *buffers, Buffer *const *others, Error *error)
{
    for (uint32_t i = 0; i < buffers->count; i++) {
        const GuardedBuffer *buffer = &buffers->all[i];
        uint64_t words = buffer->input->bytes / WORD_BYTES;
        size_t bytes_over = buffer->input->bytes - buffer->data->bytes;
        Launch launch = {.args = {arg_buffer(buffer->whole),
                                  arg_ulong(buffer->guard_bytes / WORD_BYTES), arg_ulong(words),
                                  arg_uint(UINT32_MAX >> bytes_over * 8),
                                  arg_buffer(others && others[i] ? others[i] : buffer->input),
                                  arg_buffer(buffers->kernels->tallies), arg_uint(i)}};
        if (!word_kernels_launch(buffers->kernels, KERNEL_COUNT_DIFFERENT, words, launch, error))
            return NULL;
    }
    return word_kernels_collect(buffers->kernels, error);
}
