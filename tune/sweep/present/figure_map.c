/* The figure sweep-map. */
#include "tune/sweep/present/figures.h"

#include <math.h>

#include "core/temp.h"

/* As in sweep-map.gp. */
typedef enum {
    CELL_EMPTY,
    CELL_NEAR_BEST,
    CELL_UP_TO_TWICE,
    CELL_SLOWER,
    CELL_REJECTED
} CellClass;

/* The sides along one axis: in rising order and each once, after axis_sort(). */
typedef struct {
    double *sides;
    size_t count;
} Axis;

static double side_of(Shape local, size_t axis)
{
    return axis == 0 ? (double)local.size[0] : (double)local.size[1] * (double)local.size[2];
}

static void axes_add(Axis *axes, Shape local)
{
    for (size_t a = 0; local.dims && a < 2; a++)
        TEMP_APPEND(axes[a].sides, axes[a].count) = side_of(local, a);
}

/* The maps of several results have the same axes, if they have as many dimensions. */
static void axes_add_sweep(Axis *axes, const ProbeResult *probe, size_t dims)
{
    Sweep sweep = sweep_read(probe);
    const SweptSize *size = sweep.cheapest ? sweep_size_to_draw(&sweep) : NULL;
    if (size && size->shapes[0].launch.local.dims == dims) {
        axes_add(axes, size->driver_local);
        for (size_t i = 0; i < size->shape_count; i++)
            axes_add(axes, size->shapes[i].launch.local);
        for (size_t i = 0; i < size->rejected_count; i++)
            axes_add(axes, size->rejected[i].launch.local);
    }
}

static void axis_sort(Axis *axis, Series *table)
{
    axis->count = axis->sides ? stats_count_distinct(axis->sides, axis->count) : 0;
    for (size_t i = 0; i < axis->count; i++)
        SERIES_ROW(table, {"place", (double)i}, {"side", axis->sides[i]});
}

static size_t place_of(const Axis *axes, Shape local, size_t axis)
{
    size_t place = 0;
    while (place + 1 < axes[axis].count && axes[axis].sides[place] < side_of(local, axis))
        place++;
    return place;
}

/* The first launch to claim a cell keeps it. */
static void add_cell(Series *cells, const Axis *axes, bool *taken, Shape local, double relative)
{
    size_t column = place_of(axes, local, 0);
    size_t row = place_of(axes, local, 1);
    if (!local.dims || taken[row * axes[0].count + column])
        return;

    taken[row * axes[0].count + column] = true;
    CellClass class = isnan(relative)         ? CELL_REJECTED
                      : relative <= NEAR_BEST ? CELL_NEAR_BEST
                      : relative <= 2         ? CELL_UP_TO_TWICE
                                              : CELL_SLOWER;
    SERIES_ROW(cells, {"column", (double)column}, {"row", (double)row}, {"class", class},
               {"relative", relative});
}

static size_t count_distinct(const Series *cells, const char *column)
{
    double *places = temp_array(series_rows(cells), sizeof *places);
    for (size_t row = 0; row < series_rows(cells); row++)
        places[row] = series_value(cells, row, column);
    return stats_count_distinct(places, series_rows(cells));
}

static void draw_cells(Layer *layer, const SweptSize *size, const Axis *axes)
{
    Series *cells = layer_table(layer, "cells", "column,row,class,relative");
    bool *taken = temp_array(axes[0].count * axes[1].count, sizeof *taken);
    for (size_t i = 0; i < size->shape_count; i++)
        add_cell(cells, axes, taken, size->shapes[i].launch.local,
                 size->shapes[i].time_us.value / size->shapes[0].time_us.value);
    for (size_t i = 0; i < size->rejected_count; i++)
        add_cell(cells, axes, taken, size->rejected[i].launch.local, (double)NAN);

    Series *driver = layer_table(layer, "driver", "column,row");
    if (size->driver_local.dims)
        SERIES_ROW(driver, {"column", (double)place_of(axes, size->driver_local, 0)},
                   {"row", (double)place_of(axes, size->driver_local, 1)});

    Series *winner = layer_table(layer, "winner", "column,row");
    Shape best = size->shapes[0].launch.local;
    SERIES_ROW(winner, {"column", (double)place_of(axes, best, 0)},
               {"row", (double)place_of(axes, best, 1)});
    layer_text(layer, "winner_words", temp_format("The fastest: %s", shape_text(best).text));

    layer_number(layer, "has_driver", size->driver_local.dims > 0);
    layer_number(layer, "has_wrong", series_largest(cells, "class") == CELL_REJECTED);
    layer_number(layer, "columns", (double)axes[0].count);
    layer_number(layer, "rows", (double)axes[1].count);
    layer_number(layer, "dims", size->shapes[0].launch.local.dims);
    layer_height(layer, 0, 8 + 1.3 * fmin((double)axes[1].count, 16));

    size_t columns = count_distinct(cells, "column");
    size_t rows = count_distinct(cells, "row");
    if (columns == 1 || rows == 1 || (series_rows(cells) == columns && columns == rows))
        layer_leave_out(layer, "the shapes that were tried lie on one line");
}

bool sweep_draw_map(Layer *layer, const Sweep *sweep, Error *why_not)
{
    /* No device has longer sides than this, and it bounds the work for a damaged file. */
    const size_t max_sides = 8192;

    const SweptSize *size = sweep_size_to_draw(sweep);
    if (size->shapes[0].launch.local.dims < 2)
        return error_set(why_not, "the sweep has one dimension");

    Axis axes[2] = {0};
    for (const ProbeResult *const *peer = layer_peers(layer); *peer; peer++)
        axes_add_sweep(axes, *peer, size->shapes[0].launch.local.dims);
    axis_sort(&axes[0], layer_table(layer, "x_sides", "place,side"));
    axis_sort(&axes[1], layer_table(layer, "y_sides", "place,side"));

    if (axes[0].count > max_sides || axes[1].count > max_sides)
        return error_set(why_not, "the sweep has too many shapes to draw");

    draw_cells(layer, size, axes);
    sweep_title_best(layer, size);
    return true;
}
