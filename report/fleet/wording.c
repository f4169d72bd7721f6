#include "report/fleet/wording.h"

#include <inttypes.h>

const char *result_host(const Result *result)
{
    return *result->label ? result->label : result->path;
}

const char *result_card_name(const Result *result)
{
    return temp_format("%s, %s", result_host(result), device_place(&result->device));
}

static const char *backend_text(const DeviceRecord *device)
{
    return device->part_units > 0
               ? temp_format("%s on %" PRIu64 " units", device->backend, device->part_units)
               : device->backend;
}

const char *group_name(const Group *group)
{
    const DeviceRecord *device = &group->members[0]->result->device;
    return temp_format("%s (%s)", device->name, backend_text(device));
}

const char *group_title(const Group *group)
{
    return temp_format("%s: %zu card%s", group_name(group), group->member_count,
                       plural(group->member_count));
}

const char *departure_text(const Departure *departure)
{
    static const char *const LEADS[] = {
        [CONCERN_NOTE] = "note: ", [CONCERN_NOT_JUDGED] = "not judged: ", [CONCERN_ALARM] = ""};

    return temp_format("%s%s %s: %s", LEADS[departure->concern], backend_text(departure->device),
                       departure->subject, departure->text);
}

const char *usual_name(const UsualFinding *usual)
{
    return temp_join(usual->probe->name, ".", usual->finding.name);
}
