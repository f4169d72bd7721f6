#include "sweep/job.h"

#include <stdlib.h>
#include <string.h>

#include "sweep/shapes.h"

static bool check_dimensions(const SweepJob *job, Error *error)
{
    uint32_t dims = job->globals.shapes[0].dims;
    for (size_t i = 0; i < job->globals.count; i++) {
        if (job->globals.shapes[i].dims != dims)
            return error_set(error, "--global: %s and %s differ in their dimensions",
                             shape_text(job->globals.shapes[0]).text,
                             shape_text(job->globals.shapes[i]).text);
    }
    for (size_t i = 0; i < job->locals.count; i++) {
        if (job->locals.shapes[i].dims != dims)
            return error_set(error, "--local needs as many dimensions as --global");
    }
    return true;
}

/* An argument that depends on the local size need suit only some shapes. */
static bool check_argument(const Argument *argument, Shape global, Error *error)
{
    const uint64_t longest_side = 1024;

    Arg arg;
    for (uint64_t side = longest_side; side > 0; side /= 2) {
        Shape local = {global.dims, {side, global.dims > 1 ? side : 1, global.dims > 2 ? side : 1}};
        if (argument_resolve(argument, global, local, &arg, error))
            return true;
    }
    return false;
}

static bool check_size(const SweepJob *job, Shape global, Error *error)
{
    bool launchable = job->pad || job->locals.count == 0;
    for (size_t i = 0; i < job->locals.count; i++)
        launchable = launchable || shape_equal(shape_padded(global, job->locals.shapes[i]), global);
    if (!launchable)
        return error_set(error,
                         "no --local divides %s; if the kernel guards its accesses, add --pad",
                         shape_text(global).text);

    for (size_t i = 0; i < job->arguments.count; i++) {
        if (!check_argument(&job->arguments.arguments[i], global, error))
            return false;
    }
    return true;
}

bool sweep_job_check(SweepJob *job, Error *error)
{
    if (!check_dimensions(job, error))
        return false;

    shapes_sort(&job->locals);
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

void sweep_job_describe(const SweepJob *job, cJSON *parameters)
{
    json_set_text(parameters, "source", basename(job->source.path));
    json_set_text(parameters, "kernel", job->kernel);

    cJSON *arguments = json_set(parameters, "arguments", cJSON_CreateArray());
    for (size_t i = 0; i < job->arguments.count; i++)
        cJSON_AddItemToArray(arguments, json_new_text(job->arguments.arguments[i].spec));

    json_set(parameters, "pad", cJSON_CreateBool(job->pad));
    json_set_number(parameters, "seed", (double)job->seed);
    json_set_number(parameters, "sizes_asked", (double)job->globals.count);
}

void sweep_job_free(SweepJob *job)
{
    free(job->source.text);
    argument_list_free(&job->arguments);
    free(job->globals.shapes);
    free(job->locals.shapes);
}
