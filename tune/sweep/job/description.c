/* Reads a job from its description, and passes it between processes. */
#include "tune/sweep/job/job.h"

#include <string.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/text.h"
#include "tune/sweep/job/recorded.h"
#include "tune/sweep/job/validate.h"

static bool add_global(SweepJob *job, const char *text, Error *error)
{
    return shape_parse(text, &TEMP_APPEND(job->globals.shapes, job->globals.count), error);
}

static bool add_condition(SweepJob *job, const char *text, Error *error)
{
    (void)error;
    TEMP_APPEND(job->space.conditions, job->space.condition_count) = text;
    return true;
}

static bool add_reference(SweepJob *job, const char *text, Error *error)
{
    if (strchr(text, '='))
        return space_set_reference(&job->space, text, error);
    if (job->reference_local.dims)
        return error_set(error, "--reference gives two local sizes; it names one launch");
    return shape_parse(text, &job->reference_local, error) || error_wrap(error, "--reference");
}

static bool add_comparison(SweepJob *job, const char *text, Error *error)
{
    size_t length = strspn(text, NAME_LETTERS);
    for (CompareBy by = COMPARE_SUM; length > 0 && text[length] == '=' && by < COMPARE_COUNT;
         by++) {
        if (text_equal(text + length + 1, COMPARE_NAMES[by])) {
            TEMP_APPEND(job->comparisons, job->comparison_count) =
                (Comparison){temp_format("%.*s", (int)length, text), by};
            return true;
        }
    }
    return error_set(error,
                     "--compare '%.100s': write an argument's number or name, and then =sum, =max, "
                     "=min, =sorted or =ignore",
                     text);
}

static bool add_each(SweepJob *job, const char *key, bool (*add)(SweepJob *, const char *, Error *),
                     Error *error)
{
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, json_get(job->description, key))
    {
        if (!add(job, value->valuestring, error))
            return false;
    }
    return true;
}

static bool read_space(SweepJob *job, Error *error)
{
    static const struct {
        const char *key;
        bool (*add)(Space *, const char *, Error *);
    } PARTS[] = {
        {"tune", space_add_tuned}, {"define", space_add_defined}, {"local", space_add_local}};

    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        const cJSON *value = NULL;
        cJSON_ArrayForEach(value, json_get(job->description, PARTS[i].key))
        {
            if (!PARTS[i].add(&job->space, value->valuestring, error))
                return false;
        }
    }

    const char *grid = json_text(job->description, "grid");
    return add_each(job, "where", add_condition, error) &&
           (!grid || space_set_grid(&job->space, grid, error));
}

static bool add_arguments(SweepJob *job, Error *error)
{
    const cJSON *value = NULL;
    cJSON_ArrayForEach(value, json_get(job->description, "arg"))
    {
        if (!(job->is_recorded ? argument_list_add_recorded(&job->arguments, value, error)
                               : argument_list_add(&job->arguments, value->valuestring, error)))
            return false;
    }
    return true;
}

static bool add_constant(SweepJob *job, const char *text, Error *error)
{
    return argument_list_add_constant(&job->constants, text, error);
}

bool sweep_job_read(cJSON *description, Channel *files_from, SweepJob *job, Error *error)
{
    const char *options = json_text(description, "options");
    const char *nvcc = json_text(description, "nvcc");
    const char *cluster = json_text(description, "cluster");
    *job = (SweepJob){
        .description = description,
        .kernel = json_text(description, "kernel"),
        .build_options = options ? options : "",
        .nvcc = nvcc ? nvcc : "nvcc",
        .pad = cJSON_IsTrue(json_get(description, "pad")),
        .skip_driver = cJSON_IsTrue(json_get(description, "skip-driver")),
        .cold = cJSON_IsTrue(json_get(description, "cold")),
        .cooperative = cJSON_IsTrue(json_get(description, "cooperative")),
        .seed = whole_or_zero(json_number(description, "seed")),
        .reference_kernel = json_text(description, "reference-kernel"),
        .tolerance = json_number(description, "tolerance"),
        .bytes = json_text(description, "bytes"),
        .flops = json_text(description, "flops"),
        .is_recorded = cJSON_IsTrue(json_get(description, "recorded")),
        .group_strides = (Striding)whole_or_zero(json_number(description, "group-strides")),
        .grid_strides = (Striding)whole_or_zero(json_number(description, "grid-strides")),
        .counts_items = cJSON_IsTrue(json_get(description, "counts-items")),
        .times_only = cJSON_IsTrue(json_get(description, "times-only")),
    };

    const char *offset = json_text(description, "offset");
    if (offset && !shape_parse_offset(offset, &job->offset, error))
        return error_wrap(error, "the global offset");
    if (cluster && !shape_parse(cluster, &job->cluster, error))
        return error_wrap(error, "--cluster");
    if (!add_each(job, "global", add_global, error) || !read_space(job, error) ||
        !add_each(job, "reference", add_reference, error) ||
        !add_each(job, "compare", add_comparison, error) ||
        !source_read(files_from, json_text(description, "source"), &job->source, error))
        return false;

    if (cJSON_IsTrue(json_get(description, "cubin")))
        job->source.language = LANGUAGE_PTX;
    job->arguments =
        (ArgumentList){.cuda_layout = job->source.language != LANGUAGE_OPENCL, files_from};
    job->constants = (ArgumentList){.cuda_layout = true, files_from};
    return add_arguments(job, error) && add_each(job, "constant", add_constant, error) &&
           sweep_job_validate(job, error);
}

static void send_files(Channel *channel, const ArgumentList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const DataFile *file = &list->arguments[i].file;
        if (file->contents)
            channel_send_bytes(channel, file->contents,
                               (size_t)((const char *)file->values - file->contents) + file->bytes);
        if (list->arguments[i].recorded.after)
            channel_send_bytes(channel, list->arguments[i].recorded.after, file->bytes);
    }
}

void sweep_job_send(Channel *channel, cJSON *request, const SweepJob *job, bool with_arguments)
{
    cJSON *description = json_set(request, "job", cJSON_Duplicate(job->description, true));
    if (!with_arguments) {
        cJSON_DeleteItemFromObject(description, "arg");
        cJSON_DeleteItemFromObject(description, "constant");
    }

    channel_send(channel, request);
    channel_send_bytes(channel, job->source.text, job->source.bytes);
    if (with_arguments) {
        send_files(channel, &job->arguments);
        send_files(channel, &job->constants);
    }
}

bool sweep_job_receive(Channel *channel, const cJSON *request, SweepJob *job, Error *error)
{
    return sweep_job_read(json_temp(cJSON_Duplicate(json_get(request, "job"), true)), channel, job,
                          error);
}
