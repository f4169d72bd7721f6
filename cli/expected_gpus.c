#include "cli/expected_gpus.h"

#include <inttypes.h>

#include "core/integers.h"
#include "core/text.h"

/* Whether the two are sure to be two cards. Partitions of one have its address but own UUIDs. */
static bool are_distinct(const DeviceRecord *a, const DeviceRecord *b)
{
    if (a->pci && b->pci)
        return !text_equal(a->pci, b->pci);
    if (a->uuid && b->uuid)
        return !text_equal(a->uuid, b->uuid);

    /* A platform that is installed twice lists each of its devices twice. */
    return devices_share_platform(a, b) &&
           json_number(a->json, "index_in_platform") != json_number(b->json, "index_in_platform");
}

/* How many distinct GPUs there are among the entries from `first` on. */
static size_t count_from(Selection selection, size_t first)
{
    const DeviceRecord **cards = NULL;
    size_t count = 0;
    for (size_t i = first; i < selection.count; i++) {
        const DeviceRecord *device = &selection.entries[i]->record;
        bool distinct = device_is_gpu(device);
        for (size_t c = 0; distinct && c < count; c++)
            distinct = are_distinct(cards[c], device);
        if (distinct)
            TEMP_APPEND(cards, count) = device;
    }
    return count;
}

size_t selection_count_gpus(Selection selection)
{
    /* A device with no UUID or address may be any card of another platform. Counting it first would
     * hide those cards, so the count is tried from each entry. */
    size_t most = 0;
    for (size_t first = 0; first < selection.count; first++)
        most = max_u64(most, count_from(selection, first));
    return most;
}

bool selection_has_gpus(Selection selection, uint64_t expected, Error *error)
{
    size_t found = selection_count_gpus(selection);
    return found >= expected ||
           error_set(error, "--expect-gpus %" PRIu64 ": found %zu GPU%s; see `wgprobe list`",
                     expected, found, plural(found));
}
