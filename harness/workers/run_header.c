#include "harness/workers/run_header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/anonymize.h"
#include "core/files.h"
#include "core/result_order.h"
#include "core/temp.h"
#include "core/text.h"

/* The variables that change results. One that ends in `_` is a prefix. None holds a path. */
static const char *const RECORDED_VARIABLES[] = {
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUDA_DEVICE_MAX_CONNECTIONS",
    "CUDA_LAUNCH_BLOCKING",
    "CUDA_MODULE_LOADING",
    "CUDA_FORCE_PTX_JIT",
    "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
    "GPU_DEVICE_ORDINAL",
    "GPU_MAX_HW_QUEUES",
    "HSA_CU_MASK",
    "ROC_GLOBAL_CU_MASK",
    "ROCR_VISIBLE_DEVICES",
    "ZE_AFFINITY_MASK",
    "RUSTICL_ENABLE",
    "LP_CL",
    "LP_NUM_THREADS",
    "POCL_AFFINITY",
    "POCL_CPU_",
    "POCL_DEVICES",
    "POCL_MAX_",
    "POCL_PTHREAD_",
    "POCL_WORK_GROUP_",
};

RunHeader run_header_new(const char *const *arguments)
{
    RunHeader header = {.started = time(NULL), .arguments = arguments};

    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0)
        bits = (uint64_t)getpid();
    snprintf(header.id, sizeof header.id, "%016" PRIx64, bits);
    return header;
}

static bool is_recorded(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(RECORDED_VARIABLES); i++) {
        const char *known = RECORDED_VARIABLES[i];
        size_t length = strlen(known);
        if (strncmp(name, known, length) == 0 && (known[length - 1] == '_' || !name[length]))
            return true;
    }
    return false;
}

static cJSON *environment_to_json(void)
{
    cJSON *json = cJSON_CreateObject();
    for (char **entry = environ; *entry; entry++) {
        char *value = temp_own(text_clean(*entry), free);
        const char *name = strsep(&value, "=");
        if (value && is_recorded(name))
            json_set_text(json, name, value);
    }
    return json;
}

static cJSON *host_to_json(const RunHeader *header)
{
    struct utsname system = {0};
    uname(&system);
    const char *os = temp_format("%s %s %s", system.sysname, system.release, system.machine);

    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&header->started));

    cJSON *json = cJSON_CreateObject();
    const char *host = header->anonymous ? "" : system.nodename;
    json_set_text(json, "label", header->label ? header->label : host);
    json_set_text(json, "os", os);
    json_set_text(json, "started", started);
    json_set(json, "environment", environment_to_json());
    return json;
}

static cJSON *argument_to_json(const RunHeader *header, const char *argument)
{
    /* A relative path looks like any other word, so it is found by where it stands. */
    const char *path = NULL;
    for (size_t i = 0; header->anonymous && i < COUNT_OF(header->paths); i++) {
        if (header->paths[i] && strchr(header->paths[i], '\0') == strchr(argument, '\0'))
            path = header->paths[i];
    }
    if (!path)
        return json_new_text(argument);

    return json_new_text(temp_format("%.*s" HIDDEN, (int)(path - argument), argument));
}

static void anonymize_header(cJSON *document)
{
    cJSON *device = json_get(document, "device");
    json_set_text(device, "uuid", NULL);
    json_set_text(device, "pci", NULL);
    if (json_get(device, "mig"))
        json_set_text(json_get(device, "mig"), "card_uuid", NULL);

    json_anonymize(device);
    json_anonymize(json_get(document, "tool"));
    json_anonymize(json_get(json_get(document, "host"), "environment"));
}

Result *run_header_result(const RunHeader *header, const DeviceRecord *device)
{
    cJSON *document = cJSON_CreateObject();
    json_set_text(document, "format", RESULT_FORMAT);
    json_set_number(document, "format_version", RESULT_FORMAT_VERSION);

    cJSON *tool = json_set(document, "tool", cJSON_CreateObject());
    json_set_text(tool, "version", WGPROBE_VERSION);
    cJSON *arguments = json_set(tool, "arguments", cJSON_CreateArray());
    for (const char *const *argument = header->arguments; *argument; argument++)
        cJSON_AddItemToArray(arguments, argument_to_json(header, *argument));

    json_set_text(document, "run_id", header->id);
    json_set(document, "host", host_to_json(header));
    json_set(document, "device", cJSON_Duplicate(device->json, true));
    json_set(document, "probes", cJSON_CreateObject());
    if (header->anonymous)
        anonymize_header(document);

    Error ignored;
    return alloc_checked(result_from_json(document, NULL, &ignored));
}

char *run_header_path(const RunHeader *header, const Result *result, const char *folder)
{
    const size_t part_limit = 32;

    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime(&header->started));
    const char *label =
        temp_keep(text_slug(*result->label ? result->label : "anonymous", part_limit));
    const char *name = temp_keep(text_slug(result->device.name, part_limit));
    const char *id = temp_keep(text_slug(result->device.id, part_limit));
    if (result->device.part_units)
        id = temp_format("%s-%" PRIu64 "-units", id, result->device.part_units);

    const char *file = temp_format("%s_%s_%s_%s_%.8s.json", label, name, id, stamp, header->id);
    return text_copy(path_join(folder, file));
}

bool run_header_save(const RunHeader *header, Result *result, const char *path, Error *error)
{
    if (header->anonymous)
        json_anonymize(json_get(result->document, "probes"));
    result_order_store(result);
    return result_save(result, path, error);
}
