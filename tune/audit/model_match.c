#include "tune/audit/model_match.h"

#include <inttypes.h>
#include <string.h>

#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"

static Vendor vendor_of(const DeviceRecord *device)
{
    const char *platform = device->platform ? device->platform : "";
    if (text_equal(device->backend, "cuda") || strstr(platform, "NVIDIA") ||
        strstr(device->name, "NVIDIA"))
        return VENDOR_NVIDIA;
    if (strstr(platform, "AMD") || strstr(device->name, "AMD") || strstr(device->name, "gfx"))
        return VENDOR_AMD;
    return VENDOR_UNKNOWN;
}

/* Later drivers put the vendor before the same model's name. */
static const char *without_vendor(const char *name)
{
    return strncmp(name, "NVIDIA ", strlen("NVIDIA ")) == 0 ? name + strlen("NVIDIA ") : name;
}

static bool units_differ(const TracedModel *model, const DeviceRecord *device)
{
    uint64_t units = device->part_units
                         ? device->part_units
                         : whole_or_zero(json_number(device->reported, "compute_units"));

    /* Some of AMD's drivers count pairs of units. */
    bool in_pairs = model->vendor == VENDOR_AMD && !device->part_units &&
                    (model->units == 2 * units || 2 * model->units == units);
    return model->units && units && model->units != units && !in_pairs;
}

/* AMD's OpenCL names a device by its architecture, as in "gfx90a:xnack-", and HIP by its product,
 * or just "AMD Radeon Graphics". */
static Match match_amd(const TracedModel *model, const DeviceRecord *device)
{
    const char *own = strstr(device->name, "gfx");
    if (!own || !model->architecture)
        return MATCH_UNCONFIRMED;

    size_t length = strcspn(own, ":,) ");
    bool same = length == strcspn(model->architecture, ":") &&
                strncmp(own, model->architecture, length) == 0;
    return same ? MATCH_YES : MATCH_NO;
}

static Match match_one(const TracedModel *model, const DeviceRecord *device)
{
    if (units_differ(model, device) || (device->part_units && !model->units))
        return MATCH_NO;
    if (model->name && strcasecmp(without_vendor(model->name), without_vendor(device->name)) == 0)
        return MATCH_YES;
    if (!device_is_gpu(device) || (model->vendor && model->vendor != vendor_of(device)))
        return MATCH_NO;
    if (model->vendor == VENDOR_AMD)
        return match_amd(model, device);
    return model->name ? MATCH_NO : MATCH_UNCONFIRMED;
}

Match model_match(const LaunchList *list, const DeviceRecord *device, const TracedModel **traced)
{
    Match worst = MATCH_YES;
    *traced = NULL;
    for (size_t i = 0; i < list->device_count; i++) {
        const TracedModel *model = &list->devices[i].model;
        Match match = match_one(model, device);
        if (list->devices[i].ran_kernels && (!*traced || match < worst)) {
            worst = match;
            *traced = model;
        }
    }
    return worst;
}

const char *model_text(const TracedModel *model)
{
    static const char *const VENDORS[] = {"a GPU", "an NVIDIA GPU", "an AMD GPU"};

    char *text = text_clean(model->name ? model->name : VENDORS[model->vendor]);
    if (model->architecture)
        text_append(&text, " (%s)", temp_keep(text_clean(model->architecture)));
    if (model->units)
        text_append(&text, " with %" PRIu64 " %s", model->units,
                    model->vendor == VENDOR_NVIDIA ? "SMs" : "compute units");
    return temp_keep(text);
}
