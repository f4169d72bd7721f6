/* What a figure is, and what it may hand to its gnuplot script.
 *
 * A probe lists its figures in its descriptor, and the figure NAME is drawn by NAME.gp in its
 * folder. `plot` and `report` need nothing else.
 *
 * Each result gives a figure one layer. What fill() puts in layer i (from 1) reaches the script as:
 *
 *     layer_series(layer, "stairs", ...)  plot data index stairs[i] using 'groups':'time_us'
 *     layer_number(layer, "units", 132)   units[i], NaN if this layer did not set it
 *     layer_text(layer, "clock", "host")  clock[i], empty if this layer did not set it
 *     layer_word(layer, "graph")          a number for a cell; word_at(column('mode')) is its text
 *
 * Set each name in every layer, even with no rows or as NaN. The script also has `layers` (their
 * count), `label[i]` (for the key of an overlay) and what scripts/common.gp defines. Terminal,
 * title, subtitle and legend are set already, and the author's ranges are put before each line that
 * starts with "plot ". In a script, put column names in 'single quotes' and words for readers in
 * "double quotes".
 *
 * A descriptor's texts, a script's words for readers, and the formats of layer_title() and its like
 * are shown in the vocabulary. Any other text is shown as it is, so mark its terms with TERMS(). */
#pragma once

#include "core/result.h"
#include "core/temp.h"
#include "core/vocabulary.h"
#include "report/phrase.h"

typedef struct Layer Layer;

typedef struct Figure {
    const char *name;    /* "PROBE-WHAT": of its script and its files, and for --figure */
    const char *subject; /* what it shows, in one line with no full stop */
    const char *reading; /* how to read it: a short paragraph that holds for any device */

    /* The script of another figure that draws this one too, or NULL. */
    const char *script;

    /* Opens the title of an overlay, which goes on with the layers' briefs. NULL if the figure
     * cannot overlay results: each then gets a plot of its own, `layers` is 1, and the
     * ranges come from layer_axis(). */
    const char *overlay_title;

    /* For a probe that keeps what it finished before a fault. */
    bool draws_failed;

    /* Sets the title and the data, or says why there is nothing to draw. The probe is ok,
     * inconclusive or as above, but a stored result may hold anything. */
    bool (*fill)(Layer *layer, const ProbeResult *probe, Error *why_not);
} Figure;

const DeviceRecord *layer_device(const Layer *layer);

/* Another probe of the same result, for a figure that joins several; NULL if it has none. */
const ProbeResult *layer_probe(const Layer *layer, const char *name);

/* The layer's probe in every result that is drawn, its own too; the list ends in NULL. */
const ProbeResult *const *layer_peers(const Layer *layer);

/* The texts around a layer. Each is set by the macro of its name below, with a printf format. */
typedef enum {
    /* The finding, as a sentence with no full stop. If it is unsettled, say so: never print a NaN.
     */
    LAYER_TITLE,

    /* Optional: the finding in two or three words ("132", "3.6 µs"), for an overlay's title and
     * key. */
    LAYER_BRIEF,

    /* Optional: what was run ("work-groups of 256"), for the subtitle. */
    LAYER_SETUP,

    /* Optional: why the figure has nothing to say for this device ("every size gets the same
     * work-group"). It is then drawn only when it is asked for by name, or over a result for which
     * it does say something; so fill() still sets the title and the data. */
    LAYER_LEFT_OUT
} LayerCaption;

void layer_caption(Layer *layer, LayerCaption which, const char *format, ...) PRINTF_LIKE(3, 4);
#define layer_title(layer, ...) layer_caption((layer), LAYER_TITLE, __VA_ARGS__)
#define layer_brief(layer, ...) layer_caption((layer), LAYER_BRIEF, __VA_ARGS__)
#define layer_setup(layer, ...) layer_caption((layer), LAYER_SETUP, __VA_ARGS__)
#define layer_leave_out(layer, ...) layer_caption((layer), LAYER_LEFT_OUT, __VA_ARGS__)

/* Optional: the room under the title, in place of the usual one. It is the larger of a share of
 * the width (for a map) and a number of lines of text (for rows); either may be 0. */
void layer_height(Layer *layer, double share_of_width, double lines);

/* For a figure of several curves: this layer has points on curve k, from 1 to 8. An overlay has a
 * panel for each curve that any layer has; scripts/common.gp says how to draw them. */
void layer_panel(Layer *layer, size_t curve);

/* For a figure that gets a plot for each result: the range that this layer needs. The script has
 * NAME_low[1] and NAME_high[1], which also hold the other results that measure the same `quantity`,
 * unless they differ so much that the smaller could not be read. Both texts are constants. */
void layer_axis(Layer *layer, const char *name, const char *quantity, double low, double high);

/* A table of the comma-separated `columns` of a stored series, which may be NULL. Rows that lack
 * one of the first two columns are left out. Returns the rows that are left. */
size_t layer_series(Layer *layer, const char *name, const Series *series, const char *columns);

/* An empty table, to fill with SERIES_ROW(). */
Series *layer_table(Layer *layer, const char *name, const char *columns);

void layer_number(Layer *layer, const char *name, double value);

/* Any text is safe in these two. */
void layer_text(Layer *layer, const char *name, const char *text);
double layer_word(Layer *layer, const char *text);
