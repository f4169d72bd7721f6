/* The figures of the rates. */
#include "core/text.h"
#include "probes/saturation/present.h"

#include <math.h>

#include "report/plots/charts.h"

/* Rates within this share of each other are alike. */
static const double ALIKE = 0.95;

static const char *rate_text(double gflops)
{
    bool tera = gflops >= 1e4;
    return temp_format("%s %cFLOP/s", phrase_number(tera ? gflops / 1e3 : gflops),
                       tera ? 'T' : 'G');
}

bool saturation_fill_throughput(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *rates = probe_result_series(probe, "throughput");
    if (layer_series(layer, "rates", rates, "global,gflops,low,high") < 2)
        return error_set(why_not, "throughput was not measured");

    double items = probe_result_value(probe, "saturation_items");
    double first = series_value(rates, 0, "global");
    if (isnan(items)) {
        layer_title(layer, "Throughput levels off at no clear global size");
    } else {
        layer_title(layer, "Throughput levels off at %s work-item%s", phrase_number(items),
                    plural(items));
        layer_brief(layer, "%s", phrase_number(items));
    }
    if (items == first)
        layer_leave_out(layer, "one work-item on each compute unit already fills the device");
    layer_setup(layer, "%s", saturation_kernel_words(probe));

    layer_number(layer, "level_at", items);
    layer_number(layer, "first", first);
    layer_number(layer, "last", series_largest(rates, "global"));
    layer_number(layer, "best", series_largest(rates, "gflops"));
    return true;
}

bool saturation_fill_peak(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *rates = probe_result_series(probe, "peak");
    double peak = probe_result_value(probe, "peak_gflops");
    if (series_rows(rates) == 0 || !(peak > 0))
        return error_set(why_not, "the peak rate was not measured");

    /* The other form of FMA gets a place, before float, only where it sets the peak. */
    Series *table = layer_table(layer, "rates", "place,gflops,type");
    bool by_form = series_largest(rates, "gflops") < ALIKE * peak;
    if (by_form)
        SERIES_ROW(table, {"place", -1}, {"gflops", peak},
                   {"type", layer_word(layer, "x += y * k")});
    for (size_t row = 0; row < series_rows(rates); row++) {
        double width = series_value(rates, row, "width");
        const char *type = width > 1 ? temp_format("float%.4g", width) : "float";
        SERIES_ROW(table, {"place", log2(width)}, {"gflops", series_value(rates, row, "gflops")},
                   {"type", layer_word(layer, type)});
    }

    double share = series_value(rates, series_find(rates, "width", 1), "gflops") / peak;
    if (share >= ALIKE)
        layer_title(layer, "Scalar code reaches the peak of %s", rate_text(peak));
    else if (by_form)
        layer_title(layer, "Only one form of FMA reaches the peak of %s", rate_text(peak));
    else if (share > 0)
        layer_title(layer, "The peak of %s needs vector types: scalar code reaches %.0f%%",
                    rate_text(peak), 100 * share);
    else
        layer_title(layer, "The peak is %s", rate_text(peak));
    layer_brief(layer, "%s", rate_text(peak));
    layer_setup(layer, "FP32 FMAs on a full device");

    layer_number(layer, "best", peak);
    layer_number(layer, "first", by_form ? -1 : 0);
    return true;
}

bool saturation_fill_types(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    static const Bar BARS[] = {{"FP16", "peak_gflops_fp16"},
                               {"FP32", "peak_gflops"},
                               {"FP64", "peak_gflops_fp64"},
                               {"INT32", "peak_giops"}};

    double share =
        probe_result_value(probe, "peak_gflops_fp64") / probe_result_value(probe, "peak_gflops");
    if (share > 0 && isfinite(share)) {
        layer_title(layer, "Double precision runs at %s%% of the single-precision rate",
                    phrase_number(100 * share));
        layer_brief(layer, "%s%%", phrase_number(100 * share));
    }
    layer_setup(layer, "multiply-adds on a full device, without tensor cores");

    BarAxis axis = {"Billions of operations a second", "", NAN};
    return chart_bars(layer, &axis, probe, BARS, COUNT_OF(BARS)) > 1 ||
           error_set(why_not, "the peaks of other types than FP32 are not settled");
}
