/* What an audit rests on, and what it could not know. */
#include "tune/audit/wording.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "core/vocabulary.h"

static const char *missing_from_trace(const Audit *audit)
{
    bool lacks_registers = false;
    bool lacks_local_memory = false;
    bool lacks_clusters = false;
    for (size_t i = 0; i < audit->count; i++) {
        const LaunchShape *shape = &audit->kernels[i].kernel->shape;
        lacks_registers |= !shape->registers;
        lacks_local_memory |= shape->most_local_bytes == LOCAL_BYTES_UNKNOWN;
        lacks_clusters |= !shape->cluster && audit->profile.clusters;
    }

    char *text = NULL;
    if (lacks_clusters)
        text_append(&text, "cluster sizes (taken to be 1)");
    if (lacks_registers)
        text_append(&text, "%sregisters", text ? ", " : "");
    if (lacks_local_memory)
        text_append(&text, TERMS("%slocal memory"), text ? ", " : "");
    return text ? temp_format("Unknown, since the trace does not hold them: %s.", temp_keep(text))
                : NULL;
}

static const char *missing_from_result(const Audit *audit)
{
    char *text = NULL;
    if (!audit->profile.dispatch)
        text_append(&text, "the dispatch rate");
    if (!audit->profile.memory)
        text_append(&text, "%sthe memory's speed", text ? ", " : "");
    if (isnan(audit->costs.launch_us))
        text_append(&text, "%sthe cost of a launch", text ? ", " : "");
    return text ? temp_format("Unknown, since the result does not settle them: %s. A full `wgprobe "
                              "run` on an idle GPU gives more verdicts.",
                              temp_keep(text))
                : NULL;
}

/* One is enough: what disturbs one probe of a run mostly disturbs the rest. */
static const char *disturbance(const Result *result)
{
    static const char *const USED[] = {"saturation", "dispatch", "memory", "chain", NULL};

    for (const char *const *name = USED; *name; name++) {
        const char *warning = probe_warning(result_probe(result, *name));
        if (warning)
            return temp_format("The result may be off: in the %s probe, %s.", *name, warning);
    }
    return NULL;
}

const char *const *audit_notes(const Audit *audit)
{
    const LaunchList *list = audit->list;
    const DeviceRecord *device = &audit->profile.result->device;

    const char *all[] = {
        audit->replays
            ? "Savings are estimates from each launch's shape and time, but for those below, which "
              "assume that all launches of a shape gain as much as the one that was kept."
            : TERMS(
                  "Savings are estimates from each launch's shape and time. They assume that its "
                  "work-groups do equal work, and that the work can be divided otherwise. `wgprobe "
                  "sweep` measures a kernel."),
        audit->model_confirmed
            ? NULL
            : temp_format("The trace does not name its GPU's model, which is taken to be %s.",
                          device->name),
        list->ran_alone ? "The profiler ran each kernel alone, and perhaps at a lower clock. Gaps "
                          "are unknown, as is whether a kernel would have shared the GPU."
                        : NULL,
        list->source_note,
        list->left_out ? temp_format("Left out: %zu launch%s with no valid time in the trace.",
                                     list->left_out, list->left_out == 1 ? "" : "es")
                       : NULL,
        missing_from_trace(audit),
        missing_from_result(audit),
        disturbance(audit->profile.result),
    };

    const char **notes = temp_array(COUNT_OF(all) + 1, sizeof *notes);
    for (size_t i = 0, count = 0; i < COUNT_OF(all); i++) {
        if (all[i])
            notes[count++] = all[i];
    }
    return notes;
}
