/* Where the work-groups of one launch lie, from the ids that its work-items recorded. */
#pragma once

#include "core/shape.h"
#include "report/plots/figure.h"

/* The smallest box around a work-group's items. Positions leave out the launch's offset. */
typedef struct {
    uint32_t group[MAX_DIMS];
    uint32_t first[MAX_DIMS];
    uint32_t last[MAX_DIMS];
    uint64_t items;
} Tile;

typedef struct {
    Tile *tiles; /* temporary */
    size_t count;
    Shape extent; /* of all tiles; this and the next are set by tiling_finish() */
    Shape local;  /* the largest tile's */
} Tiling;

/* Adds a part of a work-group, such as one item. */
void tiling_add(Tiling *tiling, Tile part);

/* Joins the parts of each work-group. Returns whether the work-groups are full boxes whose items
 * add up to their extent, within MAX_SHAPE_ITEMS. */
bool tiling_finish(Tiling *tiling, uint32_t dims);

/* Fills in a layer for split-example.gp. What lies outside `global` is padding. `chooser` opens
 * the title ("The driver picks"), or is NULL if the local size was given. */
void tiling_draw(Layer *layer, const Tiling *tiling, Shape global, Shape offset,
                 const char *chooser);

/* For titles: "1,920×1,080". */
const char *shape_phrase(Shape shape);
