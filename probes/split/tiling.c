#include "probes/split/tiling.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"

enum {
    /* What can be told apart along one side of the picture. */
    MAX_LINED_ITEMS = 128,
    MAX_OUTLINED_GROUPS = 40,
    MAX_TICKS = 10,
    MAX_LABELS_ACROSS = 10,
    MAX_LABELS_DOWN = 24,
};

/* The height of a line of text, as a share of the picture's width. */
static const double LINE_OF_WIDTH = 0.03;

static int by_group(const void *left, const void *right)
{
    const Tile *a = left;
    const Tile *b = right;
    for (size_t d = MAX_DIMS; d-- > 0;) {
        if (a->group[d] != b->group[d])
            return a->group[d] < b->group[d] ? -1 : 1;
    }
    return 0;
}

static void join(Tile *tile, const Tile *part)
{
    for (size_t d = 0; d < MAX_DIMS; d++) {
        tile->first[d] = (uint32_t)min_u64(tile->first[d], part->first[d]);
        tile->last[d] = (uint32_t)max_u64(tile->last[d], part->last[d]);
    }
    tile->items += part->items;
}

void tiling_add(Tiling *tiling, Tile part)
{
    if (tiling->count > 0 && by_group(&tiling->tiles[tiling->count - 1], &part) == 0)
        join(&tiling->tiles[tiling->count - 1], &part);
    else
        TEMP_APPEND(tiling->tiles, tiling->count) = part;
}

bool tiling_finish(Tiling *tiling, uint32_t dims)
{
    if (tiling->count == 0)
        return false;
    qsort(tiling->tiles, tiling->count, sizeof *tiling->tiles, by_group);

    size_t kept = 1;
    for (size_t i = 1; i < tiling->count; i++) {
        if (by_group(&tiling->tiles[kept - 1], &tiling->tiles[i]) == 0)
            join(&tiling->tiles[kept - 1], &tiling->tiles[i]);
        else
            tiling->tiles[kept++] = tiling->tiles[i];
    }
    tiling->count = kept;

    /* In doubles, since a stored result may hold any sizes. */
    double all_items = 0;
    tiling->extent = tiling->local = (Shape){dims, {1, 1, 1}};
    for (const Tile *tile = tiling->tiles; tile < tiling->tiles + kept; tile++) {
        double items = 1;
        for (size_t d = 0; d < MAX_DIMS; d++) {
            if (tile->last[d] < tile->first[d] || (d >= dims && tile->last[d] > 0))
                return false;

            uint64_t side = (uint64_t)tile->last[d] - tile->first[d] + 1;
            tiling->local.size[d] = max_u64(tiling->local.size[d], side);
            tiling->extent.size[d] = max_u64(tiling->extent.size[d], tile->first[d] + side);
            items *= (double)side;
        }
        if (items != (double)tile->items)
            return false;
        all_items += items;
    }

    const uint64_t *extent = tiling->extent.size;
    return all_items <= (double)MAX_SHAPE_ITEMS &&
           all_items == (double)extent[0] * (double)extent[1] * (double)extent[2];
}

const char *shape_phrase(Shape shape)
{
    const char *text = NULL;
    for (size_t d = 0; d < shape.dims; d++)
        text = temp_join(text, "×", phrase_number((double)shape.size[d]));
    return text;
}

/* A 3D launch is drawn as one slice for each layer of work-groups, side by side and in rows. */
typedef struct {
    const Tiling *tiling;
    Shape global;
    uint64_t slices;
    uint64_t across;
    double step[2]; /* from one slice to the next */
    double size[2]; /* of the picture */
    double shape;   /* its height over its width, as drawn */
} Layout;

static Layout lay_out(const Tiling *tiling, Shape global)
{
    const double wanted_width_over_height = 2;
    const double tallest_shape = 4;

    Layout layout = {tiling, global, divide_up(tiling->extent.size[2], tiling->local.size[2]),
                     .across = 1};
    double width = (double)tiling->extent.size[0];
    double height = (double)tiling->extent.size[1];
    double across = ceil(sqrt(wanted_width_over_height * (double)layout.slices * height / width));
    layout.across = min_u64((uint64_t)across, layout.slices);

    double gap = (double)layout.across * width / 16;
    layout.step[0] = width + gap / 2;
    layout.step[1] = height + gap;
    layout.size[0] = (double)(layout.across - 1) * layout.step[0] + width;
    layout.size[1] =
        (double)(divide_up(layout.slices, layout.across) - 1) * layout.step[1] + height;

    /* Items are square, unless that leaves a row of work-groups no room for its name. */
    double rows = layout.size[1] / (double)tiling->local.size[1];
    double least_shape = fmax(2, rows <= MAX_LABELS_DOWN ? rows : MAX_TICKS) * LINE_OF_WIDTH;
    layout.shape = fmin(fmax(layout.size[1] / layout.size[0], least_shape), tallest_shape);
    return layout;
}

static double slice_start(const Layout *layout, uint64_t slice, size_t d)
{
    uint64_t place = d == 0 ? slice % layout->across : slice / layout->across;
    return (double)place * layout->step[d];
}

static void add_tiles(Layer *layer, const Layout *layout)
{
    const Tiling *tiling = layout->tiling;
    Series *table =
        layer_table(layer, "tiles", "left,top,right,bottom,work_right,work_bottom,dark,name");
    bool named = layout->size[0] <= MAX_LABELS_ACROSS * (double)tiling->local.size[0] &&
                 layout->size[1] <= MAX_LABELS_DOWN * (double)tiling->local.size[1];

    for (const Tile *tile = tiling->tiles; tile < tiling->tiles + tiling->count; tile++) {
        uint64_t slice = tile->first[2] / tiling->local.size[2];
        double x = slice_start(layout, slice, 0);
        double y = slice_start(layout, slice, 1);

        const char *name = NULL;
        for (size_t d = 0; named && d < tiling->extent.dims; d++)
            name = temp_format("%s%s%u", d ? name : "", d ? "," : "", tile->group[d]);

        SERIES_ROW(table, {"left", x + tile->first[0]}, {"top", y + tile->first[1]},
                   {"right", x + tile->last[0] + 1}, {"bottom", y + tile->last[1] + 1},
                   {"work_right", x + fmin(tile->last[0] + 1.0, (double)layout->global.size[0])},
                   {"work_bottom", y + fmin(tile->last[1] + 1.0, (double)layout->global.size[1])},
                   {"dark", (tile->group[0] + tile->group[1] + tile->group[2]) % 2},
                   {"name", name ? layer_word(layer, name) : (double)NAN});
    }
}

/* Returns whether items are large enough to have lines between them. */
static bool add_item_lines(Layer *layer, const Layout *layout)
{
    Series *table = layer_table(layer, "edges", "x,y,across,down");
    double width = (double)layout->tiling->extent.size[0];
    double height = (double)layout->tiling->extent.size[1];
    bool lined = fmax(layout->size[0], layout->size[1]) <= MAX_LINED_ITEMS;

    /* The first line of each is always there, so that the table is never empty. */
    for (uint64_t slice = 0; slice < (lined ? layout->slices : 1); slice++) {
        double left = slice_start(layout, slice, 0);
        double top = slice_start(layout, slice, 1);
        for (uint64_t x = 0; x < (lined ? layout->tiling->extent.size[0] : 1); x++)
            SERIES_ROW(table, {"x", left + (double)x}, {"y", top}, {"across", 0}, {"down", height});
        for (uint64_t y = 1; lined && y < layout->tiling->extent.size[1]; y++)
            SERIES_ROW(table, {"x", left}, {"y", top + (double)y}, {"across", width}, {"down", 0});
    }
    return lined;
}

/* Global ids along the first slice, at the first item of a work-group where they are not too few.
 */
static void add_ticks(Layer *layer, const Layout *layout, Shape offset, size_t d)
{
    Series *table = layer_table(layer, d == 0 ? "x_ticks" : "y_ticks", "at,id");
    uint64_t extent = layout->tiling->extent.size[d];
    uint64_t step = layout->tiling->local.size[d] < extent ? layout->tiling->local.size[d] : 1;
    double ticks = d == 0 ? MAX_TICKS : fmin(MAX_TICKS, layout->shape / LINE_OF_WIDTH);
    while ((double)step * ticks < layout->size[d])
        step *= 2;

    for (uint64_t id = 0; id < extent; id += step)
        SERIES_ROW(table, {"at", (double)id + 0.5}, {"id", (double)(id + offset.size[d])});
}

static void add_slice_names(Layer *layer, const Layout *layout, Shape offset)
{
    Series *table = layer_table(layer, "slices", "x,y,name");
    uint64_t depth = layout->tiling->local.size[2];
    bool named = layout->global.dims == MAX_DIMS && layout->across <= MAX_LABELS_ACROSS / 2;

    for (uint64_t slice = 0; slice < (named ? min_u64(layout->slices, MAX_LINED_ITEMS) : 1);
         slice++) {
        uint64_t last = min_u64((slice + 1) * depth, layout->global.size[2]) - 1;
        const char *name = temp_format("z = %.0f", (double)(offset.size[2] + slice * depth));
        if (last > slice * depth)
            name = temp_format("%s to %.0f", name, (double)(offset.size[2] + last));
        SERIES_ROW(table, {"x", slice_start(layout, slice, 0)},
                   {"y", slice_start(layout, slice, 1)},
                   {"name", named ? layer_word(layer, name) : (double)NAN});
    }
}

static void add_title(Layer *layer, const Tiling *tiling, Shape global, const char *chooser)
{
    double groups = (double)tiling->count;
    const char *made = temp_format(TERMS("%s work-group%s of %s"), phrase_number(groups),
                                   plural(groups), shape_phrase(tiling->local));
    const char *padded =
        shape_equal(tiling->extent, global)
            ? ""
            : temp_format(", padded to %s%s", shape_phrase(tiling->extent), chooser ? "" : ",");

    if (chooser)
        layer_title(layer, "%s %s for %s work-items%s", chooser, made, shape_phrase(global),
                    padded);
    else
        layer_title(layer, "%s work-items%s make %s", shape_phrase(global), padded, made);
}

void tiling_draw(Layer *layer, const Tiling *tiling, Shape global, Shape offset,
                 const char *chooser)
{
    /* As shares of the page's width. */
    const double most_height = 0.72;
    const double graph_of_width = 0.88;
    const double margins = 0.12;

    Layout layout = lay_out(tiling, global);
    add_title(layer, tiling, global, chooser);
    add_tiles(layer, &layout);
    add_ticks(layer, &layout, offset, 0);
    add_ticks(layer, &layout, offset, 1);
    add_slice_names(layer, &layout, offset);
    bool lined = add_item_lines(layer, &layout);
    layer_setup(layer, "%s",
                lined ? TERMS("each cell is a work-item") : TERMS("each box is a work-group"));

    bool padded =
        global.size[0] < tiling->extent.size[0] || global.size[1] < tiling->extent.size[1];
    layer_height(
        layer, graph_of_width * fmin(layout.shape, most_height) + margins * (padded ? 1.5 : 1), 0);
    layer_number(layer, "shape", layout.shape);
    layer_number(layer, "width", layout.size[0]);
    layer_number(layer, "height", layout.size[1]);
    layer_number(layer, "dims", global.dims);
    layer_number(layer, "padded", padded);
    layer_number(layer, "crowded",
                 fmax(layout.size[0] / (double)tiling->local.size[0],
                      layout.size[1] / (double)tiling->local.size[1]) > MAX_OUTLINED_GROUPS);
}
