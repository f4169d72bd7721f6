#include "tune/sweep/search/candidates.h"

#include <inttypes.h>

#include "core/temp.h"
#include "tune/sweep/search/shapes.h"

bool candidate_variables(const Candidates *candidates, const Candidate *candidate,
                         Variables *variables, Error *error)
{
    return space_bind(&candidates->job->space, candidate->tuning, candidates->global,
                      candidate->local, variables, error);
}

static bool resolve_arguments(const Candidates *candidates, const Variables *variables,
                              bool with_local, size_t null_pointers, LaunchWithValues *made,
                              Error *why_not)
{
    const ArgumentList *list = &candidates->job->arguments;
    char *room = made->values;
    Arg *arg = made->args;
    for (size_t i = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        if ((argument->kind == ARG_LOCAL && !with_local) || argument->recorded.is_hidden)
            continue;
        if (!argument_resolve(argument, variables, arg, room, why_not))
            return false;

        const Buffer *buffer = candidates->buffers ? candidates->buffers[i] : NULL;
        if (buffer && arg->bytes > buffer->bytes && !argument->is_recorded)
            return error_set(why_not, "it needs a larger buffer than any other launch");
        if (buffer)
            *arg = arg_buffer(buffer);
        room += argument->kind == ARG_VALUE ? argument->item_bytes : 0;
        arg++;
    }

    for (size_t i = 0; i < null_pointers && arg < made->args + MAX_KERNEL_ARGUMENTS; i++)
        *arg++ = (Arg){.kind = ARG_VALUE, .bytes = sizeof(uint64_t)};
    *arg = (Arg){.kind = ARG_END};
    made->launch.long_args = made->args;
    return true;
}

bool launches_are_non_uniform(const SweepJob *job, const DeviceInfo *device)
{
    return !job->pad && sweep_job_allows_non_uniform(job) && device->features.non_uniform_groups;
}

static bool check_shape(const Candidates *candidates, Shape local, Shape grid, Error *why_not)
{
    if (local.dims == 0)
        return true;
    if (!shape_within_limits(local, &candidates->device->limits))
        return error_set(why_not, "the device has no groups of %s", shape_text(local).text);
    return candidates->job->pad || launches_are_non_uniform(candidates->job, candidates->device) ||
           shape_equal(shape_padded(grid, local), grid) ||
           error_set(why_not,
                     "groups of %s do not divide %s; if the kernel guards its accesses, add --pad",
                     shape_text(local).text, shape_text(grid).text);
}

bool candidate_make(const Candidates *candidates, size_t tuning, Shape local, Candidate *candidate,
                    Error *why_not)
{
    *candidate = (Candidate){.tuning = tuning, .local = local};

    Variables variables;
    LaunchWithValues made;
    if (!candidate_variables(candidates, candidate, &variables, why_not) ||
        !space_grid(&candidates->job->space, &variables, &candidate->grid, why_not) ||
        !check_shape(candidates, local, candidate->grid, why_not) ||
        !resolve_arguments(candidates, &variables, true, 0, &made, why_not))
        return false;

    candidate->variant = variants_find(candidates->variants, macros_text(&variables));
    candidates->variants->all[candidate->variant]->wanted = true;
    return true;
}

uint64_t launch_local_bytes(const Launch *launch)
{
    return launch->kernel->limits.local_memory_bytes + launch_passed_local_bytes(launch);
}

static const LaunchNeeds *needs_of(const Candidates *candidates, const Candidate *candidate)
{
    return &candidates->variants->all[candidate->variant]->needs[candidate->is_reference_kernel];
}

Shape candidate_padded(const Candidates *candidates, const Candidate *candidate)
{
    Shape cluster = needs_of(candidates, candidate)->cluster;
    Shape step = candidate->local;
    for (size_t d = 0; d < cluster.dims; d++)
        step.size[d] *= cluster.size[d];
    return step.dims && !launches_are_non_uniform(candidates->job, candidates->device)
               ? shape_padded(candidate->grid, step)
               : candidate->grid;
}

bool candidate_launch(const Candidates *candidates, const Candidate *candidate,
                      LaunchWithValues *made, Error *why_not)
{
    const Variant *variant = candidates->variants->all[candidate->variant];
    const LaunchNeeds *needs = needs_of(candidates, candidate);
    bool reference = candidate->is_reference_kernel;
    made->launch = (Launch){
        .kernel = reference ? variant->reference : variant->kernel,
        .global = candidate_padded(candidates, candidate),
        .local = candidate->local,
        .offset = candidates->job->offset,
        .cluster = needs->cluster,
        .cooperative = needs->cooperative,
        .non_uniform = launches_are_non_uniform(candidates->job, candidates->device),
    };
    if (!made->launch.kernel)
        return error_set(why_not, "%s", variant->failure.message);

    Variables variables;
    bool with_local = !reference || variant->reference_takes_local || variant->ptx;
    if (!candidate_variables(candidates, candidate, &variables, why_not) ||
        !resolve_arguments(candidates, &variables, with_local, needs->null_pointers, made, why_not))
        return false;

    if (needs->local.dims && !shape_equal(needs->local, candidate->local))
        return error_set(why_not, "it requires groups of %s", shape_text(needs->local).text);
    if (needs->cluster.dims && !candidates->job->pad &&
        !shape_equal(made->launch.global, candidate->grid))
        return error_set(
            why_not,
            "its groups make no whole clusters of %s; if the kernel guards its accesses, add --pad",
            shape_text(needs->cluster).text);

    /* PoCL does not refuse too much local memory: it crashes. */
    uint64_t limit = candidates->device->limits.local_memory_bytes;
    uint64_t bytes = launch_local_bytes(&made->launch);
    return !limit || bytes <= limit ||
           error_set(why_not,
                     "a group needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
                     bytes, limit);
}

const char *candidate_name(const Candidates *candidates, const Candidate *candidate)
{
    const char *macros = candidates->variants->all[candidate->variant]->macros;
    Shape size = candidates->job->is_recorded ? candidate->grid : candidates->global;
    return temp_format("at %s, %s%s%s%s", shape_text(size).text,
                       candidate->local.dims ? "in groups of "
                                             : "with the driver's choice of local size",
                       candidate->local.dims ? shape_text(candidate->local).text : "",
                       *macros ? " with " : "", macros);
}
