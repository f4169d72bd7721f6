#include "backends/backend_ops.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/mig.h"
#include "core/text.h"

static char *adopt_text(char *raw, const char *if_empty)
{
    char *clean = text_trim(text_clean(raw ? raw : ""));
    free(raw);
    if (!*clean)
        text_append(&clean, "%s", if_empty);
    return temp_own(clean, free);
}

void device_list_add(DeviceList *list, DeviceInfo info)
{
    info.index = list->count;
    info.name = adopt_text(info.name, "(unnamed device)");
    info.platform = adopt_text(info.platform, "(unnamed platform)");
    info.driver = adopt_text(info.driver, "(unknown)");
    temp_keep(info.uuid);
    temp_keep(info.pci);
    temp_keep(info.unusable);
    TEMP_APPEND(list->devices, list->count) = info;
}

void device_list_note(DeviceList *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_add(&list->notes, adopt_text(text_vformat(format, arguments), ""));
    va_end(arguments);
}

const char *backend_name(const Backend *backend)
{
    return backend->name;
}

void backend_configure(const Backend *backend)
{
    if (backend->configure)
        backend->configure();
}

TextList backend_drivers(const Backend *backend)
{
    return backend->drivers ? backend->drivers() : (TextList){0};
}

void backend_isolate(const Backend *backend, const char *driver)
{
    if (!mig_isolate(driver) && backend->isolate)
        backend->isolate(driver);
}

DeviceList backend_list(const Backend *backend)
{
    DeviceList list = {0};
    if (backend->built_out)
        device_list_note(&list, "%s", backend->built_out);
    else
        backend->list(&list);

    for (size_t i = 0; i < list.count; i++)
        list.devices[i].backend = backend;
    return list;
}

static bool restrict_units(DeviceInfo *info, uint64_t units, Error *error)
{
    uint64_t whole_units = info->limits.compute_units;
    if (units > whole_units)
        return error_set(error, "it has only %" PRIu64 " compute units", whole_units);
    if (units == whole_units)
        return true;
    if (!info->backend->restrict_units)
        return error_set(error, "its driver cannot run on a part of it");
    if (!info->backend->restrict_units(info, units, error))
        return false;

    info->whole_units = whole_units;
    info->limits.compute_units = units;
    info->features.sub_devices = false;
    return true;
}

void device_list_restrict(DeviceList *list, uint64_t units)
{
    for (size_t i = 0; units && i < list->count; i++) {
        Error error;
        DeviceInfo *info = &list->devices[i];
        if (!info->unusable && !restrict_units(info, units, &error))
            info->unusable = temp_copy(error.message);
    }
}

char *format_uuid(const unsigned char bytes[16])
{
    static const unsigned char zeros[16];
    if (memcmp(bytes, zeros, sizeof zeros) == 0)
        return NULL;

    char *text = NULL;
    for (size_t i = 0; i < sizeof zeros; i++)
        text_append(&text, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    return text;
}

char *format_pci(unsigned domain, unsigned bus, unsigned device, unsigned function)
{
    return text_format("%04x:%02x:%02x.%x", domain, bus, device, function);
}

static void set_limit(cJSON *reported, const char *key, uint64_t limit)
{
    json_set_number(reported, key, limit ? (double)limit : (double)NAN);
}

static cJSON *reported_to_json(const DeviceLimits *limits, const DeviceFeatures *features)
{
    cJSON *json = cJSON_CreateObject();
    set_limit(json, "compute_units", limits->compute_units);
    set_limit(json, "max_group_size", limits->max_group_size);
    set_limit(json, "max_local_size_x", limits->max_local_size[0]);
    set_limit(json, "max_local_size_y", limits->max_local_size[1]);
    set_limit(json, "max_local_size_z", limits->max_local_size[2]);
    set_limit(json, "local_memory_bytes", limits->local_memory_bytes);
    set_limit(json, "global_memory_bytes", limits->global_memory_bytes);
    set_limit(json, "max_buffer_bytes", limits->max_buffer_bytes);
    set_limit(json, "cache_bytes", limits->cache_bytes);
    set_limit(json, "clock_mhz", limits->clock_mhz);
    set_limit(json, "subgroup_size", limits->subgroup_size);
    if (limits->cuda_architecture)
        set_limit(json, "cuda_architecture", limits->cuda_architecture);
    set_limit(json, "max_sub_devices", limits->max_sub_devices);

    cJSON_AddBoolToObject(json, "non_uniform_groups", features->non_uniform_groups);
    cJSON_AddBoolToObject(json, "out_of_order_queue", features->out_of_order_queue);
    cJSON_AddBoolToObject(json, "cooperative_launch", features->cooperative_launch);
    cJSON_AddBoolToObject(json, "clusters", features->clusters);
    cJSON_AddBoolToObject(json, "graphs", features->graphs);
    cJSON_AddBoolToObject(json, "sub_devices", features->sub_devices);
    return json;
}

static cJSON *mig_to_json(const MigInstance *mig)
{
    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "card_uuid", mig->card_uuid);
    json_set_text(json, "card_name", mig->card_name);
    set_limit(json, "card_instances", mig->card_instances);
    return json;
}

cJSON *device_info_to_json(const DeviceInfo *info)
{
    static const char *const TYPE_NAMES[] = {"gpu", "cpu", "other"};

    cJSON *json = cJSON_CreateObject();
    json_set_text(json, "backend", info->backend->name);
    json_set_text(json, "name", info->name);
    json_set_text(json, "type", TYPE_NAMES[info->type]);
    json_set_text(json, "platform", info->platform);
    json_set_text(json, "driver", info->driver);
    json_set_text(json, "uuid", info->uuid);
    json_set_text(json, "pci", info->pci);
    json_set_number(json, "index_in_platform", (double)info->index_in_platform);
    if (info->unusable)
        json_set_text(json, "unusable", info->unusable);
    if (info->whole_units) {
        cJSON *part = json_set(json, "part", cJSON_CreateObject());
        json_set_number(part, "units", (double)info->limits.compute_units);
        json_set_number(part, "of_units", (double)info->whole_units);
    }
    if (info->mig.is_instance)
        json_set(json, "mig", mig_to_json(&info->mig));
    if (info->mps != MPS_UNKNOWN)
        cJSON_AddBoolToObject(json, "mps", info->mps == MPS_ON);
    json_set(json, "reported", reported_to_json(&info->limits, &info->features));
    return json;
}
