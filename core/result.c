#include "core/result.h"

#include <stdlib.h>
#include <string.h>

#include "core/files.h"
#include "core/result_order.h"
#include "core/series_skip.h"
#include "core/text.h"

static bool check_format(const cJSON *document, Error *error)
{
    if (!text_equal(json_text(document, "format"), RESULT_FORMAT))
        return error_set(error, "not a wgprobe result: it lacks \"format\": \"" RESULT_FORMAT
                                "\"; give a file that `wgprobe run` wrote");
    if (!json_expect(document, "format_version", cJSON_Number, error))
        return false;

    double version = json_number(document, "format_version");
    if (version > RESULT_FORMAT_VERSION)
        return error_set(error,
                         "\"format_version\" is %g, and this wgprobe reads up to %d; "
                         "upgrade wgprobe",
                         version, RESULT_FORMAT_VERSION);
    return version == RESULT_FORMAT_VERSION ||
           error_set(error, "\"format_version\" is %g, which no wgprobe wrote", version);
}

static bool read_text(const cJSON *object, const char *key, const char **text, Error *error)
{
    *text = json_text(object, key) ? json_text(object, key) : "";
    return json_expect(object, key, cJSON_String | cJSON_NULL, error);
}

static bool read_texts(const cJSON *object, const char *key, int type, const cJSON **texts,
                       Error *error)
{
    if (!json_expect(object, key, type | cJSON_NULL, error))
        return false;

    *texts = cJSON_IsNull(json_get(object, key)) ? NULL : json_get(object, key);
    for (const cJSON *item = *texts ? (*texts)->child : NULL; item; item = item->next) {
        if (!cJSON_IsString(item))
            return error_set(error, "\"%s\" holds something other than strings", key);
    }
    return true;
}

static bool read_header(Result *result, Error *error)
{
    const cJSON *document = result->document;
    if (!read_text(document, "run_id", &result->run_id, error) ||
        !json_expect(document, "tool", cJSON_Object, error) ||
        !json_expect(document, "host", cJSON_Object, error) ||
        !json_expect(document, "device", cJSON_Object, error))
        return false;

    const cJSON *tool = json_get(document, "tool");
    if (!read_text(tool, "version", &result->tool_version, error) ||
        !read_texts(tool, "arguments", cJSON_Array, &result->arguments, error))
        return error_wrap(error, "tool");

    const cJSON *host = json_get(document, "host");
    if (!read_text(host, "label", &result->label, error) ||
        !read_text(host, "os", &result->os, error) ||
        !read_text(host, "started", &result->started, error) ||
        !read_texts(host, "environment", cJSON_Object, &result->environment, error))
        return error_wrap(error, "host");

    return device_record_read(json_get(document, "device"), &result->device, error) ||
           error_wrap(error, "device");
}

static bool read_probes(Result *result, ProbeList known, Error *error)
{
    if (!json_expect(result->document, "probes", cJSON_Object, error))
        return false;

    for (const cJSON *json = json_get(result->document, "probes")->child; json; json = json->next) {
        ProbeResult *probe =
            probe_result_from_json(json->string, probe_find(known, json->string), json, error);
        if (!probe)
            return error_wrap(error, "probes.%s", json->string);
        APPEND(result->probes, result->probe_count) = probe;
    }
    result_order_restore(result);
    return true;
}

Result *result_from_json(cJSON *document, ProbeList known, Error *error)
{
    Result *result = alloc_array(1, sizeof *result);
    result->document = document;

    if (check_format(document, error) && read_header(result, error) &&
        read_probes(result, known, error))
        return result;

    result_free(result);
    return NULL;
}

static Result *parse(const char *text, size_t length, const char *path, ProbeList known,
                     Error *error)
{
    cJSON *document = json_parse(text, length, error);
    if (!document)
        error_set(error, "%s; give a whole file that `wgprobe run` wrote", error->message);

    Result *result = document ? result_from_json(document, known, error) : NULL;
    if (result)
        result->path = text_clean(path);
    else
        error_wrap(error, "%s", path);
    return result;
}

Result *result_load(const char *path, ProbeList known, Error *error)
{
    size_t length = 0;
    char *text = file_read(path, RESULT_MAX_BYTES, &length, error);
    Result *result = text ? parse(text, length, path, known, error) : NULL;
    free(text);
    return result;
}

static void keep_findings(ProbeResult *probe, const char *series)
{
    size_t kept = 0;
    for (size_t i = 0; i < probe->series_count; i++) {
        if (text_equal(probe->series[i]->name, series))
            probe->series[kept++] = probe->series[i];
        else
            series_free(probe->series[i]);
    }
    probe->series_count = kept;

    cJSON *warning = cJSON_DetachItemFromObjectCaseSensitive(probe->parameters, "warning");
    cJSON_Delete(probe->parameters);
    probe->parameters = alloc_checked(cJSON_CreateObject());
    if (warning)
        json_set(probe->parameters, "warning", warning);

    cJSON_Delete(probe->model);
    probe->model = NULL;
}

Result *result_load_findings(const char *path, ProbeList known, const char *series, Error *error)
{
    size_t length = 0;
    char *text = file_read(path, RESULT_MAX_BYTES, &length, error);
    if (!text)
        return NULL;

    /* A refused file is parsed again whole, so that the message names the right line and row. */
    char *cut = memcpy(alloc_checked(malloc(length + 1)), text, length + 1);
    Result *result = parse(cut, series_skip_rows(cut, length, series), path, known, error);
    if (!result)
        result = parse(text, length, path, known, error);
    free(cut);
    free(text);
    if (!result)
        return NULL;

    for (size_t p = 0; p < result->probe_count; p++)
        keep_findings(result->probes[p], series);
    cJSON_DeleteItemFromObjectCaseSensitive(result->document, "probes");
    cJSON_DeleteItemFromObjectCaseSensitive(result->document, "order");
    return result;
}

bool result_save(const Result *result, const char *path, Error *error)
{
    char *text = json_print(result->document);
    size_t length = strlen(text);

    bool ok = length <= RESULT_MAX_BYTES
                  ? file_write(path, text, length, error)
                  : error_set(error, "cannot write %s: the result is over the limit of %d MiB",
                              path, RESULT_MAX_BYTES >> 20);
    free(text);
    return ok;
}

static size_t probe_index(const Result *result, const char *name)
{
    size_t i = 0;
    while (i < result->probe_count && strcmp(result->probes[i]->name, name) != 0)
        i++;
    return i;
}

/* Writes the members one by one, so that those which this version does not know are kept. */
static void store_probe(cJSON *probes, const ProbeResult *probe)
{
    cJSON *stored = json_get(probes, probe->name);
    if (!stored)
        stored = json_set(probes, probe->name, cJSON_CreateObject());
    if (!probe->model)
        cJSON_DeleteItemFromObjectCaseSensitive(stored, "model");

    cJSON *json = probe_result_to_json(probe);
    while (json->child) {
        const char *key = temp_copy(json->child->string);
        json_set(stored, key, cJSON_DetachItemViaPointer(json, json->child));
    }
    cJSON_Delete(json);
}

void result_put_probe(Result *result, ProbeResult *probe)
{
    store_probe(json_get(result->document, "probes"), probe);

    size_t i = probe_index(result, probe->name);
    if (i == result->probe_count) {
        APPEND(result->probes, result->probe_count) = probe;
    } else if (result->probes[i] != probe) {
        probe_result_free(result->probes[i]);
        result->probes[i] = probe;
    }
}

const ProbeResult *result_probe(const Result *result, const char *name)
{
    size_t i = probe_index(result, name);
    return i < result->probe_count ? result->probes[i] : NULL;
}

void result_free(Result *result)
{
    if (!result)
        return;

    for (size_t i = 0; i < result->probe_count; i++)
        probe_result_free(result->probes[i]);
    free(result->probes);
    cJSON_Delete(result->document);
    free(result->path);
    free(result);
}

static void release(void *result)
{
    result_free(result);
}

Result *result_keep(Result *result)
{
    return temp_own(result, release);
}
