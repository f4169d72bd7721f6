/* The list of figures, and those of the staircases. */
#include "probes/saturation/present.h"

#include <math.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/saturation/units.h"
#include "report/plots/charts.h"

static const char STAIR_COLUMNS[] = "groups,fastest_us,time_us,low_us,high_us";

/* Only this many steps are measured densely. */
static const double STEPS_SHOWN = 5;

/* A title quotes a time only if its interval is narrower than this ratio. */
static const double STEADY = 1.25;

/* The last point of the dense part; of all, if the period is NaN. */
static double last_shown(const Series *series, const char *column, double period)
{
    double last = (double)NAN;
    for (size_t row = 0; row < series_rows(series); row++) {
        if (!(series_value(series, row, column) > STEPS_SHOWN * period))
            last = fmax(last, series_value(series, row, column));
    }
    return last;
}

const char *saturation_kernel_words(const ProbeResult *probe)
{
    bool chain = text_equal(json_text(probe->parameters, "kernel"), "chain");
    return chain ? "one chain of dependent FMAs" : "independent FMA chains";
}

/* The groups at which the named staircase first steps; NaN if it shows no clean step. */
static double first_step(const ProbeResult *probe, const char *series)
{
    return count_or_nan(staircase_fit(probe, series).first_period) *
           (double)staircase_batch(probe, series);
}

static void title_staircase(Layer *layer, double units, double step, double batch, double reported)
{
    const char *count = phrase_number(units);
    if (isnan(units))
        layer_title(layer, "The steps give no sure count of compute units");
    else if (step != units * batch)
        layer_title(layer, "%s compute units, but time steps up before each has a work-group",
                    count);
    else if (batch > 1)
        layer_title(layer, "%s compute units: time steps up every %s batches of %s work-groups",
                    count, count, phrase_number(batch));
    else if (!isnan(reported))
        layer_title(layer, "The steps show %s compute unit%s, where the driver reports %s", count,
                    plural(units), phrase_number(reported));
    else
        layer_title(layer, "%s compute unit%s: time steps up every %s work-group%s", count,
                    plural(units), count, plural(units));
    if (!isnan(units))
        layer_brief(layer, "%s", count);
}

/* Draws the staircase that the count is from. */
static bool fill_staircase(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    bool local = probe_result_series(probe, "staircase_local") != NULL;
    const char *name = local ? "staircase_local_double" : "staircase";
    const Series *stairs = probe_result_series(probe, name);
    if (layer_series(layer, "stairs", stairs, STAIR_COLUMNS) < 2)
        return error_set(why_not, "no staircase was measured");

    const Finding *finding = probe_result_finding(probe, "compute_units");
    double units = probe_result_value(probe, "compute_units");
    bool disputed = finding && !finding->reported_note && finding->reported != units;
    double reported = disputed ? finding->reported : (double)NAN;

    /* A CPU's count may come from a knee, with no steps after it. */
    double batch = (double)staircase_batch(probe, name);
    double step = units == probe_result_parameter(probe, "unit_ids_seen") ? first_step(probe, name)
                                                                          : units * batch;
    title_staircase(layer, units, step, batch, reported);
    layer_setup(layer, "%s, work-groups of %s",
                local ? TERMS("reads of local memory") : saturation_kernel_words(probe),
                phrase_number(local ? 2 * probe_result_parameter(probe, "local_group_size")
                                    : probe_result_parameter(probe, "group_size")));

    layer_text(layer, "x_words", TERMS("Work-groups launched"));
    layer_number(layer, "period", units * batch);
    layer_number(layer, "reported", reported);
    layer_number(layer, "last", last_shown(stairs, "groups", units * batch));
    layer_number(layer, "first_us", series_value(stairs, 0, "fastest_us"));
    return true;
}

static bool fill_items(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *items = probe_result_series(probe, "items");
    if (layer_series(layer, "stairs", items, "items,fastest_us,time_us,low_us,high_us") < 2)
        return error_set(why_not, TERMS("the sizes of one work-group were not swept"));

    double step = probe_result_value(probe, "items_per_step");
    double largest = series_largest(items, "items");
    if (step == 1)
        layer_leave_out(layer, "the work-items of a work-group run one after another");
    else if (step >= largest)
        layer_leave_out(layer, "no work-group is large enough to take a second step");

    if (isnan(step))
        layer_title(layer, "Within one work-group, time shows no regular steps");
    else if (step >= largest)
        layer_title(layer, "The largest work-group, of %s, takes no longer than one work-item",
                    phrase_number(largest));
    else if (step == 1)
        layer_title(layer, "Within one work-group, every further work-item costs time");
    else
        layer_title(layer, "Within one work-group, time steps up every %s work-items",
                    phrase_number(step));
    if (!isnan(step))
        layer_brief(layer, "%s", phrase_number(step));
    layer_setup(layer, "%s", saturation_kernel_words(probe));

    layer_text(layer, "x_words", TERMS("Work-items in the one work-group"));
    layer_number(layer, "period", step);
    layer_number(layer, "reported", (double)NAN);
    layer_number(layer, "last", last_shown(items, "items", step > 1 ? step : (double)NAN));
    layer_number(layer, "first_us", series_value(items, 0, "fastest_us"));
    return true;
}

/* The share of the best rate per work-group that each count of them reaches. */
static bool fill_efficiency(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *stairs = probe_result_series(probe, "staircase");
    double units = probe_result_value(probe, "compute_units");
    double wave_us = probe_result_value(probe, "wave_time");
    if (!(units >= 1 && wave_us > 0) || series_rows(stairs) < 2)
        return error_set(why_not, TERMS("it needs the number of compute units and the wave time"));

    if (fabs(first_step(probe, "staircase") - units) > 0)
        return error_set(why_not,
                         TERMS("the time does not step at one work-group per compute unit"));

    Series *table = layer_table(layer, "efficiency", "groups,waves,percent");
    for (size_t i = 0; i < series_rows(stairs); i++) {
        double groups = series_value(stairs, i, "groups");
        SERIES_ROW(
            table, {"groups", groups}, {"waves", groups / units},
            {"percent", 100 * groups / units * wave_us / series_value(stairs, i, "time_us")});
    }

    size_t row = series_find(table, "groups", units + 1);
    double past_full = series_value(table, row, "percent");
    bool steady =
        series_value(stairs, row, "high_us") < STEADY * series_value(stairs, row, "low_us");
    if (units == 1) {
        layer_title(layer, "With one compute unit, every wave is full");
        layer_leave_out(layer, "with one compute unit, every wave is full");
    } else if (steady && past_full > 0 && past_full < 100) {
        layer_title(layer, "One work-group past a full wave of %s, efficiency falls to %.0f%%",
                    phrase_number(units), past_full);
        layer_brief(layer, "%.0f%%", past_full);
    }
    layer_setup(layer, "wave: one work-group per compute unit");

    layer_number(layer, "period", units);
    layer_number(layer, "last", last_shown(stairs, "groups", units));
    return true;
}

/* In the order of the curves in saturation-kernels.gp. Returns the largest time up to `last`. */
static double add_other_staircases(Layer *layer, const ProbeResult *probe, double last)
{
    static const char *const NAMES[] = {"staircase", "staircase_double", "staircase_small",
                                        "staircase_tanh"};

    double highest = 1;
    for (size_t k = 0; k < COUNT_OF(NAMES); k++) {
        const Series *stairs = probe_result_series(probe, NAMES[k]);
        Series *table = layer_table(layer, NAMES[k], "groups,relative");
        for (size_t row = 0; row < series_rows(stairs); row++) {
            double groups = series_value(stairs, row, "groups");
            double relative =
                series_value(stairs, row, "fastest_us") / series_value(stairs, 0, "fastest_us");
            SERIES_ROW(table, {"groups", groups}, {"relative", relative});
            highest = groups <= last ? fmax(highest, relative) : highest;
        }
        if (table->row_count > 0)
            layer_panel(layer, k + 1);
    }
    return highest;
}

static bool fill_kernels(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *stairs = probe_result_series(probe, "staircase");
    if (series_rows(stairs) < 2 || series_rows(probe_result_series(probe, "staircase_double")) < 2)
        return error_set(why_not, "no second staircase was measured");

    double units = probe_result_value(probe, "compute_units");
    double step = first_step(probe, "staircase");
    double small_step = first_step(probe, "staircase_small");
    if (isnan(units)) {
        layer_title(layer, "The staircases confirm no count of compute units");
    } else if (step == units && small_step > units) {
        layer_title(layer, "Small work-groups share a compute unit: they step at %s, not %s",
                    phrase_number(small_step), phrase_number(units));
    } else {
        layer_title(layer,
                    "With work-groups twice the size, the steps show the same %s compute unit%s",
                    phrase_number(units), plural(units));
        layer_leave_out(layer, "the other staircases add nothing to the first");
    }

    if (!isnan(units))
        layer_brief(layer, "%s", phrase_number(units));

    bool small = series_rows(probe_result_series(probe, "staircase_small")) > 0;
    bool tanh = series_rows(probe_result_series(probe, "staircase_tanh")) > 0;
    layer_number(layer, "size", probe_result_parameter(probe, "group_size"));
    layer_number(layer, "small_size",
                 small ? probe_result_parameter(probe, "small_group_size") : (double)NAN);
    layer_number(layer, "tanh_size",
                 tanh ? probe_result_parameter(probe, "tanh_group_size") : (double)NAN);
    double period = units * (double)staircase_batch(probe, "staircase");
    double last = last_shown(stairs, "groups", period);
    layer_number(layer, "period", period);
    layer_number(layer, "last", last);
    layer_number(layer, "highest", add_other_staircases(layer, probe, last));
    return true;
}

const Figure saturation_figures[] = {
    {
        .name = "saturation-staircase",
        .subject = "Kernel time against the number of work-groups",
        .reading = "Each work-group fills one compute unit. While one is free, another work-group "
                   "costs nothing; once all are busy, the time steps up. The width of a step is "
                   "therefore the number of compute units. Dots are the fastest samples, scaled to "
                   "a fixed workload; bars span the intervals of the medians.",
        .overlay_title = "Compute units, from the width of the steps",
        .fill = fill_staircase,
    },
    {
        .name = "saturation-efficiency",
        .subject = "Wave efficiency against the number of work-groups",
        .reading = "Efficiency is the work done per unit of time, as a share of that in a full "
                   "wave. A last wave that is partly empty takes as long as a full one, so the "
                   "curve drops just past each multiple of the compute units, and less each time. "
                   "Launch whole waves, or many.",
        .overlay_title = "Efficiency one work-group past a full wave",
        .fill = fill_efficiency,
    },
    {
        .name = "saturation-throughput",
        .subject = "Throughput against the global size",
        .reading = "Each global size is spread over all compute units. Throughput doubles with the "
                   "size while lanes are idle, and levels off once all are busy. A smaller launch "
                   "leaves part of the device unused.",
        .overlay_title = "The global size at which throughput levels off",
        .fill = saturation_fill_throughput,
    },
    {
        .name = "saturation-items",
        .subject = "Time of a single work-group against its size",
        .reading = "One work-group runs on one compute unit. Work-items that it issues together "
                   "cost no more than one does, so the width of a step is how many that is. On a "
                   "GPU this is schedulers times sub-group size, which need not equal the lanes.",
        .script = "saturation-staircase",
        .overlay_title = "Work-items per step within one work-group",
        .fill = fill_items,
    },
    {
        .name = "saturation-kernels",
        .subject = "Staircases of other work-group sizes and of another kernel",
        .reading = "A step counts compute units only if one work-group fills one. The test is to "
                   "double the size: the steps must keep their width. Small work-groups may share "
                   "a compute unit at no cost and step later, and a dependent tanh loop may step "
                   "by less, so no count is taken from those two.",
        .overlay_title = "Compute units, and the staircases that test the count",
        .fill = fill_kernels,
    },
    {
        .name = "saturation-peak",
        .subject = "Arithmetic rate against the kernel's vector width",
        .reading = "The same FMA chains run on float, float2 and so on up to float16; an FMA "
                   "counts as two operations. Where the rate is level, scalar code fills the "
                   "lanes. Where it rises, the device needs vector types to reach its peak.",
        .overlay_title = "Peak FP32 rate",
        .fill = saturation_fill_peak,
    },
    {
        .name = "saturation-types",
        .subject = "The peak rate of each type of number",
        .reading = "A multiply-add counts as two operations. Cards for graphics have few FP64 "
                   "units, and half precision gains only in pairs.",
        .script = BARS_SCRIPT,
        .overlay_title = "FP64 as a share of the FP32 peak",
        .fill = saturation_fill_types,
    },
    {0},
};
