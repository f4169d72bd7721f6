/* One candidate, as a launch. */
#include "sweep/candidates.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "sweep/shapes.h"

bool candidate_variables(const Candidates *candidates, const Candidate *candidate,
                         Variables *variables, Error *error)
{
    return space_bind(&candidates->variants->job->space, candidate->tuning, candidates->global,
                      candidate->local, variables, error);
}

static bool resolve_arguments(const Candidates *candidates, const Variables *variables,
                              bool with_local, LaunchWithValues *made, Error *why_not)
{
    const ArgumentList *list = &candidates->variants->job->arguments;
    char *room = made->values;
    Arg *arg = made->launch.args;
    for (size_t i = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        if (argument->kind == ARG_LOCAL && !with_local)
            continue;
        if (!argument_resolve(argument, variables, arg, room, why_not))
            return false;

        const Buffer *buffer = candidates->buffers.of[i].data;
        if (buffer && arg->bytes > buffer->bytes)
            return error_set(why_not, "it needs a larger buffer than any other launch");
        if (buffer)
            *arg = arg_buffer(buffer);
        room += argument->value_bytes;
        arg++;
    }
    return true;
}

static bool check_shape(const Candidates *candidates, Shape local, Shape grid, Error *why_not)
{
    if (local.dims == 0)
        return true;
    if (!shape_within_limits(local, &candidates->variants->lab->info->limits))
        return error_set(why_not, "the device has no groups of %s", shape_text(local).text);
    return candidates->variants->job->pad || shape_equal(shape_padded(grid, local), grid) ||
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
        !space_grid(&candidates->variants->job->space, &variables, &candidate->grid, why_not) ||
        !check_shape(candidates, local, candidate->grid, why_not) ||
        !resolve_arguments(candidates, &variables, true, &made, why_not))
        return false;

    char *macros = macros_text(&variables);
    candidate->variant = variants_find(candidates->variants, macros);
    candidates->variants->all[candidate->variant]->wanted = true;
    free(macros);
    return true;
}

uint64_t launch_local_bytes(const Launch *launch)
{
    return launch->kernel->limits.local_memory_bytes + launch_passed_local_bytes(launch);
}

bool candidate_launch(const Candidates *candidates, const Candidate *candidate,
                      LaunchWithValues *made, Error *why_not)
{
    const Variant *variant = candidates->variants->all[candidate->variant];
    bool reference = candidate->is_reference_kernel;
    Shape local = candidate->local;
    made->launch = (Launch){reference ? variant->reference : variant->kernel,
                            local.dims ? shape_padded(candidate->grid, local) : candidate->grid,
                            .local = local};
    if (!made->launch.kernel)
        return error_set(why_not, "%s", variant->failure.message);

    Variables variables;
    bool with_local = !reference || variant->reference_takes_local || variant->ptx;
    if (!candidate_variables(candidates, candidate, &variables, why_not) ||
        !resolve_arguments(candidates, &variables, with_local, made, why_not))
        return false;

    Shape required = variant->required_local[reference];
    if (required.dims && !shape_equal(required, local))
        return error_set(why_not, "it requires groups of %s", shape_text(required).text);

    /* PoCL does not refuse too much local memory: it crashes. */
    uint64_t limit = candidates->variants->lab->info->limits.local_memory_bytes;
    uint64_t bytes = launch_local_bytes(&made->launch);
    return !limit || bytes <= limit ||
           error_set(why_not,
                     "a group needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
                     bytes, limit);
}

char *candidate_text(const Candidates *candidates, const Candidate *candidate)
{
    const char *macros = candidates->variants->all[candidate->variant]->macros;
    char *text = text_format("at %s", shape_text(candidates->global).text);
    if (candidate->local.dims)
        text_append(&text, ", in groups of %s", shape_text(candidate->local).text);
    else
        text_append(&text, ", with the driver's choice of local size");
    if (*macros)
        text_append(&text, " with %s", macros);
    return text;
}
