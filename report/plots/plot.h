/* A plot is a figure filled from results. How it looks is left to rendering. Plots and
 * labels are temporary (see temp.h). */
#pragma once

#include "report/plots/figure.h"

/* With more, the legend would be larger than the plot. */
enum {
    PLOT_MAX_RESULTS = 32
};

struct Layer {
    const Result *result;
    const ProbeResult *probe;
    size_t place;      /* of the result, from 0; it keeps its colour where others are skipped */
    const char *label; /* tells the result from the others */
    const char *title;
    const char *brief;    /* may be NULL */
    const char *setup;    /* may be NULL */
    const char *left_out; /* why it is not in the default set, or NULL */
    double height_share;  /* as given to layer_height() */
    double height_lines;
    double lines_per_overlay; /* on top of those, for each further layer of the plot */
    ProbeResult *data;        /* tables as its series; numbers and texts as its parameters */
    const char **words;
    size_t word_count;
    size_t first_word; /* how many words the layers before it have */
};

typedef struct {
    const Figure *figure;
    const char *name; /* of its files, without an ending */
    Layer *layers;
    size_t layer_count; /* at least 1 */
} Plot;

typedef struct {
    Plot *plots;
    size_t count;

    /* "LABEL: REASON" for each result that has the probe but could not be drawn. */
    const char **skipped;
    size_t skipped_count;

    /* The same for each result about which the figure has nothing to say. */
    const char **left_out;
    size_t left_out_count;
} PlotList;

/* What one figure makes of the results, which must outlive the list. `labels` has one for each. */
PlotList plot_list_make(const Probe *owner, const Figure *figure, Result *const *results,
                        const char *const *labels, size_t count);

/* Moves the plots that have nothing to say from `plots` to `left_out`. */
void plot_list_leave_out(PlotList *list);

/* The shortest names that tell the results apart. */
const char **labels_make(Result *const *results, size_t count);

/* Clean text with an ellipsis for its middle, if it has more than `limit` characters. */
const char *label_shortened(const char *text, size_t limit);

/* "OpenCL" for "opencl", and so on; an unknown backend goes by its own name. */
const char *backend_title(const char *backend);
