#include "tune/sweep/present/figures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tune/sweep/result/wording.h"

static bool fill_with(bool (*fill)(Layer *, const Sweep *, Error *), Layer *layer,
                      const ProbeResult *probe, Error *why_not)
{
    const char *kernel = json_text(probe->parameters, "kernel");
    Sweep sweep = sweep_read(probe);
    layer_setup(layer, "%s%s%s", kernel ? kernel : "a user's kernel",
                sweep.cheapest && !checked_is_verified(sweep.cheapest->checked) ? ", unverified"
                                                                                : "",
                probe->status == STATUS_FAILED ? ", as far as it ran" : "");

    bool ok = sweep.cheapest ? fill(layer, &sweep, why_not)
              : sweep.count  ? error_set(why_not, "%s",
                                        sweep.without_winner ? SWEEP_NO_WINNER : SWEEP_TOO_SHORT)
                             : error_set(why_not, "no size was timed");
    sweep_free(&sweep);
    return ok;
}

const SweptSize *sweep_size_to_draw(const Sweep *sweep)
{
    const SweptSize *chosen = sweep->cheapest;
    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        if (!size->too_short && size->has_winner &&
            (size->gain.value > chosen->gain.value || isnan(chosen->gain.value)))
            chosen = size;
    }
    return chosen;
}

/* "1920x1080", or in one dimension "4,194,304 items". */
static ShapeText size_words(Shape global)
{
    ShapeText words = shape_text(global);
    if (global.dims == 1)
        snprintf(words.text, sizeof words.text, "%s items", phrase_number((double)global.size[0]));
    return words;
}

void sweep_title_best(Layer *layer, const SweptSize *size)
{
    ShapeText global = size_words(size->global);
    const char *best = sweep_words_launch(size->shapes[0].launch);
    if (size->baseline_is_slow && !size->noisy)
        layer_title(layer, "At %s, local size %s is %s× as fast as %s", global.text, best,
                    phrase_number(size->gain.value), sweep_words_baseline(size));
    else if (size->wrong_count > 0)
        layer_title(layer, "At %s, local size %s is the %s right launch, and %zu %s wrong",
                    global.text, best, size->shape_count > 1 ? "fastest" : "only",
                    size->wrong_count, size->wrong_count == 1 ? "is" : "are");
    else
        layer_title(layer, "At %s, local size %s is the fastest", global.text, best);
}

static bool draw_sizes(Layer *layer, const Sweep *sweep, Error *why_not)
{
    (void)why_not;
    Series *best = layer_table(layer, "best", "place,ns,low,high,global,local");
    Series *driver = layer_table(layer, "driver", "place,ns,low,high,global,local");

    double places = 0;
    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        if (size->too_short || !size->has_winner)
            continue;

        double global = layer_word(layer, shape_text(size->global).text);
        Estimate ns = sweep_item_ns(size, size->shapes[0].time_us);
        SERIES_ROW(best, {"place", places}, ESTIMATE_CELLS("ns", ns), {"global", global},
                   {"local", layer_word(layer, shape_text(size->shapes[0].launch.local).text)});

        ns = sweep_item_ns(size, size->driver_us);
        SERIES_ROW(driver, {"place", places}, ESTIMATE_CELLS("ns", ns), {"global", global},
                   {"local", layer_word(layer, shape_text(size->driver_local).text)});
        places++;
    }

    double least = sweep_item_ns(sweep->cheapest, sweep->cheapest->shapes[0].time_us).value;
    if (places == 1)
        layer_leave_out(layer, "only one size was timed");
    layer_number(layer, "places", places);
    layer_number(layer, "lowest", least);
    layer_number(layer, "highest", fmax(series_largest(best, "ns"), series_largest(driver, "ns")));
    layer_number(layer, "has_driver", !isnan(series_largest(driver, "ns")));
    sweep_title_best(layer, sweep_size_to_draw(sweep));
    return true;
}

static int smallest_first(const void *left, const void *right)
{
    const SweptShape *a = left;
    const SweptShape *b = right;
    uint64_t a_items = shape_items(a->launch.local);
    uint64_t b_items = shape_items(b->launch.local);
    if (a_items != b_items)
        return a_items < b_items ? -1 : 1;
    return (a->time_us.value > b->time_us.value) - (a->time_us.value < b->time_us.value);
}

/* The fastest launch of each group size, and a title with the sizes that come near the best. */
static void draw_fastest(Layer *layer, const SweptSize *size)
{
    SweptShape *shapes = alloc_array(size->shape_count, sizeof *shapes);
    for (size_t i = 0; i < size->shape_count; i++)
        shapes[i] = size->shapes[i];
    qsort(shapes, size->shape_count, sizeof *shapes, smallest_first);

    Series *fastest = layer_table(layer, "fastest", "items,relative");
    double least = HUGE_VAL;
    double most = 0;
    bool too_noisy = false; /* for a claim about 10% */
    for (size_t i = 0; i < size->shape_count; i++) {
        double items = (double)shape_items(shapes[i].launch.local);
        double relative = shapes[i].time_us.value / size->shapes[0].time_us.value;
        if (i == 0 || items > (double)shape_items(shapes[i - 1].launch.local))
            SERIES_ROW(fastest, {"items", items}, {"relative", relative});
        least = relative <= NEAR_BEST ? fmin(least, items) : least;
        most = relative <= NEAR_BEST ? items : most;
        too_noisy = too_noisy || (shapes[i].tied && relative > NEAR_BEST);
    }
    free(shapes);
    layer_number(layer, "has_others", series_rows(fastest) < size->shape_count);

    ShapeText global = size_words(size->global);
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

static bool draw_shapes(Layer *layer, const Sweep *sweep, Error *why_not)
{
    (void)why_not;
    const SweptSize *size = sweep_size_to_draw(sweep);
    double best_us = size->shapes[0].time_us.value;
    double first = HUGE_VAL;

    Series *points = layer_table(layer, "points", "items,relative");
    for (size_t i = 0; i < size->shape_count; i++) {
        double items = (double)shape_items(size->shapes[i].launch.local);
        SERIES_ROW(points, {"items", items}, {"relative", size->shapes[i].time_us.value / best_us});
        first = fmin(first, items);
    }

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

    draw_fastest(layer, size);
    layer_text(layer, "best", shape_text(size->shapes[0].launch.local).text);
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

static bool fill_sizes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    return fill_with(draw_sizes, layer, probe, why_not);
}

static bool fill_shapes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    return fill_with(draw_shapes, layer, probe, why_not);
}

static bool fill_map(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    return fill_with(sweep_draw_map, layer, probe, why_not);
}

const Figure sweep_figures[] = {
    {
        .name = "sweep-sizes",
        .subject = "A swept kernel's time per work-item at each global size",
        .reading = "The gap between the two marks is what an explicit local size gains. A size "
                   "whose best mark stands above the others is slow for another reason: a last "
                   "wave that is mostly empty, or memory. On CUDA, the driver's choice is what the "
                   "occupancy API suggests.",
        .draws_failed = true,
        .fill = fill_sizes,
    },
    {
        .name = "sweep-map",
        .subject = "A swept kernel's time in each local shape",
        .reading =
            "Each cell is a local shape, at the global size where the shape matters most, and its "
            "number is its time over the best; with macros, that of its best ones. Work-groups of "
            "one size lie on a falling diagonal, so a change along that comes from the pattern of "
            "memory accesses. A cross is a launch that was wrong or failed, and has no time.",
        .draws_failed = true,
        .fill = fill_map,
    },
    {
        .name = "sweep-shapes",
        .subject = "A swept kernel's time against the work-group size",
        .reading = "Each point is one launch, at the global size where the local size matters "
                   "most. Small work-groups leave lanes idle and cost more to start. Where points "
                   "lie above each other, shapes or macros of one size differ. Launches that were "
                   "wrong or failed have no time, and stand apart on top.",
        .draws_failed = true,
        .fill = fill_shapes,
    },
    {0},
};
