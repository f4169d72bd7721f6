#include "report/plots/charts.h"

static const Bar MODES[] = {
    {"One host thread", "speedup"},
    {"A thread each", "speedup_threads"},
    {"A context each", "speedup_contexts"},
    {"Sub-buffers", "speedup_sub_buffers"},
    {"One buffer for all", "speedup_one_buffer"},
    {"Events", "speedup_events"},
    {"Host wait in the loop", "speedup_host_wait"},
};

static bool fill_speedup(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double devices = probe_result_value(probe, "devices");
    double speedup = probe_result_value(probe, "speedup");
    if (!(speedup > 0 && devices > 0))
        return error_set(why_not, "the speedup is not settled");

    chart_bars(layer, &(BarAxis){"Speedup over taking turns", "×", devices}, probe, MODES,
               COUNT_OF(MODES));
    layer_title(layer, "%s devices together are %.2f times as fast as one after another",
                phrase_number(devices), speedup);
    layer_brief(layer, "%.2f×", speedup);

    const cJSON *members = json_get(probe->parameters, "members");
    const char *first = json_text(cJSON_GetArrayItem(members, 0), "id");
    const char *second = json_text(cJSON_GetArrayItem(members, 1), "id");
    if (first && second)
        layer_setup(layer, "equal jobs on %s and %s%s", first, second,
                    devices > 2 ? ", among others" : "");
    return true;
}

const Figure multi_figures[] = {
    {
        .name = "multi-speedup",
        .subject = "Speedup of several devices together, by how the host drives them",
        .reading = "Each device has a job that takes it the same time. A bar that reaches the "
                   "number of devices means that they worked at once, and a bar at 1 that they "
                   "took turns. Each row differs from the first in one thing, so a short bar "
                   "names what serialises; if all are short, the devices share hardware or a "
                   "driver. The lines are intervals.",
        .script = BARS_SCRIPT,
        .overlay_title = "Speedup of devices together",
        .fill = fill_speedup,
    },
    {0},
};
