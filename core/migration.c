#include "core/migration.h"

#include <string.h>

/* Version 0.1 wrote no "state", and began the reason with this word instead. */
static bool reason_says_unsupported(const Finding *finding)
{
    const char *word = STATUS_NAMES[STATUS_UNSUPPORTED];
    return finding->reason && strncmp(finding->reason, word, strlen(word)) == 0;
}

void probe_result_migrate(ProbeResult *probe, const cJSON *json)
{
    for (size_t i = 0; i < probe->finding_count; i++) {
        Finding *finding = probe->findings[i];
        if (!json_text(json_get(json_get(json, "findings"), finding->name), "state"))
            finding->unsupported = reason_says_unsupported(finding);
    }

    if (probe->declared && probe->declared->migrate)
        probe->declared->migrate(probe);
}
