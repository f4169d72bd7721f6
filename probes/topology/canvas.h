/* Boxes and words for topology-map.gp to draw. Lengths are the pixels of a page that is
 * CANVAS_WIDTH wide, from its top left corner; the script scales them, and the fonts, to the real
 * page. */
#pragma once

#include "probes/topology/topology.h"
#include "report/plots/figure.h"

enum {
    CANVAS_WIDTH = 800
};

typedef struct {
    double x;
    double y;
    double width;
    double height;
} Box;

/* These three lists are as in the script. Boxes are drawn in this order, the last on top. */
typedef enum {
    BOX_LINK,
    BOX_MEMORY,
    BOX_CHIP,
    BOX_CACHE,
    BOX_PARTITION,
    BOX_CLUSTER_SET,
    BOX_NO_SET,
    BOX_PAIR,
    BOX_UNIT
} BoxStyle;

typedef enum {
    TEXT_HEADING,
    TEXT_FIGURES,
    TEXT_HEADING_ON_DARK,
    TEXT_FIGURES_ON_DARK,
    TEXT_NOTE,
    TEXT_UNIT_ID
} TextStyle;

typedef enum {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT
} Alignment;

typedef struct {
    Layer *layer;
    Series *outlines;
    Series *cells;
    Series *words;
    size_t hue; /* of the boxes that follow, from 1; 0 for the page's own grey */
} Canvas;

Canvas canvas_open(Layer *layer);
void canvas_close(const Canvas *canvas, double height);

void canvas_box(const Canvas *canvas, BoxStyle style, Box box);

/* `y` is the middle of the line. The text may be NULL. */
void canvas_text(const Canvas *canvas, TextStyle style, Alignment alignment, double x, double y,
                 const char *text);

/* map_units.c: draws the partitions and all within them, across `room` from its top. Where the chip
 * has no units, it draws `blank_units` with no ids. Returns the height that it took. */
double map_draw_units(Canvas *canvas, const Chip *chip, size_t blank_units, Box room);

/* map.c */
bool topology_fill_map(Layer *layer, const ProbeResult *probe, Error *why_not);
