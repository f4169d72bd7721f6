#include "report/plots/figure.h"

#include <math.h>

#include "probes/dispatch/dispatch.h"

/* A rate within this share of the best counts as the same. */
static const double LEVEL = 0.85;

/* The table "rate", against `column` over `scale`. */
static const Series *add_rates(Layer *layer, const Series *series, const char *column, double scale)
{
    Series *table = layer_table(layer, "rate", "x,rate,low,high");
    for (size_t row = 0; row < series_rows(series); row++) {
        Estimate rate = dispatch_rate(series, row);
        double x = series_value(series, row, column) / scale;
        if (x > 0 && rate.value > 0)
            SERIES_ROW(table, {"x", x}, ESTIMATE_CELLS("rate", rate));
    }

    layer_number(layer, "last", series_largest(table, "x"));
    layer_number(layer, "highest", series_largest(table, "high"));
    return table;
}

static double last_of(const Series *table, const char *column)
{
    return series_value(table, series_rows(table) - 1, column);
}

static bool stays_level(const Series *table)
{
    return last_of(table, "rate") >= LEVEL * series_largest(table, "rate");
}

/* Whether the last rate's interval lies wholly below that of another. */
static bool falls_clearly(const Series *table)
{
    return !stays_level(table) && last_of(table, "high") < series_largest(table, "low");
}

static bool fill_rate(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *table =
        add_rates(layer, probe_result_series(probe, "by_group_size"), "group_size", 1);
    double best = probe_result_value(probe, "groups_per_us");
    if (series_rows(table) < 2 || isnan(best))
        return error_set(why_not, "the dispatch rate is not settled");

    if (stays_level(table))
        layer_title(layer, "The device starts about %s work-groups per µs, whatever their size",
                    phrase_number(best));
    else
        layer_title(layer, "The device starts up to %s work-groups per µs, and %s at a size of %s",
                    phrase_number(best), phrase_number(last_of(table, "rate")),
                    phrase_number(last_of(table, "x")));
    layer_brief(layer, "%s per µs", phrase_number(best));
    layer_setup(layer, "a kernel that only tests its group id");
    layer_text(layer, "x_words", TERMS("Work-items in a work-group"));
    return true;
}

static bool fill_local_memory(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *series = probe_result_series(probe, "by_local_memory");
    const Series *table = add_rates(layer, series, "local_bytes", 1024);
    if (series_rows(table) < 2)
        return error_set(why_not, TERMS("the dispatch rate with local memory is not settled"));

    const char *most = phrase_number(last_of(table, "x"));
    const char *rate = phrase_number(last_of(table, "rate"));
    if (!falls_clearly(table))
        layer_leave_out(layer, "local memory does not clearly slow the start of work-groups");

    if (stays_level(table))
        layer_title(layer, "Work-groups start as fast with %s KiB of local memory as with little",
                    most);
    else if (!falls_clearly(table))
        layer_title(layer, "Noise hides any effect of local memory on the start of work-groups");
    else
        layer_title(layer, "With %s KiB of local memory, starts fall from %s to %s per µs", most,
                    phrase_number(series_largest(table, "rate")), rate);
    layer_brief(layer, "%s at %s KiB", rate, most);
    layer_setup(layer, "empty work-groups of %s",
                phrase_number(series_value(series, 0, "group_size")));
    layer_text(layer, "x_words", TERMS("Local memory of a work-group (KiB)"));
    return true;
}

static bool fill_work(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const double ns_per_us = 1e3;

    const Series *series = probe_result_series(probe, "by_work");
    Series *table = layer_table(layer, "work", "fmas,time_ns");
    for (size_t row = 1; row < series_rows(series); row++) {
        double fmas = series_value(series, row, "fmas");
        double time_ns = ns_per_us * dispatch_group_us(series, row).value;
        if (fmas > 0 && time_ns > 0)
            SERIES_ROW(table, {"fmas", fmas}, {"time_ns", time_ns});
    }

    double break_even = probe_result_value(probe, "break_even_fmas");
    double start_ns = ns_per_us * dispatch_group_us(series, 0).value;
    if (series_rows(table) < 2 || !(break_even > 0 && start_ns > 0))
        return error_set(why_not,
                         TERMS("the least work that is worth a work-group is not settled"));

    double last_digit = pow(10, floor(log10(break_even)) - 1); /* of the two that are known */
    const char *about = phrase_number(round(break_even / last_digit) * last_digit);
    layer_title(layer, "Below about %s FMAs, a work-group takes longer to start than to compute",
                about);
    layer_brief(layer, "%s", about);
    layer_setup(layer, "work-groups of up to %s",
                phrase_number(series_value(series, 0, "group_size")));
    layer_number(layer, "break_even", break_even);
    layer_number(layer, "start_ns", start_ns);
    layer_number(layer, "longest_ns", fmax(series_largest(table, "time_ns"), start_ns));
    layer_number(layer, "first", fmin(series_value(table, 0, "fmas"), break_even));
    layer_number(layer, "last", fmax(series_largest(table, "fmas"), break_even));
    return true;
}

const Figure dispatch_figures[] = {
    {
        .name = "dispatch-rate",
        .subject = "Work-groups started per microsecond, against their size",
        .reading = "No kernel gets through work-groups faster than this. Where the curve is level, "
                   "a small work-group costs as much to start as a large one, so a short kernel "
                   "runs twice as fast in work-groups of twice the size.",
        .overlay_title = "Work-groups started",
        .fill = fill_rate,
    },
    {
        .name = "dispatch-work",
        .subject = "The device's time for a work-group, against the arithmetic in it",
        .reading = "The level line is the time to start an empty work-group, and the rising one is "
                   "the arithmetic at the device's full rate. Left of where they cross, doing less "
                   "saves little: use larger work-groups, or give each work-item more to do.",
        .overlay_title = "FMAs below which a work-group takes longer to start than to compute",
        .fill = fill_work,
    },
    {
        .name = "dispatch-local-memory",
        .subject = "Work-groups started per microsecond, against their local memory",
        .reading = "A work-group cannot start until a compute unit has room for its local memory. "
                   "The curve falls where so few fit that each must wait for another to end.",
        .script = "dispatch-rate",
        .overlay_title = "Work-groups started per µs",
        .fill = fill_local_memory,
    },
    {0},
};
