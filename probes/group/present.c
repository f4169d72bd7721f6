#include "probes/group/group.h"

#include <math.h>

#include "core/integers.h"
#include "harness/timing/variants.h"
#include "report/plots/charts.h"

static bool fill_banks(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *series = probe_result_series(probe, "local_words");
    Series *even = layer_table(layer, "even", "stride,gbps,low,high");
    Series *odd = layer_table(layer, "odd", "stride,gbps,low,high");
    for (size_t row = 0; row < series_rows(series); row++) {
        uint64_t stride = whole_or_zero(series_value(series, row, "stride"));
        Estimate gbps = variant_estimate(series, row, "gbps");
        SERIES_ROW(is_power_of_two(stride) ? even : odd, {"stride", (double)stride},
                   ESTIMATE_CELLS("gbps", gbps));
    }

    double banks = probe_result_value(probe, "local_banks");
    double slowdown = series_largest(even, "gbps") /
                      series_value(even, series_find(even, "stride", banks), "gbps");
    if (slowdown > 1 && isfinite(slowdown)) {
        layer_title(layer, "Local memory has %s banks: at that stride it is %.0f times slower",
                    phrase_number(banks), slowdown);
        layer_brief(layer, "%s", phrase_number(banks));
    } else {
        layer_title(layer, "The rate of local memory shows no clear number of banks");
    }
    layer_setup(layer, "4-byte loads on a full device");

    CurveAxes axes = {TERMS("Stride between neighbouring work-items (words)"), "GB/s", "stride",
                      .y_column = "gbps"};
    Curve curves[] = {{"A power of two", even}, {"One word more", odd}};
    return chart_curves(layer, &axes, curves, COUNT_OF(curves)) > 1 ||
           error_set(why_not, "the rate by stride was not measured");
}

static bool fill_barriers(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    double time_ns = probe_result_value(probe, "barrier_time");
    if (time_ns > 0) {
        layer_title(layer, "A barrier takes %s ns in a work-group of %d", phrase_number(time_ns),
                    USUAL_BARRIER_ITEMS);
        layer_brief(layer, "%s ns", phrase_number(time_ns));
    }
    layer_setup(layer, "one work-group, with no work between its barriers");

    CurveAxes axes = {TERMS("Work-items in the work-group"), "Time of a barrier (ns)", "group_size",
                      .y_column = "time_ns"};
    Curve curve = {"Barrier", probe_result_series(probe, "group_barriers")};
    return chart_curves(layer, &axes, &curve, 1) > 1 ||
           error_set(why_not, "too few barriers were timed steadily");
}

static bool fill_atomics(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    static const Bar BARS[] = {
        {"Local memory, an address each", "spread_local_atomics_per_us"},
        {"Global memory, an address each", "spread_global_atomics_per_us"},
        {"Local memory, one address", "local_atomics_per_us"},
        {"Global memory, one address", "global_atomics_per_us"},
    };

    double global = probe_result_value(probe, "global_atomics_per_us");
    double gain = probe_result_value(probe, "local_atomics_per_us") / global;
    if (gain > 0 && isfinite(gain)) {
        layer_title(
            layer,
            TERMS("On one address, atomics are %s times as fast in local memory as in global"),
            phrase_number(gain));
        layer_brief(layer, "%s×", phrase_number(gain));
    }
    layer_setup(layer, TERMS("on all compute units; each work-group has its own local memory"));

    BarAxis axis = {"Atomic additions per µs", "", NAN};
    return chart_bars(layer, &axis, probe, BARS, COUNT_OF(BARS)) > 0 ||
           error_set(why_not, "no rate of atomics is settled");
}

const Figure group_figures[] = {
    {
        .name = "group-banks",
        .subject = "The read rate of local memory against the stride between work-items",
        .reading = "Loads that meet in one bank are served one after another, so the rate halves "
                   "as the stride doubles, until all work-items share a bank. One word of padding "
                   "in each row of a tile spreads them again.",
        .script = CURVES_SCRIPT,
        .overlay_title = "Banks of local memory",
        .fill = fill_banks,
    },
    {
        .name = "group-barriers",
        .subject = "The time of a barrier against the size of the work-group",
        .reading = "This is the least that a barrier costs. In a real kernel it also waits for the "
                   "slowest work-item, while other work-groups may use the compute unit.",
        .script = CURVES_SCRIPT,
        .overlay_title = "A barrier in a work-group of 256",
        .fill = fill_barriers,
    },
    {
        .name = "group-atomics",
        .subject = "Atomic additions per microsecond, in local memory and in global memory",
        .reading = "Atomics on one address take turns. A reduction or a histogram gains by adding "
                   "in local memory first, and to global memory once for each work-group.",
        .script = BARS_SCRIPT,
        .overlay_title = "Atomics on one address, local memory's rate over global memory's",
        .fill = fill_atomics,
    },
    {0},
};
