#include "report/plots/figure.h"

#include <math.h>

#include "core/integers.h"
#include "probes/split/series.h"
#include "probes/split/split.h"
#include "probes/split/tiling.h"

enum {
    SIZES_SHOWN = 4096 /* more would be a smear; the data holds them all */
};

/* A size is slow if it surely takes this much longer than when padded. */
static const double SLOW = 1.2;

static SplitList read_splits(const ProbeResult *probe, const char *series)
{
    SplitList list = {0};
    split_list_read(&list, probe_result_series(probe, series));
    return list;
}

/* The largest timed local size that is slow, like every smaller one; 0 if there is none. */
static double slow_limit(const Series *timings)
{
    double least_fast = HUGE_VAL;
    for (size_t row = 0; row < series_rows(timings); row++) {
        if (!(split_slowdown(timings, row).low >= SLOW))
            least_fast = fmin(least_fast, series_value(timings, row, "local"));
    }

    double limit = 0;
    for (size_t row = 0; row < series_rows(timings); row++) {
        double local = series_value(timings, row, "local");
        if (local < least_fast && local < series_value(timings, row, "padded_local"))
            limit = fmax(limit, local);
    }
    return limit;
}

static bool fill_sizes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SplitList list = read_splits(probe, "sizes_1d");
    double limit = slow_limit(probe_result_series(probe, "price"));
    Series *usual = layer_table(layer, "usual", "global,local");
    Series *slow = layer_table(layer, "slow", "global,local");

    double every_size_to = 0;
    double slow_count = 0;
    double least = HUGE_VAL;
    double most = 0;
    for (size_t i = 0; i < list.count; i++) {
        double global = (double)shape_items(list.splits[i].global);
        double local = (double)shape_items(list.splits[i].local);
        bool is_slow = local <= limit && local < global;
        SERIES_ROW(is_slow ? slow : usual, {"global", global}, {"local", local});

        if (global == every_size_to + 1 && global <= SIZES_SHOWN) {
            every_size_to++;
            slow_count += is_slow;
            least = fmin(least, local);
            most = fmax(most, local);
        }
    }
    if (every_size_to < 2)
        return error_set(why_not, "no run of 1D sizes was swept");

    const char *last = phrase_number(every_size_to);
    if (slow_count > 0)
        layer_title(layer, "%s a slow local size for %s of the first %s global sizes",
                    split_chooser(probe), phrase_number(slow_count), last);
    else if (least == most)
        layer_title(layer, "%s a local size of %s for every global size up to %s",
                    split_chooser(probe), phrase_number(most), last);
    else
        layer_title(layer, "%s local sizes from %s to %s for global sizes up to %s",
                    split_chooser(probe), phrase_number(least), phrase_number(most), last);
    if (slow_count == 0 && least == most)
        layer_leave_out(layer, "every global size gets the same local size");
    layer_setup(layer, "1D launches of a light kernel");

    layer_axis(layer, "x", "items", 0, every_size_to);
    layer_axis(layer, "y", "doublings", 0, log2(fmax(series_largest(usual, "local"), most)));
    layer_number(layer, "slow_to", limit);
    return true;
}

static bool fill_slowdown(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *timings = probe_result_series(probe, "price");
    Series *table = layer_table(layer, "price", "local,slowdown,low,high,global");
    for (size_t row = 0; row < series_rows(timings); row++) {
        Estimate slowdown = split_slowdown(timings, row);
        double local = series_value(timings, row, "local");
        if (slowdown.value > 0 && isfinite(slowdown.value) && local >= 1)
            SERIES_ROW(table, {"local", local}, ESTIMATE_CELLS("slowdown", slowdown),
                       {"global", series_value(timings, row, "global")});
    }
    if (table->row_count == 0)
        return error_set(why_not, "no size was timed");

    double worst = series_largest(table, "slowdown");
    size_t row = series_find(table, "slowdown", worst);
    const char *global = phrase_number(series_value(table, row, "global"));
    const char *local = phrase_number(series_value(table, row, "local"));
    const char *padded = phrase_number(series_value(timings, 0, "padded_local"));
    if (series_value(table, row, "low") < SLOW)
        layer_leave_out(layer, "no local size that was chosen is clearly slow");

    if (!(series_value(table, row, "low") > 1))
        layer_title(layer, "%s no local size that is clearly slower than %s", split_chooser(probe),
                    padded);
    else if (split_is_suggested(probe))
        layer_title(layer, "The suggested work-groups of %s take %s times as long as those of %s",
                    local, phrase_number(worst), padded);
    else
        layer_title(layer, "%s work-items in work-groups of %s take %s times as long as padded",
                    global, local, phrase_number(worst));
    layer_brief(layer, "%s×", phrase_number(worst));
    layer_setup(layer, "global sizes near %s, against padding to work-groups of %s", global,
                padded);

    layer_number(layer, "worst", fmax(worst, series_largest(table, "high")));
    layer_number(layer, "largest", series_largest(table, "local"));
    layer_number(layer, "smallest", series_value(table, 0, "local"));
    return true;
}

typedef struct {
    const uint64_t *sides;
    Shape local[SPLIT_MAP_SIDES][SPLIT_MAP_SIDES]; /* by row and column */
} SplitMap;

/* False unless every size of the map's sides was swept. */
static bool read_map(SplitList list, SplitMap *map)
{
    for (size_t row = 0; row < SPLIT_MAP_SIDES; row++) {
        for (size_t column = 0; column < SPLIT_MAP_SIDES; column++) {
            Shape global = shape_2d(map->sides[column], map->sides[row]);
            size_t i = 0;
            while (i < list.count && !shape_equal(list.splits[i].global, global))
                i++;
            if (i == list.count)
                return false;
            map->local[row][column] = list.splits[i].local;
        }
    }
    return true;
}

static bool fill_map(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    /* For a quick run, and for results of version 0.1. */
    static const uint64_t SMALL_MAP[SPLIT_MAP_SIDES] = {2, 4, 7, 8, 12, 16};

    SplitList list = read_splits(probe, "shapes");
    SplitMap map = {.sides = SPLIT_MAP};
    if (!read_map(list, &map)) {
        map.sides = SMALL_MAP;
        if (!read_map(list, &map))
            return error_set(why_not, "no square of 2D sizes was swept");
    }

    double limit = slow_limit(probe_result_series(probe, "price"));
    Series *cells = layer_table(layer, "cells", "column,row,x,y,local_x,local_y,slow");
    Shape least = map.local[0][0];
    Shape most = least;
    bool any_cut = false;
    for (size_t row = 0; row < SPLIT_MAP_SIDES; row++) {
        for (size_t column = 0; column < SPLIT_MAP_SIDES; column++) {
            Shape local = map.local[row][column];
            bool cut = shape_items(local) < map.sides[column] * map.sides[row];
            SERIES_ROW(cells, {"column", (double)column}, {"row", (double)row},
                       {"x", (double)map.sides[column]}, {"y", (double)map.sides[row]},
                       {"local_x", (double)local.size[0]}, {"local_y", (double)local.size[1]},
                       {"slow", cut && (double)shape_items(local) <= limit});
            least = shape_items(local) < shape_items(least) ? local : least;
            most = shape_items(local) > shape_items(most) ? local : most;
            any_cut = any_cut || cut;
        }
    }

    bool alike = shape_items(least) == shape_items(most);
    if (alike || !any_cut)
        layer_leave_out(layer, "every 2D size is split alike");

    if (alike)
        layer_title(layer, "%s work-groups of %s for every 2D size", split_chooser(probe),
                    shape_phrase(most));
    else if (series_largest(cells, "local_y") == 1)
        layer_title(layer, "%s 2D work-groups that are one row high, whatever the height",
                    split_chooser(probe));
    else
        layer_title(layer, "%s 2D work-groups from %s to %s", split_chooser(probe),
                    shape_phrase(least), shape_phrase(most));
    layer_setup(layer, "each cell gives the local size of one launch");

    layer_number(layer, "side", SPLIT_MAP_SIDES);
    layer_number(layer, "slow_to", series_largest(cells, "slow") > 0 ? limit : 0);
    return true;
}

static bool fill_example(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    static const char *const POSITION[] = {"x", "y"};
    static const char *const GROUP[] = {"group_x", "group_y"};

    const Series *items = probe_result_series(probe, "example");
    Tiling tiling = {0};
    for (size_t row = 0; row < series_rows(items); row++) {
        Tile item = {.items = 1};
        for (size_t d = 0; d < COUNT_OF(POSITION); d++) {
            item.group[d] = (uint32_t)whole_or_zero(series_value(items, row, GROUP[d]));
            item.first[d] = (uint32_t)whole_or_zero(series_value(items, row, POSITION[d]));
            item.last[d] = item.first[d];
        }
        tiling_add(&tiling, item);
    }

    bool whole = tiling_finish(&tiling, COUNT_OF(POSITION));
    if (whole)
        tiling_draw(layer, &tiling, tiling.extent, (Shape){0}, split_chooser(probe));

    /* The recorded work-items stop at the launch's edge, and a suggested work-group does not. */
    if (whole && split_is_suggested(probe))
        layer_title(layer, "With the suggested local size, %s work-items make %s work-groups",
                    shape_phrase(tiling.extent), phrase_number((double)tiling.count));
    if (split_is_suggested(probe))
        layer_leave_out(layer, "CUDA splits no launch itself");
    else if (tiling.count == 1)
        layer_leave_out(layer, "the launch is one work-group");

    return whole || error_set(why_not, "no whole launch was recorded");
}

const Figure split_figures[] = {
    {
        .name = "split-sizes",
        .subject = "The chosen local size against the global size",
        .reading = "Each dot is one launch with no local size given. Work-groups that must divide "
                   "the global size fall on curves (a half of it, a third), and an awkward size "
                   "leaves only tiny ones. The shaded band holds the local sizes that took at "
                   "least 20% longer than padding when they were timed in a large launch.",
        .fill = fill_sizes,
    },
    {
        .name = "split-price",
        .subject = "The slowdown of a chosen local size against a padded launch",
        .reading = "Each point is an awkward global size, timed as it was split and again rounded "
                   "up to a good explicit local size. At 1 the split costs nothing. Above that, "
                   "give a local size, pad the global size, and let the extra work-items return.",
        .overlay_title = "The worst slowdown from leaving out the local size",
        .fill = fill_slowdown,
    },
    {
        .name = "split-map",
        .subject = "The chosen local size for some 2D global sizes",
        .reading = "Each cell is one 2D launch with no local size given, and names the one that it "
                   "got. Where a column is the same from top to bottom, only the width counts, and "
                   "an awkward width leaves tiny work-groups however large the launch is.",
        .fill = fill_map,
    },
    {
        .name = "split-example",
        .subject = "The work-groups of one 2D launch with no local size given",
        .reading = "Each box is drawn around the work-items that reported one group id. Only "
                   "work-items of one work-group share local memory and barriers, so the shape "
                   "matters to a stencil. The ids command draws any other launch.",
        .fill = fill_example,
    },
    {0},
};
