#include "report/compare/identity.h"

#include <string.h>

#include "core/text.h"

/* Intel's and Mesa's drivers make a UUID from the model and the PCI address, and Arm's from the
 * model alone, as must that of any chip with no serial number. It then turns up on every host. */
bool uuid_is_unique(const DeviceRecord *device)
{
    const char *platform = device->platform ? device->platform : "";
    return device->pci && !text_equal(device->type, "cpu") && !strstr(platform, "Intel") &&
           !strstr(platform, "ARM") && !text_equal(platform, "rusticl");
}

static bool share_unique_uuid(const DeviceRecord *a, const DeviceRecord *b)
{
    return a->uuid && text_equal(a->uuid, b->uuid) && (uuid_is_unique(a) || uuid_is_unique(b));
}

const char *result_host_key(const Result *result)
{
    return *result->label ? result->label : *result->run_id ? result->run_id : result->path;
}

bool results_share_host(const Result *a, const Result *b)
{
    if (share_unique_uuid(&a->device, &b->device) && text_equal(a->device.pci, b->device.pci))
        return true;
    if (*a->label || *b->label)
        return text_equal(a->label, b->label);
    return a->document == b->document || (*a->run_id && text_equal(a->run_id, b->run_id));
}

bool results_clash_at_address(const Result *a, const Result *b)
{
    const DeviceRecord *first = &a->device;
    const DeviceRecord *second = &b->device;
    return first->pci && text_equal(first->pci, second->pci) && first->uuid && second->uuid &&
           !text_equal(first->uuid, second->uuid) && !text_equal(a->run_id, b->run_id) &&
           !first->is_mig_instance && !second->is_mig_instance &&
           devices_share_platform(first, second);
}

bool results_share_backend(const Result *a, const Result *b)
{
    return a->device.part_units == b->device.part_units &&
           devices_share_platform(&a->device, &b->device);
}

bool results_share_card(const Result *a, const Result *b)
{
    const DeviceRecord *first = &a->device;
    const DeviceRecord *second = &b->device;
    if (share_unique_uuid(first, second))
        return true;
    if (!results_share_host(a, b))
        return false;

    if ((first->uuid && second->uuid) || (first->pci && second->pci))
        return device_record_same_card(first, second);
    return devices_share_platform(first, second) ? text_equal(first->id, second->id)
                                                 : text_equal(first->name, second->name);
}
