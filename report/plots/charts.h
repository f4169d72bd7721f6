/* Two plain charts, for figures that need no script of their own. */
#pragma once

#include "report/plots/figure.h"

/* Named curves over logarithmic x. Overlaid, each curve has a panel. */
#define CURVES_SCRIPT "chart-curves"

typedef struct {
    const char *x_label;
    const char *y_label;
    const char *x_column; /* of each curve's series, which also has time_us, low_us and high_us */

    /* Times are drawn over those of this series at the same x, on a linear axis; or NULL. */
    const Series *baseline;

    /* A column to draw in place of the times, with its interval in "low" and "high"; or NULL. */
    const char *y_column;
} CurveAxes;

typedef struct {
    const char *name;
    const Series *series; /* may be NULL, and the curve is then left out */
} Curve;

/* Returns the points drawn. */
size_t chart_curves(Layer *layer, const CurveAxes *axes, const Curve *curves, size_t count);

/* A bar for each of a probe's findings, from top to bottom; results may be overlaid. */
#define BARS_SCRIPT "chart-bars"

typedef struct {
    const char *name; /* a constant, which is shown in the vocabulary */
    const char *finding;
} Bar;

typedef struct {
    const char *label;
    const char *suffix; /* after the number beside a bar */
    double ideal;       /* marked by a line, or NaN */
} BarAxis;

/* An inconclusive finding keeps its row, and says so. A row is left out where every result lacks
 * the finding or does not support it. Returns the bars drawn. */
size_t chart_bars(Layer *layer, const BarAxis *axis, const ProbeResult *probe, const Bar *bars,
                  size_t count);
