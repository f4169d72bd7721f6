/* A plot is a figure filled from results. How it looks is left to rendering. */
#pragma once

#include "report/plots/figure.h"

/* With more, the legend would be larger than the plot. */
enum {
    PLOT_MAX_RESULTS = 32
};

struct Layer {
    const Result *result;
    const ProbeResult *probe;
    size_t place; /* of the result, from 0; it keeps its colour where others are skipped */
    char *label;  /* tells the result from the others */
    char *title;
    char *brief;         /* may be NULL */
    char *setup;         /* may be NULL */
    char *left_out;      /* why it is not in the default set, or NULL */
    double height_share; /* as given to layer_height() */
    double height_lines;
    double lines_per_overlay; /* on top of those, for each further layer of the plot */
    ProbeResult *data;        /* tables as its series; numbers and texts as its parameters */
    char **words;
    size_t word_count;
    size_t first_word; /* how many words the layers before it have */
};

typedef struct {
    const Figure *figure;
    char *name; /* of its files: the figure's, and the result's if each result has its own plot */
    Layer *layers;
    size_t layer_count; /* at least 1 */
} Plot;

typedef struct {
    Plot *plots;
    size_t count;
    char **skipped; /* for each result that has the probe but is in no plot: its label, and why */
    size_t skipped_count;
    char **left_out; /* the same, for those of which the figure has nothing to say */
    size_t left_out_count;
} PlotList;

/* What one figure makes of the results, which must outlive the list. `labels` has one for each.
 * The first gives the default set; the second also the plots that have nothing to say. */
PlotList plot_list_make(const Probe *owner, const Figure *figure, Result *const *results,
                        char *const *labels, size_t count);
PlotList plot_list_make_all(const Probe *owner, const Figure *figure, Result *const *results,
                            char *const *labels, size_t count);
void plot_list_free(PlotList *list);

void layer_free(Layer *layer);

/* The shortest names that tell the results apart, to labels_free(). */
char **labels_make(Result *const *results, size_t count);
void labels_free(char **labels, size_t count);

/* Clean text with an ellipsis for its middle, if it has more than `limit` characters; to free(). */
char *label_shortened(const char *text, size_t limit);

/* "OpenCL" for "opencl", and so on; an unknown backend goes by its own name. */
const char *backend_title(const char *backend);
