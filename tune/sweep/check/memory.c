#include "tune/sweep/check/memory.h"

#include <stdlib.h>

#include "backends/device_set.h"
#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/sweep/check/pointers.h"
#include "tune/sweep/compile/ptx.h"
#include "tune/sweep/job/recorded.h"

/* The index of the argument that has this number or parameter name; the count if none has. */
static size_t find_argument(const Variants *variants, const char *text)
{
    const ArgumentList *list = &variants->job->arguments;
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(temp_format("%zu", i + 1), text))
            return i;
    }

    bool local_is_parameter =
        variants->job->source.language == LANGUAGE_OPENCL || variants->job->is_recorded;
    for (size_t i = 0, parameter = 0; i < list->count; i++) {
        if ((local_is_parameter || list->arguments[i].kind != ARG_LOCAL) &&
            text_equal(variants->signature.parameters[parameter++].name, text))
            return i;
    }
    return list->count;
}

static bool plan_comparisons(const Variants *variants, BufferPlan *plans, Error *error)
{
    const SweepJob *job = variants->job;
    for (size_t i = 0; i < job->comparison_count; i++) {
        const Comparison *comparison = &job->comparisons[i];
        size_t index = find_argument(variants, comparison->argument);
        if (index == job->arguments.count || job->arguments.arguments[index].kind != ARG_BUFFER)
            return error_unsupported(error,
                                     "--compare: the kernel has no buffer '%.100s'; give its name, "
                                     "or its place among the --arg options from 1",
                                     comparison->argument);
        if (job->arguments.arguments[index].recorded.bytes)
            index = job->arguments.arguments[index].recorded.owner;
        if (plans[index].compare_by != COMPARE_IN_PLACE)
            return error_unsupported(error, "--compare names argument %zu twice", index + 1);
        plans[index].compare_by = comparison->by;
    }
    return true;
}

/* A recorded argument may be an image, a sampler, another's memory, or a part of either's. */
static bool point_to_recorded(Candidates *candidates, Buffers *buffers, size_t index, Error *error)
{
    const RecordedArgument *recorded = &candidates->job->arguments.arguments[index].recorded;
    const GuardedBuffer *owner = buffers->all;
    while (recorded->bytes && owner->index != recorded->owner)
        owner++;

    if (!recorded->bytes && !recorded->is_sampler)
        return true;
    if (recorded->bytes &&
        (owner->argument->recorded.image.type || recorded->bytes == owner->data->bytes)) {
        candidates->buffers[index] = owner->mirrored ? owner->mirrored : owner->data;
        return true;
    }

    Buffer *extra =
        recorded->is_sampler
            ? image_sampler_create(buffers->kernels->lab->device, recorded->sampling, error)
        : owner->mirrored
            ? sub_buffer_create(owner->mirrored, recorded->offset, recorded->bytes, error)
            : sub_buffer_create(owner->whole, owner->guard_bytes + recorded->offset,
                                recorded->bytes, error);
    candidates->buffers[index] = APPEND(buffers->extras, buffers->extra_count) = extra;
    return extra || error_unsupported(error, "argument %zu: %s", index + 1, error->message);
}

/* Has the pointers in a recorded launch's values and memory point to the buffers. It changes the
 * job's own copies, which is sound since a recorded launch has one size. */
static bool move_pointers(const Buffers *buffers, Error *error)
{
    MemoryMove *moves = temp_array(buffers->count, sizeof *moves);
    size_t count = 0;
    for (const GuardedBuffer *at = buffers->all; at < buffers->all + buffers->count; at++) {
        if (at->argument->recorded.address)
            moves[count++] = (MemoryMove){at->argument->recorded.address,
                                          buffer_address(at->mirrored ? at->mirrored : at->data),
                                          at->data->bytes};
    }

    const ArgumentList *list = &buffers->job->arguments;
    for (const Argument *at = list->arguments; at < list->arguments + list->count; at++) {
        if (at->recorded.value)
            pointers_move(moves, count, at->recorded.value, at->item_bytes);
    }

    for (const GuardedBuffer *at = buffers->all; at < buffers->all + buffers->count; at++) {
        const RecordedArgument *recorded = &at->argument->recorded;
        if (!recorded->is_linked)
            continue;

        pointers_move(moves, count, at->given, at->data->bytes);
        if (recorded->after)
            pointers_move(moves, count, recorded->after, at->data->bytes);
        if (!buffer_write(buffers->kernels->lab->queue, at->input, at->given, at->data->bytes,
                          error))
            return false;
    }
    return true;
}

/* Each buffer is as large as any launch needs it. */
static bool create_buffers(Candidates *candidates, Buffers *buffers, Error *error)
{
    const ArgumentList *list = &candidates->job->arguments;
    BufferPlan *plans = temp_array(list->count, sizeof *plans);

    for (size_t c = 0; c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference_kernel;
        Variables own;
        if (!candidate->grid.dims || !candidate_variables(candidates, candidate, &own, error))
            continue;

        for (size_t i = 0; i < list->count; i++) {
            Arg arg;
            if (list->arguments[i].kind == ARG_BUFFER &&
                argument_resolve(&list->arguments[i], &own, &arg, NULL, error) &&
                arg.bytes > plans[i].bytes)
                plans[i] = (BufferPlan){arg.bytes, own, COMPARE_IN_PLACE, &list->arguments[i]};
        }
    }
    for (size_t i = 0; candidates->job->is_recorded && i < list->count; i++) {
        if (plans[i].bytes)
            plans[i].argument = recorded_with_type(list, i, &candidates->variants->signature);
    }
    buffers->program = candidates->variants->all[0]->program;
    if (!plan_comparisons(candidates->variants, plans, error) ||
        !buffers_create(buffers, plans, error) ||
        (candidates->job->is_recorded && !move_pointers(buffers, error)))
        return false;

    candidates->buffers = temp_array(list->count, sizeof(Buffer *));
    for (size_t i = 0; i < buffers->count; i++)
        candidates->buffers[buffers->all[i].index] = buffers->all[i].data;
    for (size_t i = 0; candidates->job->is_recorded && i < list->count; i++) {
        if (!point_to_recorded(candidates, buffers, i, error))
            return false;
    }
    return true;
}

static bool write_constant(const Variants *variants, const Variant *variant,
                           const Argument *constant, const Variables *variables, uint64_t seed,
                           Error *error)
{
    char value[MAX_VALUE_BYTES];
    Arg arg;
    if (!argument_resolve(constant, variables, &arg, value, error))
        return false;

    /* Refused before it is filled, since the count may be absurd. */
    const size_t max_bytes = 1 << 30;
    if (arg.bytes > max_bytes)
        return error_set(error, "--constant '%.100s' is over 1 GiB", constant->spec);

    char *values = constant->kind == ARG_BUFFER ? alloc_array(arg.bytes, 1) : NULL;
    if (values)
        argument_fill(constant, variables, seed, values, arg.bytes);

    const char *symbol = ptx_find_variable(variant->ptx, constant->symbol, error);
    Buffer *variable = symbol ? program_variable(variant->program, symbol, error) : NULL;
    bool ok =
        variable &&
        (arg.bytes <= variable->bytes ||
         error_set(error, "it holds %zu bytes, and is given %zu", variable->bytes, arg.bytes)) &&
        buffer_write(variants->lab->queue, variable, values ? values : value, arg.bytes, error);
    free(values);
    return ok || error_wrap(error, "--constant '%.100s'", constant->spec);
}

static bool write_variants_constants(const Variants *variants, const Variant *variant,
                                     const Variables *variables, Error *error)
{
    const ArgumentList *constants = &variants->job->constants;
    Random seeds = {~variants->job->seed};
    for (size_t i = 0; i < constants->count; i++) {
        if (!write_constant(variants, variant, &constants->arguments[i], variables,
                            random_next(&seeds), error))
            return error_unsupported(error, "%s", error->message);
    }
    return true;
}

static bool write_constants(const Candidates *candidates, Error *error)
{
    bool *written = temp_array(candidates->variants->count, sizeof *written);
    bool ok = true;
    for (size_t c = 0; ok && c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference_kernel;
        const Variant *variant = candidates->variants->all[candidate->variant];
        if (!candidate->grid.dims || !variant->kernel || written[candidate->variant])
            continue;

        Variables variables;
        written[candidate->variant] = true;
        ok = candidate_variables(candidates, candidate, &variables, error) &&
             write_variants_constants(candidates->variants, variant, &variables, error);
    }
    return ok;
}

bool memory_create(Candidates *candidates, Buffers *buffers, Error *error)
{
    return create_buffers(candidates, buffers, error) && write_constants(candidates, error);
}
