/* Gives the candidates what they run with: a reference, buffers and constants. */
#include "sweep/candidates.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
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

/* It comes from the build, or has the macros, of the first candidate that suits. */
static bool choose_reference(Candidates *candidates, Error *error)
{
    const SweepJob *job = candidates->variants->job;
    Candidate *reference = &candidates->reference;
    Shape given = job->reference_local;

    const Candidate *base = NULL;
    for (const Candidate *other = candidates->all + candidates->count; other-- > candidates->all;) {
        bool base_suits = base && shape_equal(base->local, given);
        if (other->verdict == VERDICT_UNTRIED && (!base_suits || shape_equal(other->local, given)))
            base = other;
    }
    if (!base || (!given.dims && !job->reference_kernel))
        return true;

    if (job->reference_kernel) {
        const Variant *variant = candidates->variants->all[base->variant];
        Shape local = variant->required_local[1].dims ? variant->required_local[1]
                      : given.dims                    ? given
                                                      : plain_shape(candidates, variant->reference);
        *reference = (Candidate){.tuning = base->tuning,
                                 base->variant,
                                 local,
                                 candidates->global,
                                 .is_reference_kernel = true};
        return true;
    }
    return (candidate_make(candidates, base->tuning, given, reference, error) ||
            error_unsupported(error, "--reference: %s", error->message)) &&
           variants_load(candidates->variants, error);
}

/* Each buffer is as large as any launch needs it. */
static bool create_buffers(Candidates *candidates, Error *error)
{
    const ArgumentList *list = &candidates->variants->job->arguments;
    size_t bytes[MAX_ARGS] = {0};
    Variables *variables = alloc_array(MAX_ARGS, sizeof *variables);

    for (size_t c = 0; c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference;
        Variables own;
        if (!candidate->grid.dims || !candidate_variables(candidates, candidate, &own, error))
            continue;

        for (size_t i = 0; i < list->count; i++) {
            Arg arg;
            if (list->arguments[i].kind == ARG_BUFFER &&
                argument_resolve(&list->arguments[i], &own, &arg, NULL, error) &&
                arg.bytes > bytes[i]) {
                bytes[i] = arg.bytes;
                variables[i] = own;
            }
        }
    }

    bool ok = buffers_create(&candidates->buffers, bytes, variables, error);
    free(variables);
    return ok;
}

static bool write_constants(const Candidates *candidates, Error *error)
{
    bool *written = alloc_array(candidates->variants->count, sizeof *written);
    bool ok = true;
    for (size_t c = 0; ok && c <= candidates->count; c++) {
        const Candidate *candidate =
            c < candidates->count ? &candidates->all[c] : &candidates->reference;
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
        !choose_reference(candidates, error))
        return false;

    progress_tell(variants->progress, PHASE_OWN, NO_CANDIDATE,
                  text_format("filling the buffers at %s", shape_text(global).text));
    return (create_buffers(candidates, error) && write_constants(candidates, error) &&
            driver_choice_add(candidates, error)) ||
           (error->unsupported && error_wrap(error, "at %s", shape_text(global).text));
}

void candidates_free(Candidates *candidates)
{
    buffers_release(&candidates->buffers);
    free(candidates->all);
}
