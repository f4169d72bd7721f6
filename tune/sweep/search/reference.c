#include "tune/sweep/search/reference.h"

#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"

/* The dividing shape that is nearest to 256 items, which every kernel should take. */
static Shape plain_shape(const Candidates *candidates, const Kernel *kernel)
{
    const uint64_t plain_items = 256;

    uint64_t limit = kernel->limits.max_group_size;
    uint64_t room = limit ? min_u64(limit, plain_items) : plain_items;
    Shape local = {candidates->global.dims, {1, 1, 1}};
    for (size_t d = 0; d < local.dims; d++) {
        uint64_t side_limit = candidates->device->limits.max_local_size[d];
        local.size[d] = largest_divisor(candidates->global.size[d],
                                        side_limit ? min_u64(room, side_limit) : room);
        room /= local.size[d];
    }
    return local;
}

/* The local size of the user's present launch, which need not be given if there is only one. */
static bool reference_local(const Candidates *candidates, Shape *local, Error *error)
{
    const Space *space = &candidates->job->space;
    const Variant *first = candidates->variants->all[candidates->all->variant];
    Variables variables;

    *local = candidates->job->reference_local;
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
    Shape given = candidates->job->reference_local;
    bool given_suits = given.dims == candidates->global.dims &&
                       shape_equal(shape_padded(candidates->global, given), candidates->global);
    candidates->reference_kernel = (Candidate){
        .tuning = base->tuning,
        .variant = base->variant,
        .local = variant->needs[1].local.dims ? variant->needs[1].local
                 : given_suits                ? given
                                              : plain_shape(candidates, variant->reference),
        .grid = candidates->global,
        .is_reference_kernel = true,
    };
}

Candidate *reference_find(Candidates *candidates)
{
    if (candidates->reference_kernel.grid.dims)
        return &candidates->reference_kernel;

    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->all[i].is_reference_launch)
            return &candidates->all[i];
    }
    return NULL;
}

bool reference_add(Candidates *candidates, Error *error)
{
    if (sweep_job_has_reference_launch(candidates->job) && !add_reference_launch(candidates, error))
        return false;
    if (candidates->job->reference_kernel)
        choose_reference_kernel(candidates);
    return true;
}
