#include "sweep/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "probes/saturation/waves_text.h"
#include "report/fact.h"
#include "report/finding_text.h"
#include "report/table.h"
#include "sweep/series.h"

enum {
    TIES_SHOWN = 8
};

static void print_heading(FILE *out, const Result *result, const ProbeResult *probe)
{
    static const char *const LIMITS[][3] = {
        {"max_group_size", "groups of up to", "items"},
        {"preferred_multiple", "multiples of", "preferred"},
        {"registers", "", "registers"},
        {"local_memory_bytes", "", "bytes of local memory of its own"},
        {"private_memory_bytes", "", "bytes of private memory"},
    };

    char *heading = text_format("%s on %s (%s)", json_text(probe->parameters, "kernel"),
                                result->device.name, result->device.id);
    text_wrap(out, heading, 0, TERMINAL_WIDTH);
    free(heading);

    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++) {
        double value = json_number(json_get(probe->parameters, "kernel_limits"), LIMITS[i][0]);
        if (!isnan(value))
            text_append(&text, "%s %s%s%.0f %s",
                        text ? "," : "as the driver reports them:", LIMITS[i][1],
                        *LIMITS[i][1] ? " " : "", value, LIMITS[i][2]);
    }
    fact_print(out, "limits", text);
    fact_print(out, "warning", text_copy(probe_warning(probe)));
}

static void print_table(FILE *out, const Sweep *sweep, const char *chooser)
{
    Table table = {0};
    table_add_column(&table, "global");
    table_add_column(&table, "%s", chooser);
    table_add_columns(&table, "ns/item,best,ns/item,gain,why slow");

    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        Error unsettled;
        const char *cause = sweep_cause(size, &unsettled);
        double driver_ns = sweep_item_ns(size, size->driver_us).value;
        double best_ns = sweep_item_ns(size, size->shapes[0].time_us).value;

        table_add_text(&table, shape_text(size->global).text);
        table_add_text(&table, size->driver_local.dims ? shape_text(size->driver_local).text : "?");
        table_add_number(&table, size->driver_too_short ? (double)NAN : driver_ns);
        table_add_text(&table, shape_text(size->shapes[0].local).text);
        table_add_number(&table, size->too_short ? (double)NAN : best_ns);
        if (size->too_short && size->split_is_slow)
            table_add_format(&table, ">%.1fx", size->least_gain);
        else if (isnan(size->gain.value))
            table_add_text(&table, NULL);
        else
            table_add_format(&table, "%.2fx", size->gain.value);
        table_add_text(&table, cause ? cause : "inconclusive");
    }

    table_print(out, &table, FORMAT_TABLE);
    table_free(&table);
}

static char *describe_best(const SweptSize *size)
{
    const SweptShape *best = &size->shapes[0];
    Shape padded = shape_padded(size->global, best->local);

    char *text = text_copy(shape_text(best->local).text);
    if (!shape_equal(padded, size->global))
        text_append(&text, ", padded to %s", shape_text(padded).text);
    text_append(&text, ": %s",
                size->too_short ? "too short to time" : time_words(best->time_us).text);

    for (size_t i = 1, shown = 0; i < size->shape_count && shown < TIES_SHOWN; i++) {
        if (size->shapes[i].tied)
            text_append(&text, "%s %s", shown++ ? "," : "; tied with",
                        shape_text(size->shapes[i].local).text);
    }
    if (size->tie_count > TIES_SHOWN)
        text_append(&text, " and %zu more", size->tie_count - TIES_SHOWN);
    return text;
}

static char *describe_driver(const ProbeResult *probe, const SweptSize *size)
{
    char *text = text_copy(size->driver_local.dims ? shape_text(size->driver_local).text
                                                   : "its shape is unknown");
    if (isnan(size->driver_us.value))
        text_append(&text, "; not timed: %s", sweep_why_no_driver(probe, size));
    else
        text_append(&text, ": %s",
                    size->driver_too_short ? "too short to time"
                                           : time_words(size->driver_us).text);

    if (!isnan(size->gain.value))
        text_append(&text, "; the best is %.2f times as fast (%.2f to %.2f)", size->gain.value,
                    size->gain.low, size->gain.high);
    else if (size->split_is_slow)
        text_append(&text, "; the best is over %.1f times as fast", size->least_gain);
    return text;
}

static char *describe_residency(const SweptSize *size)
{
    char *text = size->resident_waves.size
                     ? text_format("at most %" PRIu64 " such groups at once, as counted with a "
                                   "kernel of few registers",
                                   size->resident_waves.size)
                     : text_copy("the groups held at once could not be counted");
    if (!isnan(size->shapes[0].reported_per_unit))
        text_append(&text, "; for this kernel the occupancy API reports %.0f per compute unit",
                    size->shapes[0].reported_per_unit);
    return text;
}

static char *describe_cause(const Sweep *sweep, const SweptSize *size)
{
    Error unsettled;
    const char *cause = sweep_cause(size, &unsettled);
    char *text =
        cause ? text_format("%s.", cause) : text_format("inconclusive: %s.", unsettled.message);
    if (size->noisy)
        return text;

    if (size->split_is_slow)
        text_append(&text, " Give the local size yourself.");
    if (size->remainder != REMAINDER_NONE)
        text_append(&text, " At best, an item costs %.2f times what it does at %s.",
                    size->over_cheapest.value, shape_text(sweep->cheapest->global).text);
    if (size->remainder == REMAINDER_TAIL || size->remainder == REMAINDER_PART_TAIL)
        text_append(&text, " The launch fills %s of its waves: give it more items, or whole waves.",
                    percent_words(size->fill).text);
    if (size->remainder == REMAINDER_OTHER || size->remainder == REMAINDER_PART_TAIL)
        text_append(&text,
                    " The tail does not explain %s: look at caches, strides and the work per item.",
                    size->remainder == REMAINDER_OTHER ? "that" : "it all");
    if (sweep->count == 1)
        text_append(&text, " To judge the size itself, sweep others beside it.");
    return text;
}

static char *describe_tried(const SweptSize *size)
{
    char *text = text_format("%zu shape%s", size->shape_count, size->shape_count == 1 ? "" : "s");
    if (size->refused)
        text_append(&text, "; %" PRIu64 " more cannot be launched", size->refused);
    if (size->skipped)
        text_append(&text, "; %" PRIu64 " more left to --thorough", size->skipped);
    return text;
}

void sweep_print(FILE *out, const Result *result, const ProbeResult *probe)
{
    Sweep sweep = sweep_read(probe);
    if (sweep.count == 0)
        return;

    bool suggested = text_equal(json_text(probe->parameters, "chosen_by"), "occupancy_api");
    const char *chooser = suggested ? "CUDA's hint" : "driver";
    print_heading(out, result, probe);
    fputc('\n', out);
    print_table(out, &sweep, chooser);

    for (const SweptSize *size = sweep.sizes; size < sweep.sizes + sweep.count; size++) {
        fprintf(out, "\n%s\n", shape_text(size->global).text);
        fact_print(out, "best", describe_best(size));
        fact_print(out, "  resident", describe_residency(size));
        fact_print_waves(out, size->unit_waves, size->resident_waves);
        if (size->output_differs)
            fact_print(out, "warning", text_copy(SWEEP_OUTPUT_DIFFERS));
        fact_print(out, chooser, describe_driver(probe, size));
        fact_print(out, "why slow", describe_cause(&sweep, size));
        fact_print(out, "timed", describe_tried(size));
    }
    fputc('\n', out);
    sweep_free(&sweep);
}
