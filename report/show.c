#include "report/show.h"

#include "core/text.h"
#include "report/finding_text.h"

enum {
    VALUE_COLUMN = 26
};

static void print_pair(FILE *out, const char *name, const char *value)
{
    size_t used = 2 + text_width(name);
    if (used >= VALUE_COLUMN)
        fprintf(out, "  %s\n%*s", name, VALUE_COLUMN, "");
    else
        fprintf(out, "  %s%*s", name, (int)(VALUE_COLUMN - used), "");
    text_wrap(out, value, VALUE_COLUMN, TERMINAL_WIDTH);
}

static void print_probe(FILE *out, const ProbeResult *probe)
{
    fprintf(out, "\n%s\n", probe->name);
    if (probe->status != STATUS_OK)
        print_pair(out, STATUS_NAMES[probe->status], probe->reason ? probe->reason : "");

    for (size_t i = 0; i < probe->finding_count; i++)
        print_pair(out, probe->findings[i]->name, finding_full_text(probe->findings[i]));

    const char *warning = probe_warning(probe);
    if (warning)
        print_pair(out, "warning", warning);
}

void show_result(FILE *out, const Result *result)
{
    const DeviceRecord *device = &result->device;
    char *heading =
        text_format("%s (%s)", device->name, *device->id ? device->id : device->backend);
    const char *part = device_part_text(device);
    if (part)
        text_append(&heading, ", only %s", part);
    if (*device->driver)
        text_append(&heading, ", driver %s", device->driver);
    if (*result->label)
        text_append(&heading, ", on %s", result->label);
    if (*result->started)
        text_append(&heading, ", %s", result->started);
    text_wrap(out, temp_keep(heading), 0, TERMINAL_WIDTH);

    for (size_t i = 0; i < result->probe_count; i++)
        print_probe(out, result->probes[i]);
}
