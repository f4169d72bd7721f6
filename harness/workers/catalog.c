#include "harness/workers/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/clock.h"
#include "core/text.h"
#include "harness/workers/device_worker.h"

/* The note lasts until the next is added. */
static CatalogNote *add_note(Catalog *catalog, const Backend *backend, const char *text)
{
    CatalogNote *note = &TEMP_APPEND(catalog->notes, catalog->note_count);
    *note = (CatalogNote){.backend = backend_name(backend), .text = temp_keep(text_clean(text))};
    return note;
}

/* On success the caller owns the worker and its listing. */
static Worker *start_lister(const Catalog *catalog, const Backend *backend, const char *driver,
                            cJSON **listing, Error *error)
{
    DeviceWorkerParams params = {backend, driver, catalog->options};
    Worker *worker = worker_start(device_worker_main, &params, error);
    if (!worker)
        return NULL;

    *listing = worker_receive(worker, clock_now_us() + catalog->timeout_s * US_PER_SECOND, error);
    if (*listing)
        return worker;

    worker_stop(worker);
    return NULL;
}

static CatalogEntry *add_entry(Catalog *catalog, const Backend *backend, const cJSON *device,
                               const char *driver, size_t index)
{
    size_t number = 0;
    for (size_t i = 0; i < catalog->count; i++)
        number += catalog->entries[i].backend == backend;

    CatalogEntry *entry = &TEMP_APPEND(catalog->entries, catalog->count);
    entry->backend = backend;
    entry->driver = temp_copy(driver);
    entry->index = index;
    entry->json = alloc_checked(cJSON_Duplicate(device, true));

    json_set_text(entry->json, "id", temp_format("%s:%zu", backend_name(backend), number));

    /* device_info_to_json() wrote it, so it reads. */
    Error ignored;
    device_record_read(entry->json, &entry->record, &ignored);
    return entry;
}

/* Lists a device that only a process of its own can see, and whose `name` ends in its UUID. The
 * worker is not kept, since a node can have 56 MIG instances. */
static void list_hidden(Catalog *catalog, const Backend *backend, const char *name)
{
    Error error;
    cJSON *listing = NULL;
    worker_stop(start_lister(catalog, backend, name, &listing, &error));

    size_t index = 0;
    const cJSON *device = listing ? json_get(listing, "devices")->child : NULL;
    for (; device && !text_equal(json_text(device, "uuid"), strchr(name, '-') + 1); index++)
        device = device->next;

    if (device) {
        add_entry(catalog, backend, device, name, index)->hidden = true;
    } else {
        const char *why = listing ? "the driver does not show it" : error.message;
        add_note(catalog, backend, temp_format("%s is left out: %s", name, why))->left_out = true;
    }
    cJSON_Delete(listing);
}

static bool list_with(Catalog *catalog, const Backend *backend, const char *driver, Error *error)
{
    cJSON *listing = NULL;
    Worker *worker = start_lister(catalog, backend, driver, &listing, error);
    if (!worker)
        return false;

    size_t index = 0;
    for (const cJSON *at = json_get(listing, "devices")->child; at; at = at->next, index++)
        add_entry(catalog, backend, at, driver, index)->lister = index == 0 ? worker : NULL;
    if (index == 0)
        worker_stop(worker);

    for (const cJSON *at = json_get(listing, "notes")->child; at; at = at->next)
        add_note(catalog, backend, temp_join(driver, ": ", at->valuestring));

    for (const cJSON *at = json_get(listing, "hidden")->child; at; at = at->next)
        list_hidden(catalog, backend, at->valuestring);
    if (json_text(listing, "left_out"))
        add_note(catalog, backend, json_text(listing, "left_out"))->left_out = true;

    cJSON_Delete(listing);
    return true;
}

static void list_backend(Catalog *catalog, const Backend *backend)
{
    Error error;
    backend_configure(backend);
    if (list_with(catalog, backend, NULL, &error))
        return;

    TextList drivers = backend_drivers(backend);
    if (drivers.count > 1)
        add_note(catalog, backend,
                 "the drivers could not be listed together, so each was listed alone");
    else
        add_note(catalog, backend,
                 temp_format("%s: %s", drivers.count ? drivers.texts[0] : "listing failed",
                             error.message));

    for (size_t i = 0; drivers.count > 1 && i < drivers.count; i++) {
        if (!list_with(catalog, backend, drivers.texts[i], &error))
            add_note(catalog, backend, temp_format("%s: %s", drivers.texts[i], error.message));
    }
}

/* Lets the results of a card tell why they come from only one of its backends. */
static void record_unusable_twins(const Catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        const DeviceRecord *device = &catalog->entries[i].record;
        const CatalogEntry *twin = catalog_usable_twin(catalog, &catalog->entries[i]);
        if (!twin || twin->backend == catalog->entries[i].backend)
            continue;

        cJSON *reasons = json_get(twin->json, "unusable_through");
        if (!reasons)
            reasons = json_set(twin->json, "unusable_through", cJSON_CreateObject());
        json_set_text(reasons, device->backend, device->unusable);
    }
}

Catalog *catalog_list(const CatalogParams *params)
{
    Catalog *catalog = alloc_array(1, sizeof *catalog);
    catalog->options = params->options;
    catalog->timeout_s = params->timeout_s;

    for (const Backend *const *backend = BACKENDS; *backend; backend++) {
        bool wanted = params->selector_count == 0;
        for (size_t i = 0; i < params->selector_count; i++)
            wanted = wanted || selector_may_match(params->selectors[i], *backend);
        if (wanted)
            list_backend(catalog, *backend);
    }
    record_unusable_twins(catalog);
    return catalog;
}

void catalog_free(Catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        worker_stop(catalog->entries[i].lister);
        cJSON_Delete(catalog->entries[i].json);
    }
    free(catalog);
}

Worker *catalog_worker(Catalog *catalog, CatalogEntry *entry, Error *error)
{
    CatalogEntry *first = entry->hidden ? entry : entry - entry->index;
    Worker *worker = first->lister;
    first->lister = NULL;
    if (worker)
        return worker;

    cJSON *listing = NULL;
    worker = start_lister(catalog, entry->backend, entry->driver, &listing, error);
    if (!worker)
        return NULL;

    /* If a card dropped out since the first listing, another now has its index. */
    const cJSON *device = cJSON_GetArrayItem(json_get(listing, "devices"), (int)entry->index);
    bool same = text_equal(json_text(device, "name"), entry->record.name) &&
                text_equal(json_text(device, "uuid"), entry->record.uuid) &&
                text_equal(json_text(device, "pci"), entry->record.pci);
    cJSON_Delete(listing);
    if (same)
        return worker;

    worker_stop(worker);
    error_set(error, "the driver no longer lists the device");
    return NULL;
}
