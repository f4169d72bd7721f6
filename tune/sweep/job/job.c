#include "tune/sweep/job/job.h"

#include <math.h>
#include <string.h>

#include "core/demangle.h"
#include "core/temp.h"
#include "core/text.h"

uint32_t sweep_job_dims(const SweepJob *job)
{
    uint32_t dims = job->space.grid.fixed.dims;
    return dims ? dims : job->globals.shapes[0].dims;
}

const SpaceMacro *sweep_job_macro_without_reference(const SweepJob *job)
{
    const Space *space = &job->space;
    for (size_t i = 0; i < space->macro_count; i++) {
        if (space->macros[i].value_count > 1 && !space->macros[i].reference)
            return &space->macros[i];
    }
    return NULL;
}

bool sweep_job_names_reference_macro(const SweepJob *job)
{
    const Space *space = &job->space;
    bool named = false;
    for (size_t i = 0; i < space->macro_count; i++)
        named = named || space->macros[i].reference;
    return named;
}

bool sweep_job_has_reference_launch(const SweepJob *job)
{
    uint32_t dims = job->reference_local.dims;
    return !sweep_job_macro_without_reference(job) &&
           (dims ? dims == sweep_job_dims(job) : sweep_job_names_reference_macro(job));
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

/* Of a file, only the name is kept: a result may be published. */
static void describe_list(const ArgumentList *list, cJSON *array)
{
    for (size_t i = 0; i < list->count; i++) {
        const Argument *argument = &list->arguments[i];
        const char *spec = argument->spec;
        const char *text = spec;
        if (argument->file.contents && !argument->is_recorded) {
            const char *path = strchr(strchr(strstr(spec, "file"), ':') + 1, ':') + 1;
            text = temp_format("%.*s%s", (int)(path - spec), spec, basename(path));
        }
        json_append_text(array, text);
    }
}

void sweep_job_describe(const SweepJob *job, cJSON *parameters)
{
    json_set_text(parameters, "source", basename(job->source.path));
    json_set_text(parameters, "language", LANGUAGE_NAMES[job->source.language]);
    json_set_text(parameters, "kernel", temp_keep(demangle_name(job->kernel)));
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
    if (job->is_recorded)
        json_set(parameters, "recorded", cJSON_CreateTrue());
    if (cJSON_IsTrue(json_get(job->description, "names-stream")))
        json_set(parameters, "names_stream", cJSON_CreateTrue());
    if (job->offset.dims)
        json_set_text(parameters, "offset", shape_text(job->offset).text);
    json_set(parameters, "pad", cJSON_CreateBool(job->pad));
    json_set(parameters, "cold", cJSON_CreateBool(job->cold));
    json_set(parameters, "arguments_follow_size",
             cJSON_CreateBool(argument_list_names_global(&job->arguments)));
    json_set_number(parameters, "seed", (double)job->seed);
    json_set_number(parameters, "sizes_asked", (double)job->globals.count);
}
