#include "core/result_order.h"

#include "core/text.h"

void result_order_store(Result *result)
{
    cJSON *order = json_set(result->document, "order", cJSON_CreateArray());
    for (size_t p = 0; p < result->probe_count; p++) {
        const ProbeResult *probe = result->probes[p];
        cJSON *entry = json_append_object(order);
        json_set_text(entry, "probe", probe->name);

        cJSON *names = json_set(entry, "findings", cJSON_CreateArray());
        for (size_t f = 0; f < probe->finding_count; f++)
            json_append_text(names, probe->findings[f]->name);
    }
}

static void restore_findings(ProbeResult *probe, const cJSON *names)
{
    size_t placed = 0;
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next) {
        size_t at = placed;
        while (at < probe->finding_count &&
               !text_equal(probe->findings[at]->name, name->valuestring))
            at++;
        if (at == probe->finding_count)
            continue;

        Finding *finding = probe->findings[at];
        for (; at > placed; at--)
            probe->findings[at] = probe->findings[at - 1];
        probe->findings[placed++] = finding;
    }
}

void result_order_restore(Result *result)
{
    const cJSON *order = json_get(result->document, "order");
    size_t placed = 0;
    for (const cJSON *entry = order ? order->child : NULL; entry; entry = entry->next) {
        const char *name = json_text(entry, "probe");
        size_t at = placed;
        while (at < result->probe_count && !text_equal(result->probes[at]->name, name))
            at++;
        if (at == result->probe_count)
            continue;

        ProbeResult *probe = result->probes[at];
        for (; at > placed; at--)
            result->probes[at] = result->probes[at - 1];
        result->probes[placed++] = probe;
        restore_findings(probe, json_get(entry, "findings"));
    }
}
