#include <math.h>

#include "cli/devices.h"
#include "core/alloc.h"
#include "core/temp.h"
#include "core/text.h"
#include "report/page.h"

enum {
    INDENT = 12
};

static const struct {
    const char *key;
    double divisor;
    const char *words;
} LIMITS[] = {
    {"compute_units", 1, "compute units"},
    {"max_group_size", 1, "items per group"},
    {"subgroup_size", 1, "per subgroup"},
    {"local_memory_bytes", 1 << 10, "KiB local memory"},
    {"global_memory_bytes", 1 << 20, "MiB global memory"},
    {"clock_mhz", 1, "MHz"},
};

static bool is_twin(const Catalog *catalog, size_t a, size_t b)
{
    return a != b &&
           device_record_same_card(&catalog->entries[a].record, &catalog->entries[b].record);
}

static void print_json(const Catalog *catalog)
{
    cJSON *json = cJSON_CreateObject();

    cJSON *devices = json_set(json, "devices", cJSON_CreateArray());
    for (size_t i = 0; i < catalog->count; i++) {
        cJSON *device = cJSON_Duplicate(catalog->entries[i].json, true);
        cJSON *twins = json_set(device, "same_card_as", cJSON_CreateArray());
        for (size_t other = 0; other < catalog->count; other++) {
            if (is_twin(catalog, i, other))
                json_append_text(twins, catalog->entries[other].record.id);
        }
        cJSON_AddItemToArray(devices, device);
    }

    cJSON *notes = json_set(json, "notes", cJSON_CreateArray());
    for (size_t i = 0; i < catalog->note_count; i++) {
        cJSON *note = json_append_object(notes);
        json_set_text(note, "backend", catalog->notes[i].backend);
        json_set_text(note, "text", catalog->notes[i].text);
    }
    page_json(stdout, json);
}

static void print_line(const char *margin, const char *text)
{
    printf("%-*s", INDENT, margin);
    text_wrap(stdout, text, INDENT, TERMINAL_WIDTH);
}

static void print_device(const Catalog *catalog, size_t index)
{
    const DeviceRecord *device = &catalog->entries[index].record;
    print_line(device->id, temp_format("%s (%s)", device->name, device->type));
    print_line("",
               temp_format("%s, driver %s", device->platform ? device->platform : device->backend,
                           device->driver));

    char *limits = NULL;
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        double value = json_number(device->reported, LIMITS[i].key);
        if (!isnan(value))
            text_append(&limits, "%s %.0f %s", limits ? "," : "reports", value / LIMITS[i].divisor,
                        LIMITS[i].words);
    }
    if (limits)
        print_line("", temp_keep(limits));

    if (device->unusable)
        print_line("", temp_format("unusable: %s", device->unusable));
    if (device->uuid)
        print_line("", temp_format("UUID %s", device->uuid));
    if (device->pci)
        print_line("", temp_format("PCI %s", device->pci));
    if (device->is_mig_instance)
        print_line("", temp_format("a MIG instance of %s%s",
                                   device->mig_card_uuid ? "the card " : "a card",
                                   device->mig_card_uuid ? device->mig_card_uuid : ""));
    if (device->under_mps)
        print_line("", "shared with other processes through MPS");
    for (size_t other = 0; other < catalog->count; other++) {
        if (is_twin(catalog, index, other))
            print_line("", temp_format("the same card as %s", catalog->entries[other].record.id));
    }
}

static void print_text(const Catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++) {
        print_device(catalog, i);
        putchar('\n');
    }
    if (catalog->count == 0)
        puts("No device was found.\n");

    for (size_t i = 0; i < catalog->note_count; i++)
        print_line(catalog->notes[i].backend, catalog->notes[i].text);
}

static ExitStatus list(const Arguments *arguments)
{
    Error error;
    CatalogParams params = {.options = &(ProbeOptions){0}};
    if (!devices_timeout(arguments, LISTING_TIMEOUT_S, &params.timeout_s, &error))
        return refuse(&error);

    Catalog *catalog = catalog_list(&params);
    if (option_given(arguments, "json"))
        print_json(catalog);
    else
        print_text(catalog);

    catalog_free(catalog);
    return EXIT_DONE;
}

const Command list_command = {
    .name = "list",
    .summary = "List the devices, and say why a backend or platform offers none.",
    .options =
        (const Option[]){
            {.name = "json", .help = "print JSON"},
            {.name = "timeout", .value = "SECONDS", .help = "the deadline for each driver (30)"},
            {0},
        },
    .run = list,
};
