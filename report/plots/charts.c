#include "report/plots/charts.h"

#include <math.h>

#include "report/finding_text.h"
#include "report/plots/plot.h"

static void add_points(Series *points, const CurveAxes *axes, const Series *series, size_t curve)
{
    for (size_t row = 0; row < series_rows(series); row++) {
        double x = series_value(series, row, axes->x_column);
        size_t base_row = series_find(axes->baseline, axes->x_column, x);
        double base_us = axes->baseline ? series_value(axes->baseline, base_row, "time_us") : 1;

        Estimate y = axes->y_column ? series_estimate(series, row, axes->y_column, "low", "high")
                                    : series_estimate(series, row, "time_us", "low_us", "high_us");
        y = estimate_scaled(y, 1 / base_us);
        if (x > 0 && y.value > 0 && isfinite(y.value))
            SERIES_ROW(points, {"curve", (double)curve}, {"x", x}, ESTIMATE_CELLS("y", y));
    }
}

size_t chart_curves(Layer *layer, const CurveAxes *axes, const Curve *curves, size_t count)
{
    Series *points = layer_table(layer, "curves", "curve,x,y,low,high");

    /* A curve keeps its number, and so its colour, whichever others are missing. */
    for (size_t i = 0; i < count; i++) {
        size_t before = points->row_count;
        add_points(points, axes, curves[i].series, i + 1);

        bool drawn = points->row_count > before;
        double word = layer_word(layer, drawn ? curves[i].name : "");
        if (i == 0)
            layer_number(layer, "first_name", word);
        if (drawn && curves[i].series != axes->baseline)
            layer_panel(layer, i + 1);
    }

    layer_number(layer, "curve_count", (double)count);
    layer_number(layer, "relative", axes->baseline != NULL);
    layer_number(layer, "first", series_smallest(points, "x"));
    layer_number(layer, "last", series_largest(points, "x"));
    layer_number(layer, "lowest", series_smallest(points, "y"));
    layer_number(layer, "highest", series_largest(points, "y"));
    layer_text(layer, "x_words", axes->x_label);
    layer_text(layer, "y_words", axes->y_label);
    return points->row_count;
}

static const char *bar_note(const Finding *finding, double value, const char *suffix)
{
    if (value > 0)
        return temp_format("%s%s", phrase_number(value), suffix);
    if (!finding)
        return "not measured";
    return finding_is_unsupported(finding) ? "unsupported" : "inconclusive";
}

size_t chart_bars(Layer *layer, const BarAxis *axis, const ProbeResult *probe, const Bar *bars,
                  size_t count)
{
    const double axis_lines = 6;
    const double lines_per_row = 1.9;
    const double lines_per_further_bar = 0.9;

    Series *table = layer_table(layer, "bars", "row,value,low,high,name,note");
    char *wanted = temp_array(count + 1, 1); /* '1' for each row that this layer needs shown */
    size_t wanted_count = 0;
    size_t drawn = 0;

    for (size_t row = 0; row < count; row++) {
        const Finding *finding = probe_result_finding(probe, bars[row].finding);
        bool settled = finding && finding->estimate.value > 0;
        Estimate value = settled ? finding->estimate : estimate_exact(0);
        drawn += settled;

        bool tried = finding && !finding_is_unsupported(finding);
        wanted[row] = tried ? '1' : '0';
        wanted_count += tried;

        const char *note = bar_note(finding, value.value, axis->suffix);
        double name_word = layer_word(layer, terms_of(bars[row].name));
        SERIES_ROW(table, {"row", (double)row}, ESTIMATE_CELLS("value", value), {"name", name_word},
                   {"note", layer_word(layer, note)});
    }

    layer_height(layer, 0, axis_lines + lines_per_row * (double)wanted_count);
    layer->lines_per_overlay = lines_per_further_bar * (double)wanted_count;
    layer_text(layer, "wanted", wanted);
    layer_number(layer, "rows", (double)count);
    layer_number(layer, "longest", fmax(series_largest(table, "high"), axis->ideal));
    layer_number(layer, "ideal", axis->ideal);
    layer_text(layer, "x_words", axis->label);
    return drawn;
}
