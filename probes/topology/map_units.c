/* The inner boxes of the map. Partitions stand side by side; in each, the cluster sets flow in
 * rows, the largest first; in each of those, a pair is a column of two units. */
#include "probes/topology/canvas.h"

#include <math.h>

#include "core/sort.h"
#include "core/text.h"

static const double PARTITION_GAP = 12;
static const double PARTITION_PADDING = 9;
static const double PARTITION_HEADER = 32;
static const double SET_GAP = 7;
static const double SET_PADDING = 5;
static const double SET_HEADER = 22;
static const double SET_LEAST_WIDTH = 150; /* for its name */
static const double LEAST_PITCH = 34;      /* for an id of three digits */

/* Units that are drawn together: a cluster set, or those of a partition that are in none. */
typedef struct {
    size_t first;
    size_t end;
    bool is_set;
} Block;

typedef struct {
    Canvas *canvas;
    const Chip *chip;
    bool has_sets;
    bool has_pairs;
    double pitch; /* from one column of units to the next */
    double cell_height;
} Layout;

/* 2 if a pair starts at this unit, and otherwise 1. */
static size_t column_units(const Chip *chip, size_t unit)
{
    bool paired = unit < chip->count && !isinf(chip->units[unit].within[LEVEL_PAIR]) &&
                  chip_box_end(chip, unit, LEVEL_PAIR) > unit + 1;
    return paired ? 2 : 1;
}

static size_t count_columns(const Chip *chip, Block block)
{
    size_t columns = 0;
    for (size_t unit = block.first; unit < block.end; unit += column_units(chip, unit))
        columns++;
    return columns;
}

static void draw_column(const Layout *layout, size_t first, double x, double y)
{
    const double between_columns = 2;
    const double inset = 3;

    size_t units = column_units(layout->chip, first);
    Box column = {x + between_columns, y + between_columns, layout->pitch - 2 * between_columns,
                  (double)units * (layout->cell_height + inset) + inset};
    if (units == 2)
        canvas_box(layout->canvas, BOX_PAIR, column);

    for (size_t i = 0; i < units; i++) {
        Box cell = {column.x + inset, column.y + inset + (double)i * (layout->cell_height + inset),
                    column.width - 2 * inset, layout->cell_height};
        canvas_box(layout->canvas, BOX_UNIT, cell);

        const char *id = first < layout->chip->count
                             ? temp_format("%g", layout->chip->units[first + i].id)
                             : NULL;
        canvas_text(layout->canvas, TEXT_UNIT_ID, ALIGN_CENTRE, cell.x + cell.width / 2,
                    cell.y + cell.height / 2, id);
    }
}

/* Uses the fewest rows that fit in `width`, and makes them as equal in length as possible. */
static size_t columns_per_row(const Layout *layout, Block block, double width)
{
    double columns = (double)count_columns(layout->chip, block);
    double most = fmax(floor((width - 2 * SET_PADDING) / layout->pitch + 1e-6), 1);
    return (size_t)ceil(columns / ceil(columns / most));
}

static double block_width(const Layout *layout, Block block, double room)
{
    double width = (double)columns_per_row(layout, block, room) * layout->pitch + 2 * SET_PADDING;
    return fmin(fmax(width, layout->has_sets ? SET_LEAST_WIDTH : 0), room);
}

/* Returns its height. */
static double draw_block(const Layout *layout, Block block, Box box)
{
    double row_height = layout->has_pairs ? 2 * layout->cell_height + 12 : layout->cell_height + 9;
    size_t per_row = columns_per_row(layout, block, box.width);
    double top = box.y + (layout->has_sets ? SET_HEADER : 0);

    size_t row = 0;
    for (size_t unit = block.first; unit < block.end; row++) {
        for (size_t column = 0; column < per_row && unit < block.end; column++) {
            draw_column(layout, unit, box.x + SET_PADDING + (double)column * layout->pitch,
                        top + (double)row * row_height);
            unit += column_units(layout->chip, unit);
        }
    }

    box.height = top - box.y + (double)row * row_height + (layout->has_sets ? SET_PADDING : 0);
    if (layout->has_sets) {
        const char *name = temp_format(block.is_set ? "Cluster set of %zu" : "%zu in no set",
                                       block.end - block.first);
        canvas_box(layout->canvas, block.is_set ? BOX_CLUSTER_SET : BOX_NO_SET, box);
        canvas_text(layout->canvas, TEXT_NOTE, ALIGN_LEFT, box.x + SET_PADDING + 2,
                    box.y + SET_HEADER / 2 + 1, name);
    }
    return box.height;
}

static int largest_set_first(const void *a, const void *b)
{
    const Block *left = a;
    const Block *right = b;
    int sign = ORDER(right->is_set, left->is_set);
    sign = sign ? sign : ORDER(right->end - right->first, left->end - left->first);
    return sign ? sign : ORDER(left->first, right->first);
}

/* The blocks that hold the units from `first` to `end`, the largest cluster set first. */
static Block *list_blocks(const Chip *chip, size_t first, size_t end, size_t *count)
{
    Block *blocks = NULL;
    for (*count = 0; first < end; first = blocks[*count - 1].end) {
        Block block = {first, end, false};
        if (chip->count > 0)
            block = (Block){first, chip_box_end(chip, first, LEVEL_CLUSTER_SET),
                            !isinf(chip->units[first].within[LEVEL_CLUSTER_SET])};
        TEMP_APPEND(blocks, *count) = block;
    }
    sort_array(blocks, *count, sizeof *blocks, largest_set_first);
    return blocks;
}

/* Returns their height. */
static double draw_blocks(const Layout *layout, size_t first, size_t end, Box room)
{
    size_t count = 0;
    Block *blocks = list_blocks(layout->chip, first, end, &count);

    Box next = {room.x, room.y, 0, 0};
    double bottom = room.y;
    for (size_t i = 0; i < count; i++) {
        next.width = block_width(layout, blocks[i], room.width);
        if (!layout->has_sets)
            next.x = room.x + (room.width - next.width) / 2;
        else if (next.x > room.x && next.x + next.width > room.x + room.width)
            next = (Box){room.x, bottom + SET_GAP, next.width, 0};

        bottom = fmax(bottom, next.y + draw_block(layout, blocks[i], next));
        next.x += next.width + SET_GAP;
    }

    return bottom - room.y;
}

/* The largest cluster set fills a row, if its ids then fit. Few units get large boxes. */
static void choose_sizes(Layout *layout, size_t units, double room)
{
    const size_t few = 16;
    double roomy = units <= few ? 84 : 46;

    size_t count = 0;
    Block *blocks = list_blocks(layout->chip, 0, units, &count);
    double widest = 1;
    for (size_t i = 0; i < count; i++)
        widest =
            fmax(widest, blocks[i].is_set ? (double)count_columns(layout->chip, blocks[i]) : 1);

    layout->pitch = fmax(fmin((room - 2 * SET_PADDING) / widest, roomy), LEAST_PITCH);
    layout->cell_height = layout->pitch > 60 ? 40 : layout->has_pairs ? 19 : 24;
}

static void name_partition(const Layout *layout, size_t number, size_t units, Box box)
{
    const double room_for_words = 260;

    const char *name =
        layout->chip->partitions > 1 ? temp_format("Partition %zu", number) : "One partition";
    const char *size = box.width < room_for_words
                           ? temp_format("%zu", units)
                           : temp_format(TERMS("%zu compute unit%s"), units, plural(units));
    double y = box.y + PARTITION_HEADER / 2 + 1;
    canvas_text(layout->canvas, TEXT_HEADING, ALIGN_LEFT, box.x + PARTITION_PADDING + 2, y, name);
    canvas_text(layout->canvas, TEXT_FIGURES, ALIGN_RIGHT,
                box.x + box.width - PARTITION_PADDING - 2, y, size);
}

/* Draws up to `across` partitions from unit *first, all as high as the highest, which it returns.
 */
static double draw_partition_row(const Layout *layout, size_t *first, size_t *number, size_t across,
                                 Box box)
{
    const Chip *chip = layout->chip;
    size_t drawn = 0;
    for (; drawn < across && *first < chip->count; drawn++) {
        size_t end = chip_box_end(chip, *first, LEVEL_PARTITION);
        Box own = {box.x + (double)drawn * (box.width + PARTITION_GAP), box.y, box.width, 0};
        Box room = {own.x + PARTITION_PADDING, own.y + PARTITION_HEADER,
                    own.width - 2 * PARTITION_PADDING, 0};

        layout->canvas->hue = *number + drawn;
        name_partition(layout, *number + drawn, end - *first, own);
        box.height = fmax(box.height, PARTITION_HEADER + draw_blocks(layout, *first, end, room) +
                                          PARTITION_PADDING);
        *first = end;
    }

    for (size_t i = 0; i < drawn; i++) {
        layout->canvas->hue = (*number)++;
        canvas_box(layout->canvas, BOX_PARTITION, box);
        box.x += box.width + PARTITION_GAP;
    }
    return box.height;
}

double map_draw_units(Canvas *canvas, const Chip *chip, size_t blank_units, Box room)
{
    Layout layout = {
        canvas, chip, chip_has_level(chip, LEVEL_CLUSTER_SET), chip_has_level(chip, LEVEL_PAIR),
        0,      0};
    if (chip->partitions == 0) {
        size_t units = chip->count ? chip->count : blank_units;
        canvas->hue = 1;
        choose_sizes(&layout, units, layout.has_sets ? (room.width - SET_GAP) / 2 : room.width);
        return draw_blocks(&layout, 0, units, room);
    }

    size_t across = chip->partitions == 4 ? 2 : chip->partitions < 4 ? chip->partitions : 4;
    double width = (room.width + PARTITION_GAP) / (double)across - PARTITION_GAP;
    choose_sizes(&layout, chip->count, width - 2 * PARTITION_PADDING);

    double y = room.y;
    for (size_t first = 0, number = 1; first < chip->count;)
        y += draw_partition_row(&layout, &first, &number, across, (Box){room.x, y, width, 0}) +
             PARTITION_GAP;
    return y - PARTITION_GAP - room.y;
}
