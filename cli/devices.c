#include "cli/devices.h"

#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "core/text.h"

static const double TIMEOUT_S = 120;
static const double THOROUGH_TIMEOUT_S = 600;

bool devices_timeout(const Arguments *arguments, double otherwise_s, double *timeout_s,
                     Error *error)
{
    const double shortest_s = 0.001;
    const double longest_s = 86400;

    *timeout_s = otherwise_s;
    return option_number(arguments, "timeout", shortest_s, longest_s, timeout_s, error);
}

static bool list_by(Words selectors, const Arguments *arguments, const ProbeOptions *options,
                    Devices *devices, Error *error)
{
    *devices = (Devices){0};
    double usual_s = options->effort == EFFORT_THOROUGH ? THOROUGH_TIMEOUT_S : TIMEOUT_S;
    if (!devices_timeout(arguments, usual_s, &devices->timeout_s, error))
        return false;

    devices->catalog = catalog_list(&(CatalogParams){
        .options = options,
        .timeout_s = fmin(devices->timeout_s, LISTING_TIMEOUT_S),
        .selectors = selectors.words,
        .selector_count = selectors.count,
    });
    return true;
}

static bool select_by(Words selectors, const Arguments *arguments, const ProbeOptions *options,
                      Devices *devices, Error *error)
{
    return list_by(selectors, arguments, options, devices, error) &&
           catalog_select(devices->catalog, selectors.words, selectors.count, &devices->selection,
                          error);
}

bool devices_list(const Arguments *arguments, const ProbeOptions *options, const char *backend,
                  Devices *devices, Error *error)
{
    return list_by((Words){&backend, 1}, arguments, options, devices, error);
}

static void tell_left_out(const Catalog *catalog, bool by_default)
{
    for (size_t i = 0; i < catalog->note_count; i++) {
        if (catalog->notes[i].left_out)
            tell("%s: %s", catalog->notes[i].backend, catalog->notes[i].text);
    }

    for (size_t i = 0; by_default && i < catalog->count; i++) {
        const DeviceRecord *device = &catalog->entries[i].record;
        const CatalogEntry *twin = catalog_usable_twin(catalog, &catalog->entries[i]);
        if (twin && device_is_gpu(device))
            tell("%s is probed only as %s: %s", device->id, twin->record.id, device->unusable);
    }
}

bool devices_select(const Arguments *arguments, const ProbeOptions *options, Devices *devices,
                    Error *error)
{
    Words selectors = option_values(arguments, "device");
    if (!select_by(selectors, arguments, options, devices, error))
        return false;

    tell_left_out(devices->catalog, selectors.count == 0 && !options->units);
    return true;
}

/* Keeps the devices that rank highest: those of the backend, if one is given; then the usable ones;
 * then, if wanted, the GPUs. */
static void keep_best(Selection *selection, const char *backend, bool wants_gpu)
{
    int best = 0;
    size_t kept = 0;
    for (size_t i = 0; i < selection->count; i++) {
        const DeviceRecord *device = &selection->entries[i]->record;
        int rank = 4 * text_equal(device->backend, backend) + 2 * !device->unusable +
                   (wants_gpu && device_is_gpu(device));
        if (rank > best) {
            best = rank;
            kept = 0;
        }
        if (rank == best)
            selection->entries[kept++] = selection->entries[i];
    }
    selection->count = kept;
}

bool devices_select_one(const Arguments *arguments, const ProbeOptions *options,
                        const char *backend, Devices *devices, Error *error)
{
    Words named = option_values(arguments, "device");
    Words selectors = named.count || !backend ? named : (Words){&backend, 1};
    if (!select_by(selectors, arguments, options, devices, error))
        return false;

    keep_best(&devices->selection, backend, named.count == 0);
    CatalogEntry *const *entries = devices->selection.entries;
    if (backend && !text_equal(entries[0]->record.backend, backend))
        return error_set(error, "--device names %s, but this kind of source needs the %s backend",
                         entries[0]->record.id, backend);
    if (devices->selection.count > 1 && named.count > 0)
        return error_set(error, "--device matches %zu devices; name one, such as %s or %s",
                         devices->selection.count, entries[0]->record.id, entries[1]->record.id);
    if (devices->selection.count > 1)
        tell("using %s (%s); choose another with --device", entries[0]->record.id,
             entries[0]->record.name);

    devices->selection.count = 1;
    return true;
}

void devices_free(Devices *devices)
{
    if (devices->catalog)
        catalog_free(devices->catalog);
}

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
