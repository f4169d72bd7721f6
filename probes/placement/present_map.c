/* A cell for each unit. Units that clusters join stand in one row; the rest follow in a grid. */
#include "probes/placement/present.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double unit;
    double groups;
    double set; /* infinity for a unit in none */
} Cell;

static int by_set_and_unit(const void *a, const void *b)
{
    const Cell *left = a;
    const Cell *right = b;
    if (left->set != right->set)
        return left->set < right->set ? -1 : 1;
    return (left->unit > right->unit) - (left->unit < right->unit);
}

/* The first cluster size above two, since pairs show only neighbours; NaN if there is none. */
static double size_to_draw(const ProbeResult *probe)
{
    const Series *clusters = probe_result_series(probe, "clusters");
    const Finding *sets = probe_result_finding(probe, "cluster_sets");

    size_t row = 0;
    while (series_value(clusters, row, "cluster_size") <= 2)
        row++;
    return sets && finding_is_settled(sets) ? series_value(clusters, row, "cluster_size")
                                            : (double)NAN;
}

static double set_of(const Series *joined, double cluster_size, double unit)
{
    for (size_t row = 0; row < series_rows(joined); row++) {
        if (series_value(joined, row, "cluster_size") == cluster_size &&
            series_value(joined, row, "unit") == unit && !isnan(series_value(joined, row, "set")))
            return series_value(joined, row, "set");
    }
    return HUGE_VAL;
}

/* The cells of the last launch, which is the timeline's, in the order to draw them. */
static Cell *read_cells(const ProbeResult *probe, double cluster_size, size_t *count)
{
    const Series *units = probe_result_series(probe, "units");
    const Series *joined = probe_result_series(probe, "cluster_units");
    double launch = series_largest(units, "launch");

    Cell *cells = temp_array(series_rows(units), sizeof *cells);
    for (size_t row = 0; row < series_rows(units); row++) {
        Cell cell = {series_value(units, row, "unit"), series_value(units, row, "groups"), 0};
        if (series_value(units, row, "launch") == launch && cell.unit >= 0 && cell.groups >= 0) {
            cell.set = set_of(joined, cluster_size, cell.unit);
            cells[(*count)++] = cell;
        }
    }

    qsort(cells, *count, sizeof *cells, by_set_and_unit);
    return cells;
}

static double row_name(Layer *layer, const Cell *cell, size_t sets, bool opens_set)
{
    const char *name =
        isinf(cell->set) ? sets && opens_set ? "Others" : "" : temp_format("Set %zu", sets);
    return layer_word(layer, name);
}

/* Returns the number of sets. */
static size_t lay_out(Layer *layer, const Cell *cells, size_t count)
{
    const double grid_aspect = 2;

    Series *table = layer_table(layer, "cells", "x,y,groups");
    Series *names = layer_table(layer, "names", "y,name");
    double grid_width = ceil(sqrt(grid_aspect * (double)count));

    size_t sets = 0;
    double x = 0;
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        bool opens_set = cell == cells || cell->set != cell[-1].set;
        sets += opens_set && !isinf(cell->set);
        if (opens_set || (isinf(cell->set) && x >= grid_width)) {
            x = 0;
            SERIES_ROW(names, {"y", (double)names->row_count},
                       {"name", row_name(layer, cell, sets, opens_set)});
        }
        SERIES_ROW(table, {"x", x++}, {"y", (double)names->row_count - 1},
                   {"groups", cell->groups});
    }

    layer_axis(layer, "x", "cells", 0, series_largest(table, "x") + 1);
    layer_number(layer, "height", (double)names->row_count);
    layer_height(layer, 0, 2 * fmin((double)names->row_count, 24) + 2);
    return sets;
}

static void describe(Layer *layer, const Cell *cells, size_t count, size_t sets)
{
    double fewest = HUGE_VAL;
    double most = 0;
    for (const Cell *cell = cells; cell < cells + count; cell++) {
        fewest = fmin(fewest, cell->groups);
        most = fmax(most, cell->groups);
    }
    layer_axis(layer, "shade", "groups", fewest, most);

    const char *units = phrase_number((double)count);
    if (fewest < most) {
        layer_title(layer, "The %s compute units ran from %s to %s work-groups each", units,
                    phrase_number(fewest), phrase_number(most));
    } else {
        layer_title(layer, "Each of the %s compute units ran %s work-groups", units,
                    phrase_number(most));
        layer_leave_out(layer, "every compute unit ran as many work-groups");
    }
    layer_setup(layer, "a cell for each compute unit%s",
                sets > 0 ? ", a row for each set that clusters can span" : "");
}

bool placement_fill_map(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    if (!(probe_result_value(probe, "units_seen") > 0))
        return error_set(why_not, TERMS("the device gives no compute unit ids"));
    if (series_rows(probe_result_series(probe, "units")) > PLACEMENT_MAX_ROWS ||
        series_rows(probe_result_series(probe, "cluster_units")) > PLACEMENT_MAX_ROWS)
        return error_set(why_not, TERMS("there are too many compute units to draw"));

    size_t count = 0;
    double cluster_size = size_to_draw(probe);
    Cell *cells = read_cells(probe, cluster_size, &count);
    if (count > 0)
        describe(layer, cells, count, lay_out(layer, cells, count));

    return count > 0 || error_set(why_not, TERMS("no compute unit was recorded"));
}
