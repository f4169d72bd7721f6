#include "harness/workers/set_worker.h"

#include "backends/device_set.h"
#include "core/text.h"

typedef struct {
    DeviceList *lists; /* one for each member; empty if an earlier member has the same backend */
    DeviceList parts;
    const DeviceInfo **infos;
    size_t count;
    cJSON *names;
} Members;

static const DeviceInfo *find_device(const SetWorkerParams *params, size_t member, Members *found,
                                     Error *error)
{
    Selection members = params->members;
    const CatalogEntry *entry = members.entries[member];
    size_t first = 0;
    while (members.entries[first]->backend != entry->backend)
        first++;

    if (first == member && entry->driver)
        backend_isolate(entry->backend, entry->driver);
    if (first == member) {
        found->lists[first] = backend_list(entry->backend);
        device_list_restrict(&found->lists[first], params->options->units);
    }

    /* If a card dropped out since the first listing, another now has its index. */
    const DeviceList *list = &found->lists[first];
    const DeviceInfo *info = entry->index < list->count ? &list->devices[entry->index] : NULL;
    if (info && text_equal(info->name, entry->record.name) &&
        text_equal(info->uuid, entry->record.uuid) && text_equal(info->pci, entry->record.pci))
        return info;

    error_set(error, "the driver no longer lists %s", entry->record.id);
    return NULL;
}

static void add_member(Members *found, const DeviceInfo *info, const char *id)
{
    TEMP_APPEND(found->infos, found->count) = info;

    cJSON *json = json_append_object(found->names);
    json_set_text(json, "id", id);
    json_set_text(json, "name", info->name);
    json_set_number(json, "reported_units", (double)info->limits.compute_units);
}

static bool find_members(const SetWorkerParams *params, Members *found, Error *error)
{
    const ProbeOptions *options = params->options;
    for (size_t i = 0; i < params->members.count; i++) {
        const char *id = params->members.entries[i]->record.id;
        const DeviceInfo *info = find_device(params, i, found, error);
        if (!info)
            return false;

        if (!options->sub_devices)
            add_member(found, info, id);
        else if (!device_partition(info, options->sub_devices, options->sub_device_units,
                                   &found->parts, error))
            return false;

        for (size_t part = 0; part < found->parts.count; part++)
            add_member(found, &found->parts.devices[part], temp_format("%s/%zu", id, part));
    }
    return true;
}

void set_worker_main(Channel *channel, const void *context)
{
    const SetWorkerParams *params = context;
    const Probe *probe = params->probe;
    ProbeResult *result = probe_result_of(probe);
    Members found = {
        .lists = temp_array(params->members.count, sizeof(DeviceList)),
        .names = json_set(result->parameters, "members", cJSON_CreateArray()),
    };

    Error error;
    if (find_members(params, &found, &error) &&
        probe->measure_set(&(DeviceSet){found.infos, found.count, params->options}, result, &error))
        probe->analyse(result);
    else
        probe_result_fail(result, &error);

    channel_send(channel, probe_result_to_json(result));
    probe_result_free(result);
}
