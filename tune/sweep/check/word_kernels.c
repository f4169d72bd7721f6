#include "tune/sweep/check/word_kernels.h"

#include "core/integers.h"
#include "core/temp.h"

extern const ProgramSource sweep_program;

/* Some drivers report a larger limit than they can run. */
static bool find_group_size(WordKernels *kernels, Error *error)
{
    const uint64_t preferred = 128;

    Launch launch = {kernels->kernels[KERNEL_DO_NOTHING],
                     .args = {arg_buffer(kernels->tallies), arg_uint(0)}};
    for (kernels->group_size = preferred;; kernels->group_size /= 2) {
        launch.global = launch.local = shape_1d(kernels->group_size);
        if (queue_run(kernels->lab->queue, &launch, &(LaunchTimes){0}, error))
            return true;
        if (!error->unsupported || kernels->group_size == 1)
            return false;
    }
}

bool word_kernels_open(WordKernels *kernels, Lab *lab, size_t tally_count, bool non_uniform,
                       Error *error)
{
    static const char *const NAMES[WORD_KERNEL_COUNT] = {
        "tell_local_size", "do_nothing",  "fill_guard",      "check_guard",
        "fill_local",      "touch_lines", "count_different", "vary_changed"};

    *kernels = (WordKernels){.lab = lab};
    ProgramParams params = {.source = &sweep_program, .non_uniform_groups = non_uniform};
    Program *program = program_build(lab->device, &params, error);
    for (size_t i = 0; i < WORD_KERNEL_COUNT; i++) {
        kernels->kernels[i] = program ? kernel_create(program, NAMES[i], error) : NULL;
        if (!kernels->kernels[i])
            return false;
    }

    kernels->tallies =
        buffer_create(lab->device, max_u64(tally_count, MAX_DIMS) * WORD_BYTES, error);
    return kernels->tallies && buffer_clear(lab->queue, kernels->tallies, error) &&
           find_group_size(kernels, error);
}

bool word_kernels_launch(const WordKernels *kernels, WordKernel which, uint64_t words,
                         Launch launch, Error *error)
{
    launch.kernel = kernels->kernels[which];
    uint64_t limit = launch.kernel->limits.max_group_size;
    launch.local = shape_1d(limit ? min_u64(limit, kernels->group_size) : kernels->group_size);
    launch.global = shape_padded(shape_1d(divide_up(words, WORDS_PER_ITEM)), launch.local);
    return words == 0 || queue_launch(kernels->lab->queue, &launch, error);
}

const uint32_t *word_kernels_collect(const WordKernels *kernels, Error *error)
{
    Queue *queue = kernels->lab->queue;
    uint32_t *tallies = temp_array(kernels->tallies->bytes, 1);
    if (!buffer_read(queue, kernels->tallies, tallies, kernels->tallies->bytes, error))
        return NULL;

    bool any = false;
    for (size_t i = 0; i < kernels->tallies->bytes / WORD_BYTES; i++)
        any = any || tallies[i];
    return !any || buffer_clear(queue, kernels->tallies, error) ? tallies : NULL;
}

bool word_kernels_fill_local(const WordKernels *kernels, uint64_t bytes, uint32_t seed,
                             Error *error)
{
    /* Every device gives a group this much, and no GPU's unit holds as many such groups. Drivers
     * keep some local memory for themselves, and align each array. */
    const uint64_t least_bytes = 16 << 10;
    const uint64_t groups_per_unit = 16;
    const uint64_t spare_bytes = 1 << 10;
    const uint64_t group_size = min_u64(kernels->group_size, 32);

    const Lab *lab = kernels->lab;
    const DeviceLimits *limits = &lab->info->limits;
    bytes = max_u64(bytes + spare_bytes, least_bytes);
    if (limits->local_memory_bytes > spare_bytes)
        bytes = min_u64(bytes, limits->local_memory_bytes - spare_bytes);

    uint64_t units = max_u64(limits->compute_units, 1);
    uint32_t words = (uint32_t)(bytes / WORD_BYTES);
    Launch launch = {kernels->kernels[KERNEL_FILL_LOCAL],
                     shape_1d(units * groups_per_unit * group_size), shape_1d(group_size),
                     .args = {arg_buffer(kernels->tallies), arg_uint(words), arg_uint(seed),
                              arg_uint((uint32_t)units), arg_local((size_t)words * WORD_BYTES)}};
    return queue_launch(lab->queue, &launch, error) &&
           buffer_clear(lab->queue, kernels->tallies, error);
}

bool word_kernels_driver_local(const WordKernels *kernels, Shape global, Shape *local, Error *error)
{
    Queue *queue = kernels->lab->queue;
    uint32_t sides[MAX_DIMS] = {0};
    Launch launch = {kernels->kernels[KERNEL_TELL_LOCAL_SIZE], global,
                     .args = {arg_buffer(kernels->tallies)}};
    if (!queue_launch(queue, &launch, error) ||
        !buffer_read(queue, kernels->tallies, sides, sizeof sides, error) ||
        !buffer_clear(queue, kernels->tallies, error))
        return false;

    *local = (Shape){global.dims, {sides[0], sides[1], sides[2]}};
    return shape_items(*local) > 0 || error_set(error, "the driver ran no work-item");
}

Arg arg_ulong(uint64_t value)
{
    return (Arg){.kind = ARG_VALUE, .bytes = sizeof value, .as.u64 = value};
}
