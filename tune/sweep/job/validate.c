#include "tune/sweep/job/validate.h"

/* A local size alone may also be meant for the reference kernel. */
static bool check_reference(const SweepJob *job, Error *error)
{
    const SpaceMacro *missing = sweep_job_macro_without_reference(job);
    bool is_meant = sweep_job_names_reference_macro(job) ||
                    (job->reference_local.dims && !job->reference_kernel);
    return !is_meant || !missing ||
           error_set(error,
                     "--reference must name the whole launch that you have today; add its value of "
                     "%s, as in --reference %s=%s",
                     missing->name, missing->name, missing->values[0]);
}

static bool check_dimensions(const SweepJob *job, Error *error)
{
    Shape first = job->globals.shapes[0];
    for (size_t i = 0; i < job->globals.count; i++) {
        if (job->globals.shapes[i].dims != first.dims)
            return error_set(error, "--global: %s and %s differ in their dimensions",
                             shape_text(first).text, shape_text(job->globals.shapes[i]).text);
    }

    const char *launched = job->space.grid.fixed.dims ? "--grid" : "--global";
    for (size_t i = 0; i < job->space.local_count; i++) {
        if (job->space.locals[i].fixed.dims != sweep_job_dims(job))
            return error_set(error, "--local needs as many dimensions as %s", launched);
    }

    uint32_t dims = job->reference_local.dims;
    if (dims && dims != sweep_job_dims(job) && !(job->reference_kernel && dims == first.dims))
        return error_set(error, "--reference needs as many dimensions as %s", launched);
    return job->cluster.dims <= sweep_job_dims(job) ||
           error_set(error, "--cluster has more dimensions than %s", launched);
}

static bool check_list(const ArgumentList *list, const Variables *variables, Error *error)
{
    char room[MAX_VALUE_BYTES];
    for (size_t i = 0; i < list->count; i++) {
        Arg arg;
        if (!argument_resolve(&list->arguments[i], variables, &arg, room, error))
            return false;
    }
    return true;
}

/* Each by itself, whether it holds or not: a false one would hide a mistake in the next. */
static bool check_conditions(const Space *space, const Variables *variables, Error *error)
{
    for (size_t i = 0; i < space->condition_count; i++) {
        long double value = 0;
        if (!expression_whole(space->conditions[i], variables, &value, error))
            return error_wrap(error, "--where '%.100s'", space->conditions[i]);
    }
    return true;
}

/* Works out every expression for one launch. `spec` is its --local, or NULL to take `local`. */
static bool check_launch(const SweepJob *job, Shape global, size_t tuning, const ShapeSpec *spec,
                         Shape local, Error *error)
{
    const Space *space = &job->space;
    Variables variables;
    Shape grid;
    double amount = 0;
    if (!space_bind(space, tuning, global, (Shape){0}, &variables, error) ||
        (spec && !shape_spec_value(spec, &variables, &local, error)) ||
        !space_bind(space, tuning, global, local, &variables, error) ||
        !space_grid(space, &variables, &grid, error) ||
        !check_conditions(space, &variables, error) ||
        !check_list(&job->arguments, &variables, error))
        return false;
    if (!sweep_job_amount(job->bytes, &variables, &amount, error))
        return error_wrap(error, "--bytes '%.100s'", job->bytes);
    if (!sweep_job_amount(job->flops, &variables, &amount, error))
        return error_wrap(error, "--flops '%.100s'", job->flops);

    /* A constant is set once for each build. */
    variables.local = (Shape){0};
    if (!check_list(&job->constants, &variables, error))
        return false;

    return !spec || job->pad || sweep_job_allows_non_uniform(job) ||
           shape_equal(shape_padded(grid, local), grid) ||
           error_set(error, "no --local divides %s; if the kernel guards its accesses, add --pad",
                     shape_text(grid).text);
}

/* An expression need suit only some of the launches. The error is that of the last. */
static bool check_size(const SweepJob *job, Shape global, Error *error)
{
    const size_t sides = 11; /* from 1024 down to 1 */

    const Space *space = &job->space;
    uint32_t dims = sweep_job_dims(job);
    size_t shapes = space->local_count ? space->local_count : sides;
    for (size_t tuning = 0; tuning < space_tunings(space); tuning++) {
        for (size_t i = 0; i < shapes; i++) {
            uint64_t side = space->local_count ? 1 : UINT64_C(1) << (sides - 1 - i);
            Shape local = {dims, {side, dims > 1 ? side : 1, dims > 2 ? side : 1}};
            if (check_launch(job, global, tuning, space->local_count ? &space->locals[i] : NULL,
                             local, error))
                return true;
        }
    }
    return false;
}

static bool check_language(const SweepJob *job, Error *error)
{
    if (job->source.language == LANGUAGE_OPENCL && job->constants.count > 0)
        return error_set(error, "--constant is for CUDA; in OpenCL, a __constant pointer is a "
                                "parameter, so pass it with --arg");
    if (job->source.language == LANGUAGE_OPENCL && (job->cluster.dims || job->cooperative))
        return error_set(error, "--cluster and --cooperative are for CUDA");
    if ((job->source.language == LANGUAGE_PTX || job->source.is_binary) &&
        job->space.macro_count > 0)
        return error_set(error, "%s has no macros; --tune and --define need the source",
                         job->source.is_binary ? "a binary" : "PTX");
    return true;
}

bool sweep_job_validate(SweepJob *job, Error *error)
{
    if (!check_dimensions(job, error) || !check_language(job, error) ||
        !check_reference(job, error))
        return false;

    shape_list_sort(&job->globals);
    Shape *globals = job->globals.shapes;
    for (size_t low = 0, high = job->globals.count - 1; low < high; low++, high--) {
        Shape larger = globals[low];
        globals[low] = globals[high];
        globals[high] = larger;
    }

    for (size_t i = 0; i < job->globals.count; i++) {
        if (!check_size(job, globals[i], error))
            return false;
    }
    return true;
}
