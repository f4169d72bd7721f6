/* A plot is a figure filled from results. How it looks is left to rendering. Plots are
 * temporary (see temp.h). */
#pragma once

#include "report/plots/figure.h"
#include "report/plots/labels.h"

/* With more, the legend would be larger than the plot. */
enum {
    PLOT_MAX_RESULTS = 32
};

/* The results that are drawn together, each with its label. */
typedef struct {
    Result *const *results;
    const Label *labels;
    size_t count;
} PlotInputs;

/* As given to layer_axis(). */
typedef struct {
    const char *name;
    const char *quantity;
    double low;
    double high;
} LayerAxis;

struct Layer {
    const Result *result;
    const ProbeResult *probe;
    size_t place; /* of the result, from 0; it keeps its colour where others are skipped */
    Label label;
    PlotInputs inputs;
    const char *title;
    const char *brief;    /* may be NULL */
    const char *setup;    /* may be NULL */
    const char *left_out; /* why it is not in the default set, or NULL */
    double height_share;  /* as given to layer_height() */
    double height_lines;
    double lines_per_overlay; /* on top of those, for each further layer of the plot */
    uint32_t panels;          /* bit k - 1 is set by layer_panel(k) */
    LayerAxis *axes;
    size_t axis_count;
    ProbeResult *data; /* tables as its series; numbers and texts as its parameters */
    const char **words;
    size_t word_count;
    size_t first_word; /* how many words the layers before it have */
};

typedef struct {
    const Figure *figure;
    const char *name; /* of its files, without an ending */
    Layer *layers;
    size_t layer_count; /* at least 1 */

    const char *title;  /* of a plot that words its own, in place of its layers'; or NULL */
    const char *remark; /* ends the subtitle; may be NULL */
} Plot;

typedef struct {
    Plot *plots;
    size_t count;

    /* "LABEL: REASON" for each result that has the probe but could not be drawn. */
    const char **skipped;
    size_t skipped_count;

    /* The same for each result about which the figure has nothing to say. Empty unless such plots
     * were to be left out. */
    const char **left_out;
    size_t left_out_count;
} PlotList;

/* What one figure makes of the results, which must outlive the list. With `leave_out`, the plots
 * that have nothing to say are not made. */
PlotList plot_list_make(const Probe *owner, const Figure *figure, PlotInputs inputs,
                        bool leave_out);

/* An empty layer of one of the results. `probe` may be NULL. */
Layer layer_make(const Figure *figure, PlotInputs inputs, size_t place, const ProbeResult *probe);

/* axes.c: hands each script the ranges of layer_axis(), widened to those of the other plots. */
void plot_list_share_axes(PlotList *list);
