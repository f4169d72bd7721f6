#include "core/probe.h"

#include <string.h>

const Probe *probe_find(ProbeList probes, const char *name)
{
    for (; probes && *probes; probes++) {
        if (strcmp((*probes)->name, name) == 0)
            return *probes;
    }
    return NULL;
}

const FindingSpec *probe_finding_spec(const Probe *probe, const char *name)
{
    for (const FindingSpec *spec = probe ? probe->findings : NULL; spec && spec->name; spec++) {
        size_t length = strlen(spec->name);
        bool is_prefix = length > 0 && spec->name[length - 1] == '_';
        if (strncmp(spec->name, name, length) == 0 && (is_prefix || !name[length]))
            return spec;
    }
    return NULL;
}

const SeriesSpec *probe_series_spec(const Probe *probe, const char *name)
{
    for (const SeriesSpec *spec = probe ? probe->series : NULL; spec && spec->name; spec++) {
        if (strcmp(spec->name, name) == 0)
            return spec;
    }
    return NULL;
}
