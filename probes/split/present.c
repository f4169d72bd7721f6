#include "report/plots/figure.h"

#include <math.h>
#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"
#include "probes/split/series.h"

enum {
    SIZES_SHOWN = 4096, /* more would be a smear; the data holds them all */
    MAX_MAP_SIDE = 64
};

/* A size is slow if it surely takes this much longer than when padded. */
static const double SLOW = 1.2;

static bool is_suggested(const ProbeResult *probe)
{
    return text_equal(json_text(probe->parameters, "chosen_by"), "occupancy_api");
}

static const char *chooser(const ProbeResult *probe)
{
    return is_suggested(probe) ? "CUDA's occupancy API suggests" : "The driver picks";
}

static SplitList read_splits(const ProbeResult *probe, const char *series)
{
    SplitList list = {0};
    split_list_read(&list, probe_result_series(probe, series));
    return list;
}

/* The largest priced local size that is slow, like every smaller one; 0 if there is none. */
static double slow_limit(const Series *price)
{
    double least_fast = HUGE_VAL;
    for (size_t row = 0; row < series_rows(price); row++) {
        if (!(split_price_slowdown(price, row).low >= SLOW))
            least_fast = fmin(least_fast, series_value(price, row, "local"));
    }

    double limit = 0;
    for (size_t row = 0; row < series_rows(price); row++) {
        double local = series_value(price, row, "local");
        if (local < least_fast && local < series_value(price, row, "padded_local"))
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
        SERIES_ADD(is_slow ? slow : usual, global, local);

        if (global == every_size_to + 1 && global <= SIZES_SHOWN) {
            every_size_to++;
            slow_count += is_slow;
            least = fmin(least, local);
            most = fmax(most, local);
        }
    }
    free(list.splits);
    if (every_size_to < 2)
        return error_set(why_not, "no run of 1D sizes was swept");

    Phrase last = phrase_number(every_size_to);
    if (slow_count > 0)
        layer_title(layer, "%s a slow local size for %s of the first %s global sizes",
                    chooser(probe), phrase_number(slow_count).text, last.text);
    else if (least == most)
        layer_title(layer, "%s a local size of %s for every global size up to %s", chooser(probe),
                    phrase_number(most).text, last.text);
    else
        layer_title(layer, "%s local sizes from %s to %s for global sizes up to %s", chooser(probe),
                    phrase_number(least).text, phrase_number(most).text, last.text);
    layer_setup(layer, "1D launches of a light kernel");

    layer_number(layer, "last", every_size_to);
    layer_number(layer, "largest", fmax(series_largest(usual, "local"), most));
    layer_number(layer, "slow_to", limit);
    return true;
}

static bool fill_price(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *price = probe_result_series(probe, "price");
    Series *table = layer_table(layer, "price", "local,slowdown,low,high,global");
    for (size_t row = 0; row < series_rows(price); row++) {
        Estimate slowdown = split_price_slowdown(price, row);
        double local = series_value(price, row, "local");
        if (slowdown.value > 0 && isfinite(slowdown.value) && local >= 1)
            SERIES_ADD(table, local, slowdown.value, slowdown.low, slowdown.high,
                       series_value(price, row, "global"));
    }
    if (table->row_count == 0)
        return error_set(why_not, "no size was priced");

    double worst = series_largest(table, "slowdown");
    size_t row = series_find(table, "slowdown", worst);
    Phrase global = phrase_number(series_value(table, row, "global"));
    if (series_value(table, row, "low") > 1)
        layer_title(layer, "%s work-items in work-groups of %s take %s times as long as padded",
                    global.text, phrase_number(series_value(table, row, "local")).text,
                    phrase_number(worst).text);
    else
        layer_title(layer, "The slowest split is within the noise of a padded launch");
    layer_brief(layer, "%s×", phrase_number(worst).text);
    layer_setup(layer, "global sizes near %s, against padding to work-groups of %s", global.text,
                phrase_number(series_value(price, 0, "padded_local")).text);

    layer_number(layer, "worst", fmax(worst, series_largest(table, "high")));
    layer_number(layer, "largest", series_largest(table, "local"));
    return true;
}

typedef struct {
    Shape local[MAX_MAP_SIDE][MAX_MAP_SIDE]; /* by x - 1 and y - 1; no dimensions if not swept */
    size_t side;                             /* of the square that was swept in full */
} SplitMap;

static SplitMap *read_map(const ProbeResult *probe)
{
    SplitMap *map = alloc_array(1, sizeof *map);
    SplitList list = read_splits(probe, "shapes");
    for (size_t i = 0; i < list.count; i++) {
        Shape global = list.splits[i].global;
        if (global.dims == 2 && max_u64(global.size[0], global.size[1]) <= MAX_MAP_SIDE)
            map->local[global.size[0] - 1][global.size[1] - 1] = list.splits[i].local;
    }
    free(list.splits);

    for (; map->side < MAX_MAP_SIDE; map->side++) {
        for (size_t i = 0; i <= map->side; i++) {
            if (!map->local[i][map->side].dims || !map->local[map->side][i].dims)
                return map;
        }
    }
    return map;
}

static bool fill_map(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    SplitMap *map = read_map(probe);
    size_t side = map->side;
    Series *cells = layer_table(layer, "cells", "x,y_from,y_to,items,local_x,local_y");

    /* A row stands for a run of equal cells, which keeps the image small. */
    for (size_t x = 0; x < side; x++) {
        for (size_t from = 0, y = 0; y < side; y++) {
            Shape local = map->local[x][y];
            if (y + 1 < side && shape_equal(local, map->local[x][y + 1]))
                continue;
            SERIES_ADD(cells, (double)x + 1, (double)from + 1, (double)y + 1,
                       (double)shape_items(local), (double)local.size[0], (double)local.size[1]);
            from = y + 1;
        }
    }
    free(map);
    if (side < 2)
        return error_set(why_not, "no square of 2D sizes was swept");

    double largest = series_largest(cells, "items");
    if (cells->row_count == side && series_value(cells, 0, "items") == largest && largest > 1)
        return error_set(why_not, "every 2D size gets the same work-group, so there is no map");

    if (series_largest(cells, "local_y") == 1)
        layer_title(layer, "%s 2D work-groups that are one row high", chooser(probe));
    else
        layer_title(layer, "%s 2D work-groups of up to %s work-items, in both dimensions",
                    chooser(probe), phrase_number(largest).text);
    layer_setup(layer, "every global size up to %zu×%zu", side, side);

    layer_number(layer, "side", (double)side);
    layer_number(layer, "largest", largest);
    return true;
}

/* Whether the item in `row` lies right of the one before it, in the same work-group. */
static bool continues_run(const Series *items, size_t row)
{
    static const char *const SAME[] = {"y", "group_x", "group_y"};

    for (size_t i = 0; i < COUNT_OF(SAME); i++) {
        if (series_value(items, row, SAME[i]) != series_value(items, row - 1, SAME[i]))
            return false;
    }
    return series_value(items, row, "x") == series_value(items, row - 1, "x") + 1;
}

static bool fill_example(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *items = probe_result_series(probe, "example");
    double width = series_largest(items, "x") + 1;
    double height = series_largest(items, "y") + 1;
    double across = series_largest(items, "group_x") + 1;
    double down = series_largest(items, "group_y") + 1;
    if (!(width >= 1 && across >= 1 && down >= 1) || width * height != (double)series_rows(items))
        return error_set(why_not, "no whole launch was recorded");

    Series *runs = layer_table(layer, "runs", "x_from,x_to,y,group_x,group_y");
    for (size_t from = 0, row = 0; row < series_rows(items); row++) {
        if (continues_run(items, row + 1))
            continue;
        SERIES_ADD(runs, series_value(items, from, "x"), series_value(items, row, "x"),
                   series_value(items, row, "y"), series_value(items, row, "group_x"),
                   series_value(items, row, "group_y"));
        from = row + 1;
    }

    /* A padded launch's work-groups reach past its edges, so their size does not show. */
    char *size = is_suggested(probe) ? text_copy("")
                                     : text_format(" of %s×%s", phrase_number(width / across).text,
                                                   phrase_number(height / down).text);
    layer_title(layer, "%s %s work-group%s%s for a launch of %s×%s", chooser(probe),
                phrase_number(across * down).text, plural(across * down), size,
                phrase_number(width).text, phrase_number(height).text);
    free(size);
    layer_setup(layer, "each square is a work-item, coloured by its work-group");

    layer_number(layer, "width", width);
    layer_number(layer, "height", height);
    return true;
}

const Figure split_figures[] = {
    {
        .name = "split-sizes",
        .subject = "The chosen local size against the global size",
        .reading = "Each dot is one launch with no local size given. Work-groups that must divide "
                   "the global size fall on curves (a half of it, a third), and an awkward size "
                   "leaves only tiny ones. Larger, orange dots mark the local sizes that took at "
                   "least 20% "
                   "longer than padding when they were timed in a large launch.",
        .fill = fill_sizes,
    },
    {
        .name = "split-price",
        .subject = "The slowdown of a chosen local size against a padded launch",
        .reading = "Each point is an awkward global size, timed as it was split and again rounded "
                   "up to a good explicit local size. At 1 the split costs nothing. Above that, "
                   "give a local size, pad the global size, and let the extra work-items return.",
        .overlay_title = "The worst slowdown from leaving out the local size",
        .fill = fill_price,
    },
    {
        .name = "split-map",
        .subject = "The size of the chosen work-group for each 2D global size",
        .reading = "Each cell is one 2D launch, and its colour is the number of work-items in the "
                   "work-group that it got. Vertical stripes mean that only the width counts; dark "
                   "cells are sizes that leave tiny work-groups.",
        .fill = fill_map,
    },
    {
        .name = "split-example",
        .subject = "The work-items of one 2D launch, coloured by work-group",
        .reading = "These are the ids that the work-items themselves recorded. Neighbouring "
                   "work-groups differ in colour, and colours repeat. Only work-items of one "
                   "work-group share local memory and barriers, so the shape matters to a stencil.",
        .fill = fill_example,
    },
    {0},
};
