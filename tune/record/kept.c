#include "tune/record/kept.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "tune/record/folder.h"
#include "tune/record/format.h"

static bool is_whole(double number, uint64_t least, uint64_t most)
{
    return number >= (double)least && number <= (double)most && number == floor(number);
}

bool line_whole(const cJSON *line, const char *key, uint64_t most, uint64_t *value, Error *error)
{
    double number = json_number(line, key);
    if (!is_whole(number, 0, most))
        return error_set(error, "\"%s\" must be a whole number up to %" PRIu64, key, most);

    *value = (uint64_t)number;
    return true;
}

bool line_sides(const cJSON *line, const char *key, uint64_t least, Shape *sides, Error *error)
{
    const cJSON *array = json_get(line, key);
    *sides = (Shape){0, {least, least, least}};

    const cJSON *side = cJSON_IsArray(array) ? array->child : NULL;
    for (; side && sides->dims < MAX_DIMS; side = side->next) {
        if (!cJSON_IsNumber(side) || !is_whole(side->valuedouble, least, MAX_LOGGED_NUMBER))
            break;
        sides->size[sides->dims++] = (uint64_t)side->valuedouble;
    }
    return (sides->dims > 0 && !side) ||
           error_set(error, "\"%s\" must be one to three whole numbers from %" PRIu64, key, least);
}

static bool read_value(const char *digits, KeptArgument *argument, Error *error)
{
    size_t length = strlen(digits);
    if (length == 0 || length % 2 != 0 || strspn(digits, "0123456789abcdef") != length)
        return error_set(error, "\"value\" must be bytes in hexadecimal");

    *argument = (KeptArgument){KEPT_VALUE, length / 2, .value = temp_copy(digits)};
    return true;
}

static bool read_constants(const cJSON *json, const char *key, uint64_t least, uint64_t *numbers,
                           size_t count, Error *error)
{
    const cJSON *array = json_get(json, key);
    const cJSON *number = cJSON_IsArray(array) ? array->child : NULL;
    size_t read = 0;
    for (; read < count && number && cJSON_IsNumber(number) &&
           is_whole(number->valuedouble, least, MAX_IMAGE_SIDE);
         number = number->next)
        numbers[read++] = (uint64_t)number->valuedouble;
    return (read == count && !number) ||
           error_set(error, "\"%s\" must be %zu small whole numbers", key, count);
}

static bool read_argument(const cJSON *json, const KeptLaunch *kept, KeptArgument *argument,
                          Error *error)
{
    if (json_text(json, "value"))
        return read_value(json_text(json, "value"), argument, error);

    if (json_get(json, "sampler")) {
        argument->kind = KEPT_SAMPLER;
        return read_constants(json, "sampler", 0, argument->sampler, COUNT_OF(argument->sampler),
                              error);
    }

    argument->kind = json_get(json, "local_bytes") ? KEPT_LOCAL : KEPT_MEMORY;
    if (argument->kind == KEPT_LOCAL)
        return line_whole(json, "local_bytes", UINT32_MAX, &argument->bytes, error);

    uint64_t memory = 0;
    if (!line_whole(json, "memory", MAX_KEPT_ARGUMENTS, &memory, error) ||
        !line_whole(json, "offset", MAX_LOGGED_NUMBER, &argument->offset, error) ||
        !line_whole(json, "bytes", MAX_LOGGED_NUMBER, &argument->bytes, error))
        return false;

    argument->memory = memory;
    return (memory < kept->memory_count && argument->bytes > 0 &&
            argument->offset + argument->bytes <= kept->memories[memory].bytes) ||
           error_set(error, "an argument lies outside the kept memory");
}

static bool read_memory(const cJSON *json, const char *folder, size_t shape, size_t index,
                        KeptMemory *memory, Error *error)
{
    memory->before = temp_format("%s/" BEFORE_FILE, folder, shape, index);
    if (cJSON_IsTrue(json_get(json, "changed")))
        memory->after = temp_format("%s/" AFTER_FILE, folder, shape, index);
    memory->variable = temp_copy(json_text(json, "variable"));
    memory->is_linked = cJSON_IsTrue(json_get(json, "linked"));
    return (!json_get(json, "address") ||
            line_whole(json, "address", MAX_LOGGED_NUMBER, &memory->address, error)) &&
           (!json_get(json, "image") ||
            read_constants(json, "image", 1, memory->image, COUNT_OF(memory->image), error)) &&
           json_expect(json, "changed", cJSON_True | cJSON_False, error) &&
           line_whole(json, "bytes", MAX_LOGGED_NUMBER, &memory->bytes, error) &&
           (memory->bytes > 0 || error_set(error, "a kept memory is empty"));
}

static bool read_lists(const cJSON *line, const char *folder, size_t shape, KeptLaunch *kept,
                       Error *error)
{
    const cJSON *memories = json_get(line, "memories");
    const cJSON *arguments = json_get(line, "arguments");
    if (!json_expect(line, "memories", cJSON_Array, error) ||
        !json_expect(line, "arguments", cJSON_Array, error))
        return false;
    if (cJSON_GetArraySize(memories) > MAX_KEPT_ARGUMENTS ||
        cJSON_GetArraySize(arguments) > MAX_KEPT_ARGUMENTS)
        return error_set(error, "a launch may have at most %d arguments", MAX_KEPT_ARGUMENTS);

    for (const cJSON *json = memories->child; json; json = json->next) {
        size_t index = kept->memory_count;
        KeptMemory *memory = &TEMP_APPEND(kept->memories, kept->memory_count);
        if (!read_memory(json, folder, shape, index, memory, error))
            return false;
    }
    for (const cJSON *json = arguments->child; json; json = json->next) {
        KeptArgument *argument = &TEMP_APPEND(kept->arguments, kept->argument_count);
        if (!read_argument(json, kept, argument, error))
            return false;
    }
    return true;
}

KeptLaunch *kept_read(const cJSON *line, const char *folder, size_t shape, uint32_t dims,
                      Error *error)
{
    KeptLaunch *kept = temp_array(1, sizeof *kept);
    kept->options = temp_copy(json_text(line, "options") ? json_text(line, "options") : "");
    kept->offset.dims = dims;
    kept->is_cooperative = cJSON_IsTrue(json_get(line, "cooperative"));
    kept->names_stream = cJSON_IsTrue(json_get(line, "names_stream"));
    kept->counts_threads = cJSON_IsTrue(json_get(line, "counts_threads"));
    if (cJSON_IsTrue(json_get(line, "source")))
        kept->source = temp_format("%s/" SOURCE_FILE, folder, shape);
    if (cJSON_IsTrue(json_get(line, "binary")))
        kept->binary = temp_format("%s/" BINARY_FILE, folder, shape);

    bool ok = (!json_get(line, "options") || json_expect(line, "options", cJSON_String, error)) &&
              (kept->source || kept->binary || error_set(error, "a kept launch has no code")) &&
              (!json_get(line, "offset") || line_sides(line, "offset", 0, &kept->offset, error)) &&
              (kept->offset.dims == dims || error_set(error, "\"offset\" has other dimensions")) &&
              read_lists(line, folder, shape, kept, error);
    return ok ? kept : NULL;
}

/* `path` may be NULL. */
static bool check_file(const char *path, uint64_t least, uint64_t most, Error *error)
{
    uint64_t bytes = 0;
    FILE *file = path ? recording_open_file(path, &bytes, error) : NULL;
    if (!file)
        return !path;

    fclose(file);
    return (bytes >= least && bytes <= most) ||
           error_set(error, "%s has %" PRIu64 " bytes, and should have %s%" PRIu64, path, bytes,
                     least == most ? "" : "from 1 to ", most);
}

bool kept_check_files(const KeptLaunch *kept, Error *error)
{
    bool ok = check_file(kept->source, 1, MAX_KEPT_CODE_BYTES, error) &&
              check_file(kept->binary, 1, MAX_KEPT_CODE_BYTES, error);
    for (const KeptMemory *at = kept->memories; ok && at < kept->memories + kept->memory_count;
         at++)
        ok = check_file(at->before, at->bytes, at->bytes, error) &&
             check_file(at->after, at->bytes, at->bytes, error);
    return ok;
}
