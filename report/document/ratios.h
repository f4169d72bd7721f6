/* The key findings of several results, each as a multiple of the first result's. They are those
 * that the probes declare for the summary. Everything here is temporary (see temp.h). */
#pragma once

#include "report/plots/plot.h"
#include "report/plots/style.h"
#include "report/summary/key_findings.h"

/* Each result has a colour of its own up to here. */
enum {
    RATIOS_MAX_RESULTS = 8
};

typedef enum {
    RATIO_NONE,     /* there is no ratio to give */
    RATIO_SAME,     /* equal, or within what runs usually differ by */
    RATIO_DOUBTFUL, /* the intervals are too wide to tell, or a run was disturbed */
    RATIO_DIFFERS
} RatioKind;

/* One finding of one result. */
typedef struct {
    RatioKind kind; /* RATIO_NONE for the first result itself */
    double ratio;   /* NaN for RATIO_NONE */

    /* It has a value only if that can be set against the first of its row, which need not be the
     * first result's. Otherwise these are NaN and NULL, and `why_not` says why in a few words. */
    double value;
    const char *value_text;
    const char *why_not;
} Ratio;

typedef struct {
    KeyFinding key;
    Ratio *ratios; /* one for each result */
} RatioRow;

typedef struct {
    RatioRow *rows; /* by their part of the summary */
    size_t count;
} RatioTable;

/* Leaves out the findings that are texts, and those of which no result has a sound value. */
RatioTable ratio_table_make(PlotInputs inputs);

/* "1.45×", "0.0031×" or "212×". */
const char *ratio_text(double ratio);

/* The largest difference that is sure and that the devices cause, as a sentence with no full stop.
 */
const char *ratio_table_title(RatioTable table, PlotInputs inputs);

/* ratios_plot.c: the figure, which belongs to no probe. Its one plot is laid out for the style's
 * width and font; the list is empty, with the reason, if the results do not allow it. */
extern const Figure RATIOS_FIGURE;
PlotList ratios_plot(PlotInputs inputs, const PlotStyle *style);
