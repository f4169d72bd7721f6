#include "core/device_record.h"

#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"

static const char *text_or_empty(const cJSON *json, const char *key)
{
    const char *text = json_text(json, key);
    return text ? text : "";
}

static bool read_part(const cJSON *part, DeviceRecord *record, Error *error)
{
    double units = json_number(part, "units");
    double whole_units = json_number(part, "of_units");
    if (!(units >= 1 && units <= whole_units && whole_units <= UINT32_MAX))
        return error_set(error, "\"part\" needs \"units\", from 1 up to its \"of_units\"");

    record->part_units = (uint64_t)units;
    record->whole_units = (uint64_t)whole_units;
    return true;
}

bool device_record_read(const cJSON *json, DeviceRecord *record, Error *error)
{
    static const char *const optional[] = {"id", "type", "driver", "platform", "uuid", "pci"};

    if (!json_expect(json, "backend", cJSON_String, error) ||
        !json_expect(json, "name", cJSON_String, error) ||
        !json_expect(json, "reported", cJSON_Object | cJSON_NULL, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(optional); i++) {
        if (!json_expect(json, optional[i], cJSON_String | cJSON_NULL, error))
            return false;
    }

    *record = (DeviceRecord){
        .json = json,
        .backend = json_text(json, "backend"),
        .name = json_text(json, "name"),
        .id = text_or_empty(json, "id"),
        .type = text_or_empty(json, "type"),
        .driver = text_or_empty(json, "driver"),
        .platform = json_text(json, "platform"),
        .uuid = json_text(json, "uuid"),
        .pci = json_text(json, "pci"),
        .unusable = json_text(json, "unusable"),
        .is_mig_instance = cJSON_IsObject(json_get(json, "mig")),
        .mig_card_uuid = json_text(json_get(json, "mig"), "card_uuid"),
        .under_mps = cJSON_IsTrue(json_get(json, "mps")),
        .reported = json_get(json, "reported"),
    };
    const cJSON *part = json_get(json, "part");
    return !part || cJSON_IsNull(part) || read_part(part, record, error);
}

bool device_record_same_card(const DeviceRecord *a, const DeviceRecord *b)
{
    bool same_address = a->pci && text_equal(a->pci, b->pci);
    if (!a->uuid || !b->uuid)
        return same_address;

    /* Two drivers may give one card two UUIDs. One driver gives a card's partitions one address. */
    if (!text_equal(a->platform, b->platform))
        return same_address || text_equal(a->uuid, b->uuid);

    /* A UUID that is made from the model is the same at every address. */
    return text_equal(a->uuid, b->uuid) && (same_address || !a->pci || !b->pci);
}

const char *device_place(const DeviceRecord *device)
{
    return device->uuid ? device->uuid : device->pci ? device->pci : device->id;
}

const char *device_architecture(const DeviceRecord *device)
{
    double architecture = json_number(device->reported, "cuda_architecture");
    return architecture > 0 ? temp_format("sm_%.4g", architecture) : NULL;
}

bool devices_share_platform(const DeviceRecord *a, const DeviceRecord *b)
{
    return text_equal(a->backend, b->backend) && text_equal(a->platform, b->platform);
}

bool device_is_gpu(const DeviceRecord *device)
{
    return text_equal(device->type, "gpu");
}
