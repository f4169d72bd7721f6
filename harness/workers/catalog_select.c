#include "harness/workers/catalog.h"

#include <string.h>

#include "core/text.h"

/* The backend that "cuda" or "cuda:1" names, or NULL. */
static const Backend *named_backend(const char *selector)
{
    size_t length = strcspn(selector, ":");
    for (const Backend *const *backend = BACKENDS; *backend; backend++) {
        const char *name = backend_name(*backend);
        if (strlen(name) == length && strncasecmp(selector, name, length) == 0)
            return *backend;
    }
    return NULL;
}

bool selector_may_match(const char *selector, const Backend *backend)
{
    return !named_backend(selector) || named_backend(selector) == backend;
}

static bool matches(const char *selector, const CatalogEntry *entry)
{
    const DeviceRecord *record = &entry->record;

    /* Before names: NVIDIA's OpenCL platform is called "NVIDIA CUDA". */
    if (named_backend(selector))
        return strcasecmp(selector, strchr(selector, ':') ? record->id : record->backend) == 0;

    /* PoCL spells its name out. */
    bool pocl = strcasecmp(selector, "pocl") == 0 &&
                text_equal(record->platform, "Portable Computing Language");
    return pocl || strcasecmp(selector, "all") == 0 ||
           (*selector &&
            (strcasestr(record->name, selector) || strcasestr(record->platform, selector)));
}

static bool explain_none(const Catalog *catalog, Error *error)
{
    for (size_t i = 0; i < catalog->count; i++)
        error_set(error, "%s%s %s (%s)", error->message, i ? "," : "; choose from",
                  catalog->entries[i].record.id, catalog->entries[i].record.name);

    for (size_t i = 0; catalog->count == 0 && i < catalog->note_count; i++)
        error_set(error, "%s; %s: %s", error->message, catalog->notes[i].backend,
                  catalog->notes[i].text);
    return error_set(error, "%s; see `wgprobe list`", error->message);
}

const CatalogEntry *catalog_usable_twin(const Catalog *catalog, const CatalogEntry *entry)
{
    for (size_t i = 0; entry->record.unusable && i < catalog->count; i++) {
        const DeviceRecord *other = &catalog->entries[i].record;
        if (!other->unusable && device_record_same_card(other, &entry->record))
            return &catalog->entries[i];
    }
    return NULL;
}

bool catalog_select(Catalog *catalog, const char *const *selectors, size_t selector_count,
                    Selection *selection, Error *error)
{
    for (size_t s = 0; s < selector_count; s++) {
        bool found = false;
        for (size_t i = 0; i < catalog->count; i++)
            found = found || matches(selectors[s], &catalog->entries[i]);

        if (!found) {
            error_set(error, "no device matches '%.100s'", selectors[s]);
            return explain_none(catalog, error);
        }
    }
    if (catalog->count == 0) {
        error_set(error, "there is no device to run on");
        return explain_none(catalog, error);
    }

    bool any_gpu = false;
    for (size_t i = 0; i < catalog->count; i++)
        any_gpu = any_gpu || device_is_gpu(&catalog->entries[i].record);

    *selection = (Selection){0};
    for (size_t i = 0; i < catalog->count; i++) {
        CatalogEntry *entry = &catalog->entries[i];
        bool chosen = selector_count == 0 && device_is_gpu(&entry->record) == any_gpu &&
                      (catalog->options->units || !catalog_usable_twin(catalog, entry));
        for (size_t s = 0; s < selector_count; s++)
            chosen = chosen || matches(selectors[s], entry);
        if (chosen)
            TEMP_APPEND(selection->entries, selection->count) = entry;
    }
    return true;
}
