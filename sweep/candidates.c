/* Gives the candidates what they run with: a reference, buffers and constants. */
#include "sweep/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "sweep/driver_choice.h"

/* The dividing shape that is nearest to 256 items, which every kernel should take. */
static Shape plain_shape(const Candidates *candidates, const Kernel *kernel)
{
    const uint64_t plain_items = 256;

    uint64_t limit = kernel->limits.max_group_size;
    uint64_t room = limit ? min_u64(limit, plain_items) : plain_items;
    Shape local = {candidates->global.dims, {1, 1, 1}};
    for (size_t d = 0; d < local.dims; d++) {
        uint64_t side_limit = candidates->variants->lab->info->limits.max_local_size[d];
        local.size[d] = largest_divisor(candidates->global.size[d],
                                        side_limit ? min_u64(room, side_limit) : room);
        room /= local.size[d];
    }
    return local;
}

/* The local size of the user's present launch, which need not be given if there is only one. */
static bool reference_local(const Candidates *candidates, Shape *local, Error *error)
{
    const Space *space = &candidates->variants->job->space;
    const Variant *first = candidates->variants->all[candidates->all->variant];
    Variables variables;

    *local = candidates->variants->job->reference_local;
    if (!local->dims && space->local_count == 1)
        return space_bind(space, REFERENCE_TUNING, candidates->global, (Shape){0}, &variables,
                          error) &&
               shape_spec_value(space->locals, &variables, local, error);
    *local = local->dims ? *local : first->needs->local;
    return local->dims || error_set(error, "give the local size too, as in --reference 256");
}

/* A macro of --define follows from the rest, so a value that --reference gives it must agree. */
static bool check_defined_macros(const Space *space, const char *macros, Error *error)
{
    for (size_t i = 0; i < space->macro_count; i++) {
        const SpaceMacro *macro = &space->macros[i];
        if (macro->reference && !strstr(temp_format(" %s ", macros),
                                        temp_format(" %s=%s ", macro->name, macro->reference)))
            return error_set(error, "by --define, that launch has %s", macros);
    }
    return true;
}

/* It is tried even if the search would leave it out. */
static bool add_reference_launch(Candidates *candidates, Error *error)
{
    Variants *variants = candidates->variants;
    Shape local;
    Candidate made;
    if (!reference_local(candidates, &local, error) ||
        !candidate_make(candidates, REFERENCE_TUNING, local, &made, error) ||
        !check_defined_macros(&variants->job->space, variants->all[made.variant]->macros, error))
        return error_unsupported(error, "--reference: %s", error->message);
    if (!variants_load(variants, error))
        return false;
    if (!variants->all[made.variant]->kernel)
        return error_unsupported(error, "--reference: %s",
                                 variants->all[made.variant]->failure.message);

    Candidate *listed = candidates->all;
    while (listed < candidates->all + candidates->count &&
           !(listed->variant == made.variant && shape_equal(listed->local, local)))
        listed++;
    if (listed == candidates->all + candidates->count) {
        APPEND(candidates->all, candidates->count) = made;
        listed = &candidates->all[candidates->count - 1];
    }
    listed->is_reference_launch = listed->entry.always_timed = true;
    return true;
}

/* It is built with the macros of the reference launch, or else of the first candidate that built.
 */
static void choose_reference_kernel(Candidates *candidates)
{
    const Candidate *base = NULL;
    for (const Candidate *one = candidates->all; one < candidates->all + candidates->count; one++) {
        if (one->is_reference_launch || (!base && one->verdict == VERDICT_UNTRIED))
            base = one;
    }
    if (!base)
        return;

    const Variant *variant = candidates->variants->all[base->variant];
    Shape given = candidates->variants->job->reference_local;
    bool given_suits = given.dims == candidates->global.dims &&
                       shape_equal(shape_padded(candidates->global, given), candidates->global);
    candidates->reference_kernel = (Candidate){
        .tuning = base->tuning,
        .variant = base->variant,
        .local = variant->needs[1].local.dims ? variant->needs[1].local
                 : given_suits                ? given
                                              : plain_shape(candidates, variant->reference),
        .grid = candidates->global,
        .index = NO_CANDIDATE,
        .is_reference_kernel = true,
    };
}

Candidate *candidates_reference(Candidates *candidates)
{
    if (candidates->reference_kernel.grid.dims)
        return &candidates->reference_kernel;

    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->all[i].is_reference_launch)
            return &candidates->all[i];
    }
    return NULL;
}

/* The index of the argument that has this number or parameter name; the count if none has. */
static size_t find_argument(const Variants *variants, const char *text)
{
    const ArgumentList *list = &variants->job->arguments;
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(temp_format("%zu", i + 1), text))
            return i;
    }

    bool local_is_parameter = variants->job->source.language == LANGUAGE_OPENCL;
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
        if (plans[index].compare_by != COMPARE_IN_PLACE)
            return error_unsupported(error, "--compare names argument %zu twice", index + 1);
        plans[index].compare_by = comparison->by;
    }
    return true;
}

/* Each buffer is as large as any launch needs it. */
static bool create_buffers(Candidates *candidates, Error *error)
{
    const ArgumentList *list = &candidates->variants->job->arguments;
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
                plans[i] = (BufferPlan){arg.bytes, own, COMPARE_IN_PLACE};
        }
    }
    return plan_comparisons(candidates->variants, plans, error) &&
           buffers_create(&candidates->buffers, plans, error);
}

static bool write_constants(const Candidates *candidates, Error *error)
{
    bool *written = alloc_array(candidates->variants->count, sizeof *written);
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
             variant_write_constants(candidates->variants, variant, &variables, error);
    }
    free(written);
    return ok;
}

/* Marks those that did not build, and fails if that leaves none. */
static bool mark_failed_builds(Candidates *candidates, Error *error)
{
    size_t built = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        Candidate *candidate = &candidates->all[i];
        if (candidates->variants->all[candidate->variant]->kernel)
            built++;
        else
            candidate->verdict = VERDICT_BUILD_FAILED;
    }
    if (built > 0)
        return true;

    for (size_t i = 0; i < candidates->variants->count; i++) {
        const Variant *variant = candidates->variants->all[i];
        if (variant->tried && !variant->kernel)
            return error_unsupported(error, "%s%s%s", variant->macros, *variant->macros ? ": " : "",
                                     variant->failure.message);
    }
    return error_unsupported(error, "at %s, the kernel cannot be launched in any shape: %s",
                             shape_text(candidates->global).text, candidates->why_unfit.message);
}

bool candidates_prepare(Candidates *candidates, Variants *variants, const WordKernels *kernels,
                        Shape global, Error *error)
{
    *candidates = (Candidates){variants, {kernels, .job = variants->job}, .global = global};
    if (!candidates_list(candidates, error) || !mark_failed_builds(candidates, error) ||
        (sweep_job_has_reference_launch(variants->job) && !add_reference_launch(candidates, error)))
        return false;
    if (variants->job->reference_kernel)
        choose_reference_kernel(candidates);

    progress_tell(variants->progress, PHASE_OWN, NO_CANDIDATE,
                  text_format("filling the buffers at %s", shape_text(global).text));
    if (!create_buffers(candidates, error) || !write_constants(candidates, error) ||
        !driver_choice_add(candidates, error))
        return error->unsupported && error_wrap(error, "at %s", shape_text(global).text);

    for (size_t i = 0; i < candidates->count; i++) {
        candidates->all[i].index = (long)i;
        candidates->all[i].padded = candidate_padded(candidates, &candidates->all[i]);
    }
    return true;
}

void candidates_free(Candidates *candidates)
{
    buffers_release(&candidates->buffers);
    free(candidates->all);
}
