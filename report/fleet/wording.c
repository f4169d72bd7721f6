#include "report/fleet/wording.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/text.h"
#include "report/compare/wording.h"

const char *result_host(const Result *result)
{
    return *result->label ? result->label : result->path;
}

char *result_card_name(const Result *result)
{
    return text_format("%s, %s", result_host(result), device_place(&result->device));
}

static char *backend_text(const DeviceRecord *device)
{
    return device->part_units > 0
               ? text_format("%s on %" PRIu64 " units", device->backend, device->part_units)
               : text_copy(device->backend);
}

char *group_name(const Group *group)
{
    const DeviceRecord *device = &group->members[0]->result->device;
    char *backend = backend_text(device);
    char *name = text_format("%s (%s)", device->name, backend);
    free(backend);
    return name;
}

char *group_title(const Group *group)
{
    char *title = group_name(group);
    text_append(&title, ": %zu card%s", group->member_count, plural(group->member_count));
    return title;
}

char *departure_text(const Member *member, const Departure *departure)
{
    static const char *const LEADS[] = {
        [CONCERN_NOTE] = "note: ", [CONCERN_NOT_JUDGED] = "not judged: ", [CONCERN_ALARM] = ""};

    char *backend = backend_text(&member_identity(member)->device);
    char *text = text_format("%s%s %s: %s", LEADS[departure->concern], backend, departure->subject,
                             departure->text);
    free(backend);
    return text;
}

Sentences group_shifts(const Group *group)
{
    Sentences shifts = {0};
    for (size_t p = 0; p < group->probe_count; p++) {
        const UsualProbe *probe = &group->probes[p];
        for (size_t f = 0; f < probe->finding_count; f++) {
            const UsualFinding *usual = &probe->findings[f];
            if (usual->shift.judgement.concern != CONCERN_ALARM)
                continue;

            char *text = group_name(group);
            char *change = judgement_text(usual->shift.judgement);
            text_append(&text, " %s.%s: %s since the baseline, as the median of %zu cards.",
                        probe->probe->name, usual->finding.name, change, usual->shift.pairs);
            APPEND(shifts.texts, shifts.count) = text;
            free(change);
        }
    }
    return shifts;
}

void sentences_free(Sentences *sentences)
{
    for (size_t i = 0; i < sentences->count; i++)
        free(sentences->texts[i]);
    free(sentences->texts);
    *sentences = (Sentences){0};
}
