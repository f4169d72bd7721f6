#include "harness/workers/device_worker.h"

#include "core/text.h"
#include "harness/timing/probe_run.h"

static cJSON *texts_to_json(TextList list)
{
    cJSON *json = cJSON_CreateArray();
    for (size_t i = 0; i < list.count; i++)
        json_append_text(json, list.texts[i]);
    return json;
}

static cJSON *listing_to_json(const DeviceList *list)
{
    cJSON *json = cJSON_CreateObject();

    cJSON *devices = json_set(json, "devices", cJSON_CreateArray());
    for (size_t i = 0; i < list->count; i++)
        cJSON_AddItemToArray(devices, device_info_to_json(&list->devices[i]));

    json_set(json, "notes", texts_to_json(list->notes));
    json_set(json, "hidden", texts_to_json(list->hidden));
    json_set_text(json, "left_out", list->left_out ? text_trim(temp_copy(list->left_out)) : NULL);
    return json;
}

/* NULL on a failure, which a probe will meet again and report. */
static Lab *open_for(const cJSON *names, const DeviceInfo *info, const ProbeOptions *options)
{
    const Probe **probes = NULL;
    size_t count = 0;
    for (const cJSON *name = names->child; name; name = name->next)
        TEMP_APPEND(probes, count) = probe_find(options->probes, name->valuestring);
    TEMP_APPEND(probes, count) = NULL;

    Error ignored;
    return lab_open_for(info, options, probes, &ignored);
}

/* Opens *lab on first use. */
static cJSON *serve_probe(const Probe *probe, const DeviceInfo *info, const ProbeOptions *options,
                          Lab **lab)
{
    Error error;
    if (!*lab)
        *lab = lab_open(info, options, &error);

    ProbeResult *result = *lab ? probe_run(probe, *lab) : probe_result_of(probe);
    if (!*lab) {
        error_prepend(&error, "preparing the device");
        probe_result_fail(result, &error);
    }

    cJSON *json = probe_result_to_json(result);
    probe_result_free(result);
    return json;
}

void device_worker_main(Channel *channel, const void *context)
{
    const DeviceWorkerParams *params = context;
    if (params->driver)
        backend_isolate(params->backend, params->driver);

    DeviceList list = backend_list(params->backend);
    device_list_restrict(&list, params->options->units);
    channel_send(channel, listing_to_json(&list));

    Lab *lab = NULL;
    for (cJSON *request = channel_receive(channel); request; request = channel_receive(channel)) {
        const DeviceInfo *info = &list.devices[(size_t)json_number(request, "device")];
        const char *probe = json_text(request, "probe");
        const cJSON *coming = json_get(request, "prepare_for");

        if (probe) {
            channel_send(channel, serve_probe(probe_find(params->options->probes, probe), info,
                                              params->options, &lab));
        } else if (coming) {
            lab = open_for(coming, info, params->options);
            channel_send(channel, cJSON_CreateBool(lab != NULL));
        } else {
            params->options->serve(channel, info, params->options, request);
        }
        cJSON_Delete(request);
    }

    lab_close(lab);
}
