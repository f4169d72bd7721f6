#include "sweep/buffers.h"

#include <stdlib.h>

#include "backends/device_set.h"
#include "core/alloc.h"
#include "core/integers.h"

/* A guard zone is read after every check, so it is kept small beside its buffer. The spare room is
 * read only after damage. It holds the overrun of a kernel that takes its groups for 16 times as
 * tall as they are, in its nearer half. */
enum {
    MIN_GUARD_BYTES = 64 << 10,
    MAX_GUARD_BYTES = 1 << 20,
    SPARE_PER_BYTE = 32,
    MAX_SPARE_BYTES = 16 << 20,
    UNKNOWN_CACHE_BYTES = 128 << 20,
    FILLER_SEED = MAX_ARGS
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

static bool paint(const Buffers *buffers, Buffer *buffer, size_t seed, Error *error)
{
    uint64_t words = buffer->bytes / WORD_BYTES;
    Launch launch = {.args = {arg_buffer(buffer), arg_ulong(words), arg_uint((uint32_t)seed)}};
    return word_kernels_launch(buffers->kernels, KERNEL_PAINT, words, launch, error);
}

/* From one byte of the buffer to before another. */
static bool check_paint(const Buffers *buffers, const Buffer *buffer, size_t seed, size_t from,
                        size_t to, size_t slot, Error *error)
{
    uint64_t words = to / WORD_BYTES - from / WORD_BYTES;
    Launch launch = {.args = {arg_buffer(buffer), arg_ulong(from / WORD_BYTES), arg_ulong(words),
                              arg_uint(UINT32_MAX << from % WORD_BYTES * 8),
                              arg_uint((uint32_t)seed), arg_buffer(buffers->kernels->tallies),
                              arg_uint((uint32_t)slot)}};
    return word_kernels_launch(buffers->kernels, KERNEL_CHECK_PAINT, words, launch, error);
}

static bool create_one(Buffers *buffers, size_t index, size_t bytes, const Variables *variables,
                       uint64_t seed, void *staging, Error *error)
{
    const Lab *lab = buffers->kernels->lab;
    const Argument *argument = &buffers->job->arguments.arguments[index];
    GuardedBuffer *buffer = &buffers->of[index];

    double bound = argument_bound(argument, variables, bytes);
    buffer->is_random = bound > (argument->element->kind == NUMBER_FLOAT ? 0 : 1);
    buffer->guard_bytes = guard_bytes_for(bytes);
    buffer->whole = buffer_create(
        lab->device, whole_bytes_for(bytes, lab->info->limits.max_buffer_bytes), error);
    buffer->input =
        buffer->whole ? buffer_create(lab->device, round_up(bytes, WORD_BYTES), error) : NULL;
    buffer->data =
        buffer->input ? sub_buffer_create(buffer->whole, buffer->guard_bytes, bytes, error) : NULL;
    if (!buffer->data)
        return error_unsupported(error, "--arg '%.100s': %s", argument->spec, error->message);

    argument_fill(argument, variables, seed, staging, bytes);
    return paint(buffers, buffer->whole, index, error) &&
           buffer_write(lab->queue, buffer->input, staging, bytes, error);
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
    return buffers->cache_filler && paint(buffers, buffers->cache_filler, FILLER_SEED, error);
}

bool buffers_create(Buffers *buffers, const size_t *bytes, const Variables *variables, Error *error)
{
    const SweepJob *job = buffers->job;
    size_t total = 0;
    size_t largest = 0;
    for (size_t i = 0; i < job->arguments.count; i++) {
        total += bytes[i];
        largest = max_u64(largest, bytes[i]);
    }

    size_t memory = buffers->kernels->lab->info->limits.global_memory_bytes;
    if (memory && 2 * total > memory)
        return error_unsupported(error,
                                 "the buffers take %zu bytes, a copy of their input as much again, "
                                 "and the device has %zu",
                                 total, memory);

    Random seeds = {job->seed};
    void *staging = alloc_array(largest, 1);
    bool ok = true;
    for (size_t i = 0; ok && i < job->arguments.count; i++)
        ok = !bytes[i] ||
             create_one(buffers, i, bytes[i], &variables[i], random_next(&seeds), staging, error);
    free(staging);
    return ok && (!job->cold || create_cache_filler(buffers, error)) &&
           buffers_reset(buffers, ALL_ARGUMENTS, error);
}

static void release(Buffer **buffer)
{
    if (*buffer)
        resource_release(&(*buffer)->base);
    *buffer = NULL;
}

void buffers_release(Buffers *buffers)
{
    for (GuardedBuffer *buffer = buffers->of; buffer < buffers->of + MAX_ARGS; buffer++) {
        release(&buffer->data);
        release(&buffer->whole);
        release(&buffer->input);
    }
    release(&buffers->cache_filler);
}

static bool read_cache_filler(const Buffers *buffers, Error *error)
{
    const size_t line_bytes = 32;

    uint64_t lines = buffers->cache_filler->bytes / line_bytes;
    Launch launch = {.args = {arg_buffer(buffers->cache_filler), arg_ulong(lines),
                              arg_buffer(buffers->kernels->tallies)}};
    return word_kernels_launch(buffers->kernels, KERNEL_TOUCH_LINES, lines, launch, error);
}

bool buffers_reset(const Buffers *buffers, ArgumentSet restored, Error *error)
{
    Queue *queue = buffers->kernels->lab->queue;
    for (size_t i = 0; i < MAX_ARGS; i++) {
        const GuardedBuffer *buffer = &buffers->of[i];
        if (buffer->data && restored >> i & 1 &&
            !buffer_copy(queue, buffer->input, buffer->data, buffer->data->bytes, error))
            return false;
    }

    if (buffers->cache_filler)
        return read_cache_filler(buffers, error) && queue_finish(queue, error);
    return !restored || queue_finish(queue, error);
}

/* Slot 2i is for the memory before argument i, and the next for that after it. With `far`, only the
 * outer half of each is read. */
static bool check_zones(const Buffers *buffers, bool far, Tally *tallies, Error *error)
{
    for (size_t i = 0; i < MAX_ARGS; i++) {
        const GuardedBuffer *buffer = &buffers->of[i];
        if (!buffer->data)
            continue;

        size_t guard = buffer->guard_bytes;
        size_t end = guard + buffer->data->bytes;
        size_t all = buffer->whole->bytes;
        if (!check_paint(buffers, buffer->whole, i, 0, far ? guard / 2 : guard, 2 * i, error) ||
            !check_paint(buffers, buffer->whole, i, far ? (end + all) / 2 : end,
                         far ? all : end + guard, 2 * i + 1, error))
            return false;
    }
    return word_kernels_collect(buffers->kernels, tallies, error);
}

bool buffers_check_guards(const Buffers *buffers, Overrun *overrun, Error *error)
{
    Tally near[TALLY_SLOTS];
    Tally far[TALLY_SLOTS];
    *overrun = (Overrun){0};
    if (!check_zones(buffers, false, near, error))
        return false;

    /* A long overrun reaches the guard zone before the next buffer, so ends are blamed first. */
    for (size_t slot = 0; slot < TALLY_SLOTS; slot++) {
        bool before_start = slot % 2 == 0;
        if (near[slot].count && (!overrun->found || (overrun->before_start && !before_start)))
            *overrun = (Overrun){true, slot / 2, before_start, false};
    }
    if (!overrun->found)
        return true;

    bool ok = check_zones(buffers, true, far, error);
    for (size_t slot = 0; ok && slot < TALLY_SLOTS; slot++) {
        overrun->went_far = overrun->went_far || far[slot].count;
        ok = !near[slot].count || paint(buffers, buffers->of[slot / 2].whole, slot / 2, error);
    }
    return ok;
}
