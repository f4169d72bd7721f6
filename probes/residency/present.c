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
    LIMIT_REGISTERS,
    LIMIT_BARRIERS
} Limit;

/* As the model names them. */
static const char *const LIMIT_NAMES[] = {"",          "groups",  "items", "local_memory",
                                          "registers", "barriers"};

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
    Limit limit = LIMIT_BARRIERS;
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
            double reported = each * series_value(series, row, "reported_groups");
            SERIES_ROW(table, {"x", x}, {"alive", alive},
                       {"reported", reported == alive ? (double)NAN : reported},
                       {"limit", limit_named(limit)});
            present |= 1U << limit_named(limit);
        }
    }

    layer_number(layer, "limits_present", present);
    layer_number(layer, "has_reported", series_largest(table, "reported") > 0);
    layer_number(layer, "last", series_largest(table, "x"));
    layer_number(layer, "highest", series_largest(table, "alive"));
    layer_text(layer, "x_words", plot.x_words);
    layer_text(layer, "y_words",
               plot.counts_items ? TERMS("Resident work-items") : TERMS("Resident work-groups"));
    if (!is_settled(probe))
        layer_title(layer, "The counts are not confirmed: more work-groups may fit");

    if (table->row_count > 0)
        return table;
    error_set(why_not, "%s was not measured", plot.series);
    return NULL;
}

static bool is_level(const Series *table)
{
    return series_value(table, table->row_count - 1, "limit") == LIMIT_GROUPS;
}

static bool fill_group_size(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_group_size", "group_size", 1, TERMS("Local size (work-items)"), false};
    const Series *table = add_sweep(layer, probe, plot, why_not);
    if (!table)
        return false;

    double groups = probe_result_value(probe, "max_groups");
    if (is_settled(probe)) {
        bool level = is_level(table);
        layer_title(layer, "The device holds up to %s work-group%s at once%s",
                    phrase_number(groups), plural(groups), level ? ", whatever their size" : "");
        layer_brief(layer, "%s", phrase_number(groups));
    }
    return true;
}

static bool fill_items(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_group_size", "group_size", 1, TERMS("Local size (work-items)"), true};
    const Series *table = add_sweep(layer, probe, plot, why_not);
    if (!table)
        return false;

    double items = probe_result_value(probe, "max_items");
    if (is_settled(probe)) {
        layer_title(layer, "The device holds up to %s work-item%s at once", phrase_number(items),
                    plural(items));
        if (is_level(table))
            layer_leave_out(layer, "every local size gives as many resident work-groups");
        layer_brief(layer, "%s", phrase_number(items));
    }
    return true;
}

static void describe_group_size(Layer *layer, const Series *series)
{
    double size = series_value(series, 0, "group_size");
    if (size > 0)
        layer_setup(layer, "work-groups of %s", phrase_number(size));
}

static bool fill_local_memory(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SweepPlot plot = {"by_local_memory", "local_bytes", KIB,
                      TERMS("Local memory per work-group (KiB)"), false};
    const Series *table = add_sweep(layer, probe, plot, why_not);
    if (!table)
        return false;

    describe_group_size(layer, probe_result_series(probe, plot.series));
    if (!is_settled(probe))
        return true;

    double from = series_value(table, series_find(table, "limit", LIMIT_LOCAL_MEMORY), "x");
    if (isnan(from)) {
        layer_title(layer, "Local memory does not limit the resident work-groups");
        layer_brief(layer, "never");
        layer_leave_out(layer, "local memory does not limit the resident work-groups");
    } else {
        layer_title(layer, "From %s KiB of local memory on, fewer work-groups fit",
                    phrase_number(from));
        layer_brief(layer, "%s KiB", phrase_number(from));
    }
    return true;
}

static void describe_registers(Layer *layer, const ProbeResult *probe, const Series *bars)
{
    size_t last = bars->row_count - 1;
    double percent = round(series_value(bars, last, "percent"));
    double registers = series_value(bars, last, "registers");

    if (!is_settled(probe)) {
        layer_title(layer, "The counts are not confirmed: more work-groups may fit");
    } else if (percent >= 100) {
        layer_title(layer, "Registers do not limit the resident work-groups");
        layer_brief(layer, "100%%");
        layer_leave_out(layer, "registers do not limit the resident work-groups");
    } else {
        layer_title(layer, "With %s %s per work-item, only %.0f%% as many work-groups are resident",
                    phrase_number(registers > 0 ? registers : series_value(bars, last, "values")),
                    registers > 0 ? "registers" : "live values", percent);
        layer_brief(layer, "%.0f%%", percent);
    }
}

static bool fill_registers(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const size_t max_bars = 16;

    const Series *series = probe_result_series(probe, "by_registers");
    double plain = whole_at(series, 0, "most_alive");
    Series *bars = layer_table(layer, "bars", "values,registers,alive,percent");
    for (size_t row = 0; row < series_rows(series) && row < max_bars && plain > 0; row++) {
        double alive = whole_at(series, row, "most_alive");
        SERIES_ROW(bars, {"values", whole_at(series, row, "live_values")},
                   {"registers", whole_at(series, row, "registers")}, {"alive", alive},
                   {"percent", 100 * alive / plain});
    }
    if (bars->row_count == 0)
        return error_set(why_not, "by_registers was not measured");

    layer_number(layer, "has_registers", series_largest(bars, "registers") > 0);
    layer_number(layer, "count", (double)bars->row_count);
    layer_number(layer, "highest", series_largest(bars, "alive"));
    describe_group_size(layer, series);
    describe_registers(layer, probe, bars);
    return true;
}

const Figure residency_figures[] = {
    {
        .name = "residency-group-size",
        .subject = "Resident work-groups, against their size",
        .reading =
            "Each point counts the work-groups that were alive together on the whole device, "
            "and its shape names the resource that ran out. Small work-groups use up the "
            "slots for work-groups, large ones the slots for work-items. A ring marks where "
            "the driver's occupancy API gives another answer.",
        .overlay_title = "Most resident work-groups",
        .fill = fill_group_size,
    },
    {
        .name = "residency-items",
        .subject = "Resident work-items, against the local size",
        .reading = "The same counts, times the local size. The peaks are the sizes that fill a "
                   "compute unit exactly; between them, the room that is left is too small for one "
                   "more work-group. A kernel that waits for memory runs best near a peak.",
        .script = "residency-group-size",
        .overlay_title = "Most resident work-items",
        .fill = fill_items,
    },
    {
        .name = "residency-local-memory",
        .subject = "Resident work-groups, against their local memory",
        .reading =
            "The work-groups on a compute unit share its local memory. The count stays level "
            "while another resource runs out first, and then falls in steps of one "
            "work-group per compute unit. The true edge lies between two points.",
        .script = "residency-group-size",
        .overlay_title = "Local memory at which fewer work-groups fit",
        .fill = fill_local_memory,
    },
    {
        .name = "residency-registers",
        .subject = "Resident work-groups, against the registers that each work-item needs",
        .reading = "Each work-item keeps 1 to 128 values across a barrier, and needs a few more "
                   "registers beside them. The work-groups on a compute unit share its registers, "
                   "so fewer fit. A compiler that spills the values to memory shows no fall.",
        .overlay_title = "Share of work-groups that still fit at the last point",
        .fill = fill_registers,
    },
    {0},
};
