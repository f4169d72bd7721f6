#include "tune/sweep/present/figures.h"

#include <math.h>
#include <stdio.h>

#include "core/text.h"
#include "tune/sweep/result/wording.h"

/* The winner and its global size; in an overlay of several kernels, the kernel too. */
static void set_brief(Layer *layer, const Sweep *sweep, const char *kernel)
{
    const SweptSize *size = sweep_size_to_draw(sweep);
    bool kernels_differ = false;
    for (const ProbeResult *const *peer = layer_peers(layer); *peer; peer++)
        kernels_differ |= !text_equal(json_text((*peer)->parameters, "kernel"), kernel);

    layer_brief(
        layer, "%s for %s%s", sweep_words_launch(size->shapes[0].launch),
        temp_join(kernels_differ ? kernel : NULL, " at ", sweep_size_words(size->global).text),
        checked_is_verified(size->checked) ? "" : " (unverified)");
}

static bool fill_with(bool (*fill)(Layer *, const Sweep *, Error *), Layer *layer,
                      const ProbeResult *probe, Error *why_not)
{
    const char *kernel = json_text(probe->parameters, "kernel");
    Sweep sweep = sweep_read(probe);
    layer_setup(layer, "%s%s%s", kernel ? kernel : "a user's kernel",
                sweep.cheapest && !checked_is_verified(sweep.cheapest->checked) ? ", unverified"
                                                                                : "",
                probe->status == STATUS_FAILED ? ", as far as it ran" : "");
    layer_text(layer, "driver_words", sweep.driver_chooses ? "The driver's choice" : "CUDA's hint");

    if (sweep.cheapest)
        set_brief(layer, &sweep, kernel);

    return sweep.cheapest ? fill(layer, &sweep, why_not)
           : sweep.count
               ? error_set(why_not, "%s", sweep.without_winner ? SWEEP_NO_WINNER : SWEEP_TOO_SHORT)
               : error_set(why_not, "no size was timed");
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

ShapeText sweep_size_words(Shape global)
{
    ShapeText words = shape_text(global);
    if (global.dims == 1)
        snprintf(words.text, sizeof words.text, "%s items", phrase_number((double)global.size[0]));
    return words;
}

void sweep_title_best(Layer *layer, const SweptSize *size)
{
    ShapeText global = sweep_size_words(size->global);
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
    Series *best = layer_table(layer, "best", "place,ns,low,high,global,local,items");
    Series *driver = layer_table(layer, "driver", "place,ns,low,high,global,local");

    double places = 0;
    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        if (size->too_short || !size->has_winner)
            continue;

        double global = layer_word(layer, shape_text(size->global).text);
        Estimate ns = sweep_item_ns(size, size->shapes[0].time_us);
        SERIES_ROW(best, {"place", places}, ESTIMATE_CELLS("ns", ns), {"global", global},
                   {"local", layer_word(layer, shape_text(size->shapes[0].launch.local).text)},
                   {"items", (double)shape_items(size->global)});

        ns = sweep_item_ns(size, size->driver_us);
        SERIES_ROW(driver, {"place", places}, ESTIMATE_CELLS("ns", ns), {"global", global},
                   {"local", layer_word(layer, shape_text(size->driver_local).text)});
        places++;
    }

    double least = sweep_item_ns(sweep->cheapest, sweep->cheapest->shapes[0].time_us).value;
    if (places == 1)
        layer_leave_out(layer, "only one size was timed");
    layer_number(layer, "places", places);
    layer_number(layer, "first", series_value(best, 0, "items"));
    layer_number(layer, "last", series_largest(best, "items"));
    layer_number(layer, "lowest", least);
    layer_number(layer, "highest_best", series_largest(best, "high"));
    layer_number(layer, "highest", fmax(series_largest(best, "ns"), series_largest(driver, "ns")));
    layer_number(layer, "has_driver", !isnan(series_largest(driver, "ns")));
    sweep_title_best(layer, sweep_size_to_draw(sweep));
    return true;
}

static bool fill_sizes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    return fill_with(draw_sizes, layer, probe, why_not);
}

static bool fill_shapes(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    return fill_with(sweep_draw_shapes, layer, probe, why_not);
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
                   "wave that is mostly empty, or memory. CUDA's hint is what the "
                   "occupancy API suggests. Of several results, only the best marks are drawn.",
        .overlay_title = "The fastest local size",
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
            "memory accesses. A cross is a launch that was wrong or failed, and has no time. "
            "The fastest has an orange frame.",
        .draws_failed = true,
        .fill = fill_map,
    },
    {
        .name = "sweep-shapes",
        .subject = "A swept kernel's time against the work-group size",
        .reading = "Each point is one launch, at the global size where the local size matters "
                   "most. Small work-groups leave lanes idle and cost more to start. A curve joins "
                   "the fastest shape of each size, for each of the seven best sets of macros or "
                   "for each result. Launches that were wrong or failed have no time, and stand "
                   "apart on top.",
        .overlay_title = "The fastest local size",
        .draws_failed = true,
        .fill = fill_shapes,
    },
    {0},
};
