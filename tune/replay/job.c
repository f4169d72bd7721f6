#include "tune/replay/job.h"

#include <inttypes.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"
#include "tune/replay/strides.h"

static cJSON *numbers_of(const uint64_t *numbers, size_t count)
{
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber((double)numbers[i]));
    return array;
}

/* A path need not be UTF-8, so it is not cleaned. */
static void describe_memory(const KeptMemory *memory, cJSON *json)
{
    json_set(json, "before", cJSON_CreateString(memory->before));
    if (memory->after)
        json_set(json, "after", cJSON_CreateString(memory->after));
    if (memory->image[0])
        json_set(json, "image", numbers_of(memory->image, COUNT_OF(memory->image)));
    if (memory->variable)
        json_set(json, "variable", cJSON_CreateString(memory->variable));
    json_set_number(json, "address", (double)memory->address);
    json_set(json, "linked", cJSON_CreateBool(memory->is_linked));
}

/* The first argument that points into the memory; the count of arguments if none does. */
static size_t owner_of(const KeptLaunch *kept, size_t memory)
{
    size_t owner = 0;
    while (owner < kept->argument_count &&
           (kept->arguments[owner].kind != KEPT_MEMORY || kept->arguments[owner].memory != memory))
        owner++;
    return owner;
}

/* Memory that is reached through a struct, another memory or a variable's name follows the kernel's
 * own arguments. */
static void describe_hidden_memory(const KeptLaunch *kept, cJSON *arguments)
{
    size_t count = kept->argument_count;
    for (size_t i = 0; i < kept->memory_count; i++) {
        if (owner_of(kept, i) < kept->argument_count)
            continue;

        cJSON *json = json_append_object(arguments);
        json_set(json, "hidden", cJSON_CreateTrue());
        json_set_number(json, "owner", (double)count++);
        json_set_number(json, "bytes", (double)kept->memories[i].bytes);
        describe_memory(&kept->memories[i], json);
    }
}

static void describe_argument(const KeptLaunch *kept, size_t index, cJSON *json)
{
    const KeptArgument *argument = &kept->arguments[index];
    if (argument->kind == KEPT_VALUE) {
        json_set_text(json, "value", argument->value);
    } else if (argument->kind == KEPT_LOCAL) {
        json_set_number(json, "local_bytes", (double)argument->bytes);
    } else if (argument->kind == KEPT_SAMPLER) {
        json_set(json, "sampler", numbers_of(argument->sampler, COUNT_OF(argument->sampler)));
    } else {
        size_t owner = owner_of(kept, argument->memory);
        json_set_number(json, "owner", (double)owner);
        json_set_number(json, "offset", (double)argument->offset);
        json_set_number(json, "bytes", (double)argument->bytes);
        if (owner == index)
            describe_memory(&kept->memories[argument->memory], json);
    }
}

static void set_shape(cJSON *description, const char *key, Shape shape)
{
    json_append_text(json_set(description, key, cJSON_CreateArray()), shape_text(shape).text);
}

/* Padding is worth its risk only where the sizes have no usual group as a factor. A write outside
 * an image meets no guard zone, and a program for non-uniform groups needs no padding. */
static bool is_worth_padding(const RecordedKernel *kernel)
{
    const uint64_t usual_group = 256;

    const KeptLaunch *kept = kernel->kept;
    Shape global = kernel->global;
    uint64_t factor = 1;
    for (size_t d = 0; d < global.dims; d++)
        factor *= global.size[d] & -global.size[d];

    bool has_image = false;
    for (size_t i = 0; i < kept->memory_count; i++)
        has_image = has_image || kept->memories[i].image[0];
    return factor < usual_group && !has_image &&
           !sweep_job_allows_non_uniform(&(SweepJob){.build_options = kept->options}) &&
           (!kernel->local.dims || shape_equal(shape_padded(global, kernel->local), global));
}

static bool describe_strides(const RecordedKernel *kernel, cJSON *description, Error *error)
{
    const char *path = kernel->kept->source;
    size_t bytes = 0;
    const char *source =
        path ? temp_keep(recording_read_file(path, MAX_KEPT_CODE_BYTES, &bytes, error)) : NULL;
    KernelStrides strides = source_strides(source, kernel->name);
    json_set_number(description, "group-strides", strides.by_group);
    json_set_number(description, "grid-strides", strides.by_grid);
    return source || !path;
}

static bool check_replayable(const RecordedKernel *kernel, Error *error)
{
    if (!kernel->kept)
        return kernel->not_kept
                   ? error_set(error, "no launch was kept, since %s", kernel->not_kept)
                   : error_set(error, "no launch was kept; record it without "
                                      "--no-data, and with any --kernel that names it");

    double items = 1;
    for (size_t d = 0; d < kernel->global.dims; d++)
        items *= (double)kernel->global.size[d];
    if (items > (double)MAX_SHAPE_ITEMS)
        return error_set(error, "it has over %" PRIu64 " work-items", MAX_SHAPE_ITEMS);
    return kept_check_files(kernel->kept, error);
}

cJSON *replay_job_describe(const RecordedKernel *kernel, Error *error)
{
    const KeptLaunch *kept = kernel->kept;
    cJSON *description = json_temp(cJSON_CreateObject());
    if (!check_replayable(kernel, error) || !describe_strides(kernel, description, error))
        return NULL;

    json_set(description, "recorded", cJSON_CreateTrue());
    json_set(description, "source", cJSON_CreateString(kept->binary ? kept->binary : kept->source));
    json_set_text(description, "kernel", kernel->symbol);
    json_set(description, "cubin", cJSON_CreateBool(kernel->is_cuda));
    json_set(description, "cooperative", cJSON_CreateBool(kept->is_cooperative));
    json_set(description, "names-stream", cJSON_CreateBool(kept->names_stream));
    json_set(description, "counts-items", cJSON_CreateBool(kept->counts_threads));
    if (kernel->cluster.dims)
        json_set_text(description, "cluster", shape_text(kernel->cluster).text);
    json_set_text(description, "options", kept->options);
    json_set(description, "pad", cJSON_CreateBool(is_worth_padding(kernel)));
    set_shape(description, "global", kernel->global);
    if (kernel->local.dims)
        set_shape(description, "reference", kernel->local);

    const uint64_t *offset = kept->offset.size;
    if (offset[0] || offset[1] || offset[2])
        json_set_text(description, "offset", shape_text(kept->offset).text);

    cJSON *arguments = json_set(description, "arg", cJSON_CreateArray());
    for (size_t i = 0; i < kept->argument_count; i++)
        describe_argument(kept, i, json_append_object(arguments));
    describe_hidden_memory(kept, arguments);
    return description;
}
