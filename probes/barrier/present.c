#include "report/plots/figure.h"

#include <math.h>

#include "core/integers.h"

static const struct {
    const char *name;
    const char *words;
} KINDS[] = {
    {"relaunch", "by relaunching"},
    {"atomic", "with atomics"},
    {"cooperative", "in a cooperative launch"},
};

/* Leaves out the rows that a logarithmic axis has no place for. */
static const Series *add_costs(Layer *layer, const char *name, const Series *series)
{
    Series *table = layer_table(layer, name, "groups,time_us,low_us,high_us");
    for (size_t row = 0; row < series_rows(series); row++) {
        double groups = (double)whole_or_zero(series_value(series, row, "groups"));
        Estimate time = series_estimate(series, row, "time_us", "low_us", "high_us");
        if (groups >= 1 && time.value > 0)
            SERIES_ROW(table, {"groups", groups}, {"time_us", time.value},
                       {"low_us", time.low > 0 ? time.low : time.value}, {"high_us", time.high});
    }
    return table;
}

static void describe(Layer *layer, const ProbeResult *probe)
{
    size_t best = 0;
    for (size_t kind = 1; kind < COUNT_OF(KINDS); kind++) {
        double time_us = probe_result_value(probe, KINDS[kind].name);
        if (time_us > 0 && !(probe_result_value(probe, KINDS[best].name) <= time_us))
            best = kind;
    }

    double best_us = probe_result_value(probe, KINDS[best].name);
    double relaunch_us = probe_result_value(probe, KINDS[0].name);
    double atomic_us = probe_result_value(probe, "atomic");
    if (atomic_us > 0)
        layer_brief(layer, "%s", phrase_time(atomic_us));

    if (!(best_us > 0)) {
        layer_title(layer, "The cost of a grid barrier is not settled");
        layer_leave_out(layer, "no cost is settled");
    } else if (best > 0 && relaunch_us > 0) {
        layer_title(layer, "A grid barrier takes %s %s, and %s %s", phrase_time(best_us),
                    KINDS[best].words, phrase_time(relaunch_us), KINDS[0].words);
    } else {
        layer_title(layer, "A grid barrier takes %s %s", phrase_time(best_us), KINDS[best].words);
    }

    double size = probe_result_parameter(probe, "group_size");
    if (size > 0)
        layer_setup(layer, "work-groups of %s", phrase_number(size));
}

static bool fill_cost(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    unsigned present = 0;
    double last = 1;
    double lowest = HUGE_VAL;
    double highest = 0;
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        const char *name = KINDS[kind].name;
        const Series *series = add_costs(layer, name, probe_result_series(probe, name));
        present |= (unsigned)(series->row_count > 0) << kind;
        if (series->row_count > 0)
            layer_panel(layer, kind + 1);
        last = fmax(last, series_largest(series, "groups"));
        highest = fmax(highest, series_largest(series, "time_us"));
        lowest = fmin(lowest, series_smallest(series, "time_us"));
    }
    if (present == 0)
        return error_set(why_not, "no barrier was timed");

    describe(layer, probe);
    layer_number(layer, "kinds_present", present);
    layer_number(layer, "last", last);
    layer_number(layer, "highest", highest);
    layer_number(layer, "lowest", lowest);
    layer_number(layer, "units", probe_result_parameter(probe, "units"));
    return true;
}

const Figure barrier_figures[] = {
    {
        .name = "barrier-cost",
        .subject = "Time per grid barrier against the number of work-groups",
        .reading =
            "Each point is the time of one step: a tiny update in every work-group, and then "
            "the barrier. Relaunching works at any size. The barriers within a kernel need "
            "every work-group to be resident, so their curves end at the largest safe grid. "
            "The title's times are at one work-group per compute unit.",
        .overlay_title = "Time of a grid barrier with atomics",
        .fill = fill_cost,
    },
    {0},
};
