/* The machine's devices, as the main process knows them: listed by workers, since it loads no
 * driver itself. */
#pragma once

#include "backends/backend.h"
#include "core/device_record.h"
#include "harness/options.h"
#include "harness/workers/worker.h"

typedef struct {
    DeviceRecord record;
    cJSON *json; /* what `record` views */
    const Backend *backend;
    const char *driver; /* what its worker passes to backend_isolate(), or NULL */
    size_t index;       /* in that worker's list */
    bool hidden;        /* a process that sees it sees no other card of its vendor */

    /* The worker that listed the device, if it was kept here. A driver takes tenths of a second to
     * load, so catalog_worker() uses it again. */
    Worker *lister;
} CatalogEntry;

typedef struct {
    const char *backend;
    const char *text;
    bool left_out; /* it names devices that the machine has and the catalog lacks */
} CatalogNote;

typedef struct {
    const ProbeOptions *options;
    double timeout_s;
    CatalogEntry *entries;
    size_t count;
    CatalogNote *notes; /* why a backend or platform offers nothing */
    size_t note_count;
} Catalog;

typedef struct {
    const ProbeOptions *options; /* for the workers; it must outlive the catalog */
    double timeout_s;            /* for each listing */

    /* As `-d` takes them. A backend that none of them can match is not loaded. */
    const char *const *selectors;
    size_t selector_count;
} CatalogParams;

typedef struct {
    CatalogEntry **entries; /* temporary, and in the catalog's order */
    size_t count;
} Selection;

/* Never fails: what went wrong is in the notes. catalog_free() stops the workers that it kept. */
Catalog *catalog_list(const CatalogParams *params);
void catalog_free(Catalog *catalog);

/* Every device that a selector matches; with none, every GPU, or failing that every other device.
 * That default passes over a device with a usable twin, unless parts of cards were asked for. A
 * selector that matches nothing is an error. */
bool catalog_select(Catalog *catalog, const char *const *selectors, size_t selector_count,
                    Selection *selection, Error *error);

/* For an unusable device, the same card through a driver that works; else NULL. */
const CatalogEntry *catalog_usable_twin(const Catalog *catalog, const CatalogEntry *entry);

/* Whether a selector can match a device of this backend. */
bool selector_may_match(const char *selector, const Backend *backend);

/* A worker that has listed the device and waits for device_worker requests. The caller stops it. */
Worker *catalog_worker(Catalog *catalog, CatalogEntry *entry, Error *error);
