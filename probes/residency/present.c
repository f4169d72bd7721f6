#include "report/plots/figure.h"

#include <math.h>

#include "core/integers.h"
#include "core/text.h"

/* residency-group-size.gp has their words in the same order. */
typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_GROUPS,
    LIMIT_ITEMS,
    LIMIT_LOCAL_MEMORY,
    LIMIT_REGISTERS
} Limit;

/* As the model names them. */
static const char *const LIMIT_NAMES[] = {"", "groups", "items", "local_memory", "registers"};

static const double KIB = 1024;

typedef struct {
    const char *series;
    const char *column; /* the one that it varies */
    double per_unit;    /* of that column, in one on the axis */
    const char *x_words;
    bool counts_items; /* rather than work-groups */
} SweepPlot;

static Limit limit_named(const cJSON *name)
{
    Limit limit = LIMIT_REGISTERS;
    while (limit > LIMIT_UNKNOWN && !text_equal(cJSON_GetStringValue(name), LIMIT_NAMES[limit]))
        limit--;
    return limit;
}

static double whole_at(const Series *series, size_t row, const char *column)
{
    return (double)whole_or_zero(series_value(series, row, column));
}

static bool is_settled(const ProbeResult *probe)
{
    return probe->status == STATUS_OK && probe_result_value(probe, "max_groups") > 0 &&
           probe_result_value(probe, "max_items") > 0;
}

/* NULL, with the reason, if the sweep has no count. An inconclusive probe's counts are drawn for
 * what they are: the most that were seen. */
static const Series *add_sweep(Layer *layer, const ProbeResult *probe, SweepPlot plot,
                               Error *why_not)
{
    const Series *series = probe_result_series(probe, plot.series);
    const cJSON *limits = json_get(probe->model, plot.series);
    const cJSON *limit = limits ? limits->child : NULL;

    Series *table = layer_table(layer, "sweep", "x,alive,reported,limit");
    unsigned present = 0;
    for (size_t row = 0; row < series_rows(series); row++, limit = limit ? limit->next : NULL) {
        double x = whole_at(series, row, plot.column) / plot.per_unit;
        double each = plot.counts_items ? whole_at(series, row, "group_size") : 1;
        double alive = each * whole_at(series, row, "most_alive");
        if (x > 0 && alive >= 1) {
            SERIES_ADD(table, x, alive, each * series_value(series, row, "reported_groups"),
                       limit_named(limit));
            present |= 1U << limit_named(limit);
        }
    }

    layer_number(layer, "limits_present", present);
    layer_number(layer, "has_reported", series_largest(table, "reported") > 0);
    layer_number(layer, "last", series_largest(table, "x"));
    layer_number(layer, "highest", series_largest(table, "alive"));
    layer_text(layer, "x_words", plot.x_words);
    layer_text(layer, "y_words",
               plot.counts_items ? "Work-items alive at once" : "Work-groups alive at once");
    if (!is_settled(probe))
        layer_title(layer, "The counts are not confirmed: more work-groups may fit");

    if (table->row_count > 0)
        return table;
    error_set(why_not, "%s was not measured", plot.series);
    return NULL;
}

static bool fill_group_size(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_group_size", "group_size", 1, "Local size (work-items)", false};
    if (!add_sweep(layer, probe, plot, why_not))
        return false;

    double groups = probe_result_value(probe, "max_groups");
    if (is_settled(probe)) {
        layer_title(layer, "The device holds up to %s work-group%s at once",
                    phrase_number(groups).text, plural(groups));
        layer_brief(layer, "%s", phrase_number(groups).text);
    }
    return true;
}

static bool fill_items(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_group_size", "group_size", 1, "Local size (work-items)", true};
    if (!add_sweep(layer, probe, plot, why_not))
        return false;

    double items = probe_result_value(probe, "max_items");
    if (is_settled(probe)) {
        layer_title(layer, "The device holds up to %s work-item%s at once",
                    phrase_number(items).text, plural(items));
        layer_brief(layer, "%s", phrase_number(items).text);
    }
    return true;
}

/* `limit` is the resource that the sweep uses up. */
static bool fill_resource(Layer *layer, const ProbeResult *probe, SweepPlot plot, Limit limit,
                          const char *subject, const char *unit, Error *why_not)
{
    const Series *table = add_sweep(layer, probe, plot, why_not);
    if (!table)
        return false;

    double size = series_value(probe_result_series(probe, plot.series), 0, "group_size");
    if (size > 0)
        layer_setup(layer, "work-groups of %s", phrase_number(size).text);
    if (!is_settled(probe))
        return true;

    double from = series_value(table, series_find(table, "limit", limit), "x");
    if (isnan(from)) {
        layer_title(layer, "%s does not limit the resident work-groups", subject);
        layer_brief(layer, "never");
    } else {
        layer_title(layer, "%s limits the resident work-groups at %s %s and above", subject,
                    phrase_number(from).text, unit);
        layer_brief(layer, "%s %s", phrase_number(from).text, unit);
    }
    return true;
}

static bool fill_local_memory(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_local_memory", "local_bytes", KIB, "Local memory per work-group (KiB)",
                      false};
    return fill_resource(layer, probe, plot, LIMIT_LOCAL_MEMORY, "Local memory", "KiB", why_not);
}

static bool fill_registers(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_registers", "live_values", 1, "Live 32-bit values per work-item", false};
    return fill_resource(layer, probe, plot, LIMIT_REGISTERS, "Register pressure", "live values",
                         why_not);
}

const Figure residency_figures[] = {
    {
        .name = "residency-group-size",
        .subject = "Work-groups alive at once, against their size",
        .reading =
            "Each point counts the work-groups that were alive together on the whole device, "
            "and its colour names the resource that ran out. Small work-groups use up the "
            "slots for work-groups, large ones the slots for work-items. A ring is the "
            "answer of the driver's occupancy API, where it has one.",
        .overlay_title = "Most work-groups alive at once",
        .fill = fill_group_size,
    },
    {
        .name = "residency-items",
        .subject = "Work-items alive at once, against the local size",
        .reading = "The same counts, times the local size. The peaks are the sizes that fill a "
                   "compute unit exactly; between them, the room that is left is too small for one "
                   "more work-group. A kernel that waits for memory runs best near a peak.",
        .script = "residency-group-size",
        .overlay_title = "Most work-items alive at once",
        .fill = fill_items,
    },
    {
        .name = "residency-local-memory",
        .subject = "Work-groups alive at once, against their local memory",
        .reading =
            "The work-groups on a compute unit share its local memory. The count stays level "
            "while another resource runs out first, and then falls in steps of one "
            "work-group per compute unit. The true edge lies between two points.",
        .script = "residency-group-size",
        .overlay_title = "Where local memory starts to limit the resident work-groups",
        .fill = fill_local_memory,
    },
    {
        .name = "residency-registers",
        .subject = "Work-groups alive at once, against the values that each work-item holds",
        .reading = "Each work-item keeps this many values across a barrier, and needs a few more "
                   "registers beside them. A count below that of the plain kernel means that "
                   "registers ran out. A compiler that spills the values to memory shows no fall.",
        .script = "residency-group-size",
        .overlay_title = "Where registers start to limit the resident work-groups",
        .fill = fill_registers,
    },
    {0},
};
