#include "report/fleet/roster.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/text.h"

/* Copies what judging needs, since pieces kept of the whole would scatter over the heap and slow
 * the parsing of every later file. */
static Result *keep_findings(Result *whole, ProbeList known)
{
    cJSON_DeleteItemFromObjectCaseSensitive(whole->document, "order");
    cJSON *probes = json_set(whole->document, "probes", cJSON_CreateObject());
    for (size_t p = 0; p < whole->probe_count; p++) {
        ProbeResult bare = *whole->probes[p];
        bare.series_count = 0;
        bare.model = NULL;
        json_set(probes, bare.name, probe_result_to_json(&bare));
    }

    Error ignored;
    Result *kept =
        alloc_checked(result_from_json(cJSON_Duplicate(whole->document, true), known, &ignored));
    json_set(kept->document, "probes", cJSON_CreateObject());
    kept->path = text_copy(whole->path);
    return kept;
}

Roster roster_load(const PathList *paths, ProbeList known)
{
    /* Each file leaves a great many small blocks. Merged as they are freed, they give the next
     * file's values neighbouring addresses, which are faster to walk. */
    mallopt(M_MXFAST, 0);

    Roster roster = {0};
    for (size_t i = 0; i < paths->count; i++) {
        Error error;
        Result *whole = result_load(paths->paths[i], known, &error);
        if (whole)
            APPEND(roster.results, roster.count) = keep_findings(whole, known);
        else
            APPEND(roster.unreadable, roster.unreadable_count) = text_clean(error.message);
        result_free(whole);
    }
    return roster;
}

void roster_free(Roster *roster)
{
    for (size_t i = 0; i < roster->count; i++)
        result_free(roster->results[i]);
    for (size_t i = 0; i < roster->unreadable_count; i++)
        free(roster->unreadable[i]);
    free(roster->results);
    free(roster->unreadable);
    *roster = (Roster){0};
}

double result_time(const Result *result)
{
    struct tm time = {0};
    const char *rest = strptime(result->started, "%Y-%m-%d", &time);
    rest = rest ? strptime(rest + strspn(rest, "Tt "), "%H:%M:%S", &time) : NULL;
    if (!rest)
        return 0;

    struct tm zone = {0};
    strptime(rest + strspn(rest, ".0123456789"), "%z", &zone);
    return (double)(timegm(&time) - zone.tm_gmtoff);
}

bool results_share_route(const Result *a, const Result *b)
{
    return text_equal(a->device.backend, b->device.backend) &&
           text_equal(a->device.platform, b->device.platform);
}

/* An anonymous result has no label, and shares its host only with the rest of its run. */
static bool share_host(const Result *a, const Result *b)
{
    if (*a->label || *b->label)
        return text_equal(a->label, b->label);
    return a == b || (*a->run_id && text_equal(a->run_id, b->run_id));
}

/* Intel's and Mesa's drivers make a UUID from the model and the PCI address, and a CPU has no
 * serial number to make one from: the same UUID then turns up on every host. */
static bool uuid_is_local(const DeviceRecord *device)
{
    const char *platform = device->platform ? device->platform : "";
    return text_equal(device->type, "cpu") || strstr(platform, "Intel") ||
           text_equal(platform, "rusticl");
}

bool results_share_card(const Result *a, const Result *b)
{
    const DeviceRecord *first = &a->device;
    const DeviceRecord *second = &b->device;
    if (first->uuid && second->uuid)
        return device_record_same_card(first, second) &&
               (!uuid_is_local(first) || share_host(a, b));

    if (!share_host(a, b))
        return false;
    if (first->pci && second->pci)
        return device_record_same_card(first, second);
    return results_share_route(a, b) ? text_equal(first->id, second->id)
                                     : text_equal(first->name, second->name);
}
