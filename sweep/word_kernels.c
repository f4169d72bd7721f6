#include "sweep/word_kernels.h"

#include "core/integers.h"

extern const ProgramSource sweep_program;

bool word_kernels_open(WordKernels *kernels, Lab *lab, Error *error)
{
    static const char *const NAMES[WORD_KERNEL_COUNT] = {
        "tell_local_size", "do_nothing", "paint",       "check_paint",
        "touch_lines",     "compare",    "vary_changed"};

    *kernels = (WordKernels){.lab = lab};
    Program *program =
        program_build(lab->device, &(ProgramParams){.source = &sweep_program}, error);
    for (size_t i = 0; i < WORD_KERNEL_COUNT; i++) {
        kernels->kernels[i] = program ? kernel_create(program, NAMES[i], error) : NULL;
        if (!kernels->kernels[i])
            return false;
    }

    kernels->tallies = buffer_create(lab->device, TALLY_SLOTS * sizeof(Tally), error);
    return kernels->tallies && buffer_clear(lab->queue, kernels->tallies, error);
}

bool word_kernels_launch(const WordKernels *kernels, WordKernel which, uint64_t words,
                         Launch launch, Error *error)
{
    const uint64_t group_size = 128;

    launch.kernel = kernels->kernels[which];
    uint64_t limit = launch.kernel->limits.max_group_size;
    launch.local = shape_1d(limit ? min_u64(limit, group_size) : group_size);
    launch.global = shape_padded(shape_1d(divide_up(words, WORDS_PER_ITEM)), launch.local);
    return words == 0 || queue_launch(kernels->lab->queue, &launch, error);
}

bool word_kernels_collect(const WordKernels *kernels, Tally *tallies, Error *error)
{
    Queue *queue = kernels->lab->queue;
    if (!buffer_read(queue, kernels->tallies, tallies, kernels->tallies->bytes, error))
        return false;

    bool any = false;
    for (size_t i = 0; i < TALLY_SLOTS; i++) {
        any = any || tallies[i].count || tallies[i].first;
        tallies[i].first = ~tallies[i].first;
    }
    return !any || buffer_clear(queue, kernels->tallies, error);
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
