#include "probes/topology/topology.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"

/* "66 + 66", the largest first; to free(). */
static char *describe_sizes(const Chip *chip)
{
    double sizes[TOPOLOGY_MAX_UNITS];
    size_t count = 0;
    for (size_t first = 0, end = 0; first < chip->count; first = end) {
        end = chip_box_end(chip, first, LEVEL_PARTITION);
        sizes[count++] = (double)(end - first);
    }
    stats_sort(sizes, count);

    char *text = NULL;
    while (count-- > 0)
        text_append(&text, "%s%.0f", text ? " + " : "", sizes[count]);
    return text;
}

/* Each line's latency from its nearest and its farthest partition; the medians over the lines. */
static void add_near_and_far(ProbeResult *result, const Chip *chip)
{
    double near[TOPOLOGY_LINES];
    double far[TOPOLOGY_LINES];
    for (size_t line = 0; line < TOPOLOGY_LINES; line++) {
        near[line] = HUGE_VAL;
        far[line] = 0;
        for (size_t first = 0, end = 0; first < chip->count; first = end) {
            end = chip_box_end(chip, first, LEVEL_PARTITION);
            double sum = 0;
            for (size_t unit = first; unit < end; unit++)
                sum += chip_cycles(&chip->units[unit], line);
            near[line] = fmin(near[line], sum / (double)(end - first));
            far[line] = fmax(far[line], sum / (double)(end - first));
        }
    }

    if (chip->partitions == 1) {
        /* On a part of a card, the lines may still lie in several. */
        Error why_not = {"all its compute units are in one partition", .unsupported = true};
        finding_add_missing(result, "near_latency", &why_not);
        finding_add_missing(result, "far_latency", &why_not);
    } else {
        finding_add_estimate(result, "near_latency", stats_estimate(near, TOPOLOGY_LINES));
        finding_add_estimate(result, "far_latency", stats_estimate(far, TOPOLOGY_LINES));
    }
}

/* {"partitions": [[0, 1, 8, ...], [2, 3, ...]]} */
static cJSON *model_of(const Chip *chip)
{
    cJSON *model = cJSON_CreateObject();
    cJSON *partitions = json_set(model, "partitions", cJSON_CreateArray());
    for (size_t first = 0, end = 0; first < chip->count; first = end) {
        end = chip_box_end(chip, first, LEVEL_PARTITION);

        double ids[TOPOLOGY_MAX_UNITS];
        for (size_t unit = first; unit < end; unit++)
            ids[unit - first] = chip->units[unit].id;
        stats_sort(ids, end - first);
        cJSON_AddItemToArray(partitions, cJSON_CreateDoubleArray(ids, (int)(end - first)));
    }
    return model;
}

void topology_analyse(ProbeResult *result)
{
    Chip chip = chip_read(result);
    if (chip.partitions > 0) {
        finding_add_count(result, "memory_partitions", (double)chip.partitions);
        finding_add_text(result, "partition_units", temp_keep(describe_sizes(&chip)));
        add_near_and_far(result, &chip);
        result->model = model_of(&chip);
    } else {
        for (const FindingSpec *spec = result->declared->findings; spec->name; spec++)
            finding_add_missing(result, spec->name, &chip.why_not);

        /* What a device lacks leaves the probe ok: its map still shows the counts. */
        if (!chip.why_not.unsupported)
            probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s", chip.why_not.message);
    }
}
