/* The figure sweep-shapes. */
#include "tune/sweep/present/figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/integers.h"
#include "core/sort.h"
#include "core/text_list.h"
#include "report/plots/labels.h"
#include "tune/sweep/result/wording.h"

enum {
    MOST_SETS_DRAWN = 7, /* with a colour and a curve; the eighth colour is the grey of the rest */
    MACROS_LIMIT = 48
};

static double items_of(const SweptShape *shape)
{
    return (double)shape_items(shape->launch.local);
}

static int smallest_first(const void *left, const void *right)
{
    const SweptShape *a = left;
    const SweptShape *b = right;
    int sign = ORDER(shape_items(a->launch.local), shape_items(b->launch.local));
    return sign ? sign : ORDER(a->time_us.value, b->time_us.value);
}

static TextList macros_of(const SweptShape *shape)
{
    TextList macros = {0};
    for (char *rest = temp_copy(shape->launch.macros); rest;)
        text_list_add(&macros, strsep(&rest, " "));
    return macros;
}

/* Of each launch's macros, those that differ between launches of one group size. The axis tells the
 * others apart already, as it does a TILE that sets the local size. */
static const char **telling_macros(const SweptShape *sorted, size_t count)
{
    TextList *macros = temp_array(count, sizeof *macros);
    for (size_t i = 0; i < count; i++)
        macros[i] = macros_of(&sorted[i]);

    const char **texts = temp_array(count, sizeof *texts);
    for (size_t m = 0; m < macros[0].count; m++) {
        bool tells = false;
        for (size_t i = 1; i < count && !tells; i++)
            tells = items_of(&sorted[i]) == items_of(&sorted[i - 1]) && m < macros[i].count &&
                    !text_list_has(macros[i - 1], macros[i].texts[m]);

        for (size_t i = 0; tells && i < count; i++)
            texts[i] = temp_join(texts[i], " ", m < macros[i].count ? macros[i].texts[m] : NULL);
    }

    for (size_t i = 0; i < count; i++)
        texts[i] = texts[i] ? texts[i] : "";
    return texts;
}

/* The sets of macros that have the fastest launches, the fastest first. */
static TextList best_sets(const SweptShape *shapes, const char *const *macros, size_t count)
{
    TextList sets = {0};
    while (sets.count < MOST_SETS_DRAWN) {
        size_t best = count;
        for (size_t i = 0; i < count; i++) {
            if (!text_list_has(sets, macros[i]) &&
                (best == count || shapes[i].time_us.value < shapes[best].time_us.value))
                best = i;
        }
        if (best == count)
            break;
        text_list_add(&sets, macros[best]);
    }
    return sets;
}

/* From 1; 0 for macros that are not among the sets. */
static double set_of(TextList sets, const char *macros)
{
    size_t set = sets.count;
    while (set > 0 && !text_equal(sets.texts[set - 1], macros))
        set--;
    return (double)set;
}

/* The fastest point of each group size, among those of one set, or of all for set 0. */
static void add_curve(Series *curves, const Series *points, size_t set)
{
    double items_before = -1;
    for (size_t row = 0; row < points->row_count; row++) {
        double items = series_value(points, row, "items");
        if (items == items_before || (set > 0 && series_value(points, row, "set") != (double)set))
            continue;

        SERIES_ROW(curves, {"set", (double)set}, {"items", items},
                   {"relative", series_value(points, row, "relative")});
        items_before = items;
    }
}

static void draw_curves(Layer *layer, const Series *points, TextList sets)
{
    Series *curves = layer_table(layer, "curves", "set,items,relative");
    add_curve(curves, points, 0);
    layer_number(layer, "worst_of_fastest", series_largest(curves, "relative"));
    layer_number(layer, "has_others", curves->row_count < points->row_count);

    size_t longest = 0;
    for (size_t set = 1; set <= sets.count; set++) {
        add_curve(curves, points, set);

        const char *name = label_shortened(sets.texts[set - 1], MACROS_LIMIT);
        double word = layer_word(layer, name);
        if (set == 1)
            layer_number(layer, "first_set_name", word);
        longest = max_u64(longest, text_width(name));
    }
    layer_number(layer, "sets", (double)sets.count);
    layer_number(layer, "set_letters", (double)longest);
    layer_number(layer, "has_other_sets", series_find(points, "set", 0) < points->row_count);
    if (sets.count > 1)
        layer_height(layer, 0.56, 21 + (double)sets.count);
}

/* Returns the table of all right launches, in the order of smallest_first(). */
static const Series *draw_points(Layer *layer, const SweptSize *size)
{
    size_t count = size->shape_count;
    SweptShape *sorted = temp_array(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = size->shapes[i];
    qsort(sorted, count, sizeof *sorted, smallest_first);

    const char **macros = telling_macros(sorted, count);
    TextList sets = best_sets(sorted, macros, count);
    Series *points = layer_table(layer, "points", "items,relative,set");
    for (size_t i = 0; i < count; i++)
        SERIES_ROW(points, {"items", items_of(&sorted[i])},
                   {"relative", sorted[i].time_us.value / size->shapes[0].time_us.value},
                   {"set", set_of(sets, macros[i])});

    draw_curves(layer, points, sets);
    return points;
}

/* With the group sizes that come near the best. */
static void title_near_best(Layer *layer, const SweptSize *size)
{
    double least = HUGE_VAL;
    double most = 0;
    bool too_noisy = false; /* for a claim about 10% */
    for (const SweptShape *shape = size->shapes; shape < size->shapes + size->shape_count;
         shape++) {
        double items = items_of(shape);
        bool near = shape->time_us.value <= NEAR_BEST * size->shapes[0].time_us.value;
        least = near ? fmin(least, items) : least;
        most = near ? fmax(most, items) : most;
        too_noisy = too_noisy || (shape->tied && !near);
    }

    ShapeText global = sweep_size_words(size->global);
    if (size->shape_count == 1 || too_noisy)
        sweep_title_best(layer, size);
    else if (least == most)
        layer_title(layer,
                    "At %s, only work-groups of %s work-items come within 10%% of the best time",
                    global.text, phrase_number(most));
    else
        layer_title(layer,
                    "At %s, the work-groups within 10%% of the best time have %s to %s work-items",
                    global.text, phrase_number(least), phrase_number(most));
}

bool sweep_draw_shapes(Layer *layer, const Sweep *sweep, Error *why_not)
{
    (void)why_not;
    const SweptSize *size = sweep_size_to_draw(sweep);
    double best_us = size->shapes[0].time_us.value;
    const Series *points = draw_points(layer, size);
    double first = series_value(points, 0, "items");

    Series *wrong = layer_table(layer, "wrong", "items,verdict");
    for (size_t i = 0; i < size->rejected_count; i++) {
        Shape local = size->rejected[i].launch.local;
        if (local.dims) {
            SERIES_ROW(wrong, {"items", (double)shape_items(local)},
                       {"verdict", size->rejected[i].verdict});
            first = fmin(first, (double)shape_items(local));
        }
    }

    Series *driver = layer_table(layer, "driver", "items,relative");
    if (size->driver_local.dims && !isnan(size->driver_us.value))
        SERIES_ROW(driver, {"items", (double)shape_items(size->driver_local)},
                   {"relative", size->driver_us.value / best_us});

    title_near_best(layer, size);
    layer_text(layer, "best",
               label_shortened(sweep_words_launch(size->shapes[0].launch), MACROS_LIMIT));
    layer_number(layer, "best_items", items_of(&size->shapes[0]));
    layer_number(layer, "first", first);
    layer_number(layer, "last",
                 fmax(series_largest(points, "items"), series_largest(wrong, "items")));
    layer_number(layer, "worst", series_largest(points, "relative"));
    layer_number(layer, "driver_time", series_largest(driver, "relative"));
    layer_number(layer, "has_wrong", series_rows(wrong) > 0);
    if (series_rows(points) + series_rows(wrong) == 1)
        layer_leave_out(layer, "only one launch was tried");
    return true;
}
