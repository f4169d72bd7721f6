#include "sweep/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/text.h"
#include "sweep/shapes.h"

uint32_t sweep_job_dims(const SweepJob *job)
{
    uint32_t dims = job->space.grid.fixed.dims;
    return dims ? dims : job->globals.shapes[0].dims;
}

bool sweep_job_add_reference(SweepJob *job, const char *text, Error *error)
{
    if (strchr(text, '='))
        return space_set_reference(&job->space, text, error);
    if (job->reference_local.dims)
        return error_set(error, "--reference gives two local sizes; it names one launch");
    return shape_parse(text, &job->reference_local, error) || error_wrap(error, "--reference");
}

bool sweep_job_add_comparison(SweepJob *job, const char *text, Error *error)
{
    size_t length = strspn(text, NAME_LETTERS);
    for (CompareBy by = COMPARE_SUM; length > 0 && text[length] == '=' && by < COMPARE_COUNT;
         by++) {
        if (text_equal(text + length + 1, COMPARE_NAMES[by])) {
            APPEND(job->comparisons, job->comparison_count) =
                (Comparison){text_format("%.*s", (int)length, text), by};
            return true;
        }
    }
    return error_set(error,
                     "--compare '%.100s': write an argument's number or name, and then =sum, "
                     "=sorted or =ignore",
                     text);
}

/* The first macro with several values of which --reference names none; NULL if there is none. */
static const SpaceMacro *macro_without_reference(const Space *space)
{
    for (size_t i = 0; i < space->macro_count; i++) {
        if (space->macros[i].value_count > 1 && !space->macros[i].reference)
            return &space->macros[i];
    }
    return NULL;
}

static bool names_reference_macro(const Space *space)
{
    bool named = false;
    for (size_t i = 0; i < space->macro_count; i++)
        named = named || space->macros[i].reference;
    return named;
}

bool sweep_job_has_reference_launch(const SweepJob *job)
{
    uint32_t dims = job->reference_local.dims;
    return !macro_without_reference(&job->space) &&
           (dims ? dims == sweep_job_dims(job) : names_reference_macro(&job->space));
}

/* A local size alone may also be meant for the reference kernel. */
static bool check_reference(const SweepJob *job, Error *error)
{
    const SpaceMacro *missing = macro_without_reference(&job->space);
    bool is_meant =
        names_reference_macro(&job->space) || (job->reference_local.dims && !job->reference_kernel);
    return !is_meant || !missing ||
           error_set(error,
                     "--reference must name the whole launch that you have today; add its value of "
                     "%s, as in --reference %s=%s",
                     missing->name, missing->name, missing->values[0]);
}

bool sweep_job_allows_non_uniform(const SweepJob *job)
{
    const char *options = job->build_options;
    return job->source.language == LANGUAGE_OPENCL &&
           (strstr(options, "-cl-std=CL2") || strstr(options, "-cl-std=CL3")) &&
           !strstr(options, "-cl-uniform-work-group-size");
}

bool sweep_job_amount(const char *expression, const Variables *variables, double *amount,
                      Error *error)
{
    long double value = (long double)NAN;
    bool ok = !expression || expression_real(expression, variables, &value, error);
    *amount = (double)value;
    return ok && (!expression || value > 0 || error_set(error, "it must be over 0"));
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
    if (job->source.language == LANGUAGE_PTX && job->space.macro_count > 0)
        return error_set(error, "PTX has no macros; --tune and --define need the .cu file");
    return true;
}

bool sweep_job_check(SweepJob *job, Error *error)
{
    if (!check_dimensions(job, error) || !check_language(job, error) ||
        !check_reference(job, error))
        return false;

    shapes_sort(&job->globals);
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

/* Of a file, only the name is kept: a result may be published. */
static void describe_list(const ArgumentList *list, cJSON *array)
{
    for (size_t i = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        const char *spec = argument->spec;
        char *text = text_copy(spec);
        if (argument->file.contents) {
            const char *path = strchr(strchr(strstr(spec, "file"), ':') + 1, ':') + 1;
            text[path - spec] = '\0';
            text_append(&text, "%s", basename(path));
        }
        json_append_text(array, text);
        free(text);
    }
}

void sweep_job_describe(const SweepJob *job, cJSON *parameters)
{
    json_set_text(parameters, "source", basename(job->source.path));
    json_set_text(parameters, "language", LANGUAGE_NAMES[job->source.language]);
    json_set_text(parameters, "kernel", job->kernel);
    describe_list(&job->arguments, json_set(parameters, "arguments", cJSON_CreateArray()));
    describe_list(&job->constants, json_set(parameters, "constants", cJSON_CreateArray()));

    json_set_text(parameters, "grid", job->space.grid.text);
    json_set_text(parameters, "reference_kernel", job->reference_kernel);
    json_set_text(parameters, "reference",
                  job->reference_local.dims ? shape_text(job->reference_local).text : NULL);
    cJSON *comparisons = json_set(parameters, "compare", cJSON_CreateObject());
    for (size_t i = 0; i < job->comparison_count; i++)
        json_set_text(comparisons, job->comparisons[i].argument,
                      COMPARE_NAMES[job->comparisons[i].by]);
    json_set_number(parameters, "tolerance", job->tolerance);
    json_set(parameters, "pad", cJSON_CreateBool(job->pad));
    json_set(parameters, "cold", cJSON_CreateBool(job->cold));
    json_set(parameters, "arguments_follow_size",
             cJSON_CreateBool(argument_list_names_global(&job->arguments)));
    json_set_number(parameters, "seed", (double)job->seed);
    json_set_number(parameters, "sizes_asked", (double)job->globals.count);
}

void sweep_job_free(SweepJob *job)
{
    free(job->source.text);
    argument_list_free(&job->arguments);
    argument_list_free(&job->constants);
    space_free(&job->space);
    for (size_t i = 0; i < job->comparison_count; i++)
        free(job->comparisons[i].argument);
    free(job->comparisons);
    free(job->globals.shapes);
}
