#include "report/plots/figure.h"

#include <math.h>

#include "sweep/series.h"

enum {
    MAX_CURVES = 6
};

static bool fill_with(bool (*fill)(Layer *, const Sweep *, Error *), Layer *layer,
                      const ProbeResult *probe, Error *why_not)
{
    const char *kernel = json_text(probe->parameters, "kernel");
    layer_setup(layer, "%s%s", kernel ? kernel : "a user's kernel",
                probe->status == STATUS_FAILED ? ", as far as it ran" : "");

    Sweep sweep = sweep_read(probe);
    bool ok = sweep.cheapest ? fill(layer, &sweep, why_not)
              : sweep.count  ? error_set(why_not, "%s", SWEEP_TOO_SHORT)
                             : error_set(why_not, "no size was timed");
    sweep_free(&sweep);
    return ok;
}

/* Where the local size matters most; without the driver's times, the last size. */
static const SweptSize *most_telling(const Sweep *sweep)
{
    const SweptSize *chosen = sweep->cheapest;
    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        if (!size->too_short &&
            (size->gain.value > chosen->gain.value || isnan(chosen->gain.value)))
            chosen = size;
    }
    return chosen;
}

static void title_best(Layer *layer, const SweptSize *size)
{
    ShapeText global = shape_text(size->global);
    ShapeText best = shape_text(size->shapes[0].local);
    if (size->split_is_slow && !size->noisy)
        layer_title(layer, "At %s, local size %s is %s× as fast as the driver's choice",
                    global.text, best.text, phrase_number(size->gain.value).text);
    else
        layer_title(layer, "At %s, local size %s is the fastest", global.text, best.text);
}

static bool draw_sizes(Layer *layer, const Sweep *sweep, Error *why_not)
{
    (void)why_not;
    Series *best = layer_table(layer, "best", "place,ns,low,high,global,local");
    Series *driver = layer_table(layer, "driver", "place,ns,low,high,global,local");

    double places = 0;
    for (const SweptSize *size = sweep->sizes; size < sweep->sizes + sweep->count; size++) {
        if (size->too_short)
            continue;

        double global = layer_word(layer, shape_text(size->global).text);
        Estimate ns = sweep_item_ns(size, size->shapes[0].time_us);
        SERIES_ADD(best, places, ns.value, ns.low, ns.high, global,
                   layer_word(layer, shape_text(size->shapes[0].local).text));

        ns = sweep_item_ns(size, size->driver_us);
        SERIES_ADD(driver, places++, ns.value, ns.low, ns.high, global,
                   layer_word(layer, shape_text(size->driver_local).text));
    }

    double least = sweep_item_ns(sweep->cheapest, sweep->cheapest->shapes[0].time_us).value;
    layer_number(layer, "places", places);
    layer_number(layer, "lowest", least);
    layer_number(layer, "highest", fmax(series_largest(best, "ns"), series_largest(driver, "ns")));
    layer_number(layer, "has_driver", !isnan(series_largest(driver, "ns")));
    title_best(layer, most_telling(sweep));
    return true;
}

static bool draw_shapes(Layer *layer, const Sweep *sweep, Error *why_not)
{
    (void)why_not;
    Series *points = layer_table(layer, "points", "items,ns,curve");

    /* An even spread of the sizes, which ends on the largest. */
    size_t stride = (sweep->count + MAX_CURVES - 1) / MAX_CURVES;
    double curves = 0;
    for (size_t i = (sweep->count - 1) % stride; i < sweep->count; i += stride) {
        const SweptSize *size = &sweep->sizes[i];
        if (size->too_short)
            continue;

        double name = layer_word(layer, shape_text(size->global).text);
        if (curves++ == 0)
            layer_number(layer, "first_name", name);
        for (size_t s = 0; s < size->shape_count; s++)
            SERIES_ADD(points, (double)shape_items(size->shapes[s].local),
                       sweep_item_ns(size, size->shapes[s].time_us).value, curves);
    }

    layer_number(layer, "curve_count", curves);
    layer_number(layer, "last", series_largest(points, "items"));
    title_best(layer, most_telling(sweep));
    return curves > 0 || error_set(why_not, "%s", SWEEP_TOO_SHORT);
}

static bool draw_map(Layer *layer, const Sweep *sweep, Error *why_not)
{
    const SweptSize *size = most_telling(sweep);
    if (size->global.dims < 2)
        return error_set(why_not, "the sweep has one dimension");

    /* The fastest come last, to lie on top. */
    Series *points = layer_table(layer, "points", "x,y,relative,tied");
    for (size_t i = size->shape_count; i-- > 0;) {
        const SweptShape *shape = &size->shapes[i];
        SERIES_ADD(points, (double)shape->local.size[0],
                   (double)(shape->local.size[1] * shape->local.size[2]),
                   shape->time_us.value / size->shapes[0].time_us.value, shape->tied);
    }

    const uint64_t *driver = size->driver_local.size;
    layer_number(layer, "driver_x", size->driver_local.dims ? (double)driver[0] : (double)NAN);
    layer_number(layer, "driver_y", (double)(driver[1] * driver[2]));
    layer_number(layer, "right", series_largest(points, "x"));
    layer_number(layer, "top", series_largest(points, "y"));
    layer_number(layer, "worst", series_largest(points, "relative"));
    layer_number(layer, "dims", size->global.dims);
    title_best(layer, size);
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
    return fill_with(draw_map, layer, probe, why_not);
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
            "Each dot is a local shape, at the global size where the shape matters most, and "
            "its colour is its time over the best. Work-groups of one size lie on a falling "
            "diagonal, so a change along that comes from the pattern of memory accesses.",
        .draws_failed = true,
        .fill = fill_map,
    },
    {
        .name = "sweep-shapes",
        .subject = "A swept kernel's time per work-item against the work-group size",
        .reading = "Each point is one local shape at one global size. Small work-groups leave "
                   "lanes idle and cost more to start. Where points lie above each other, shapes "
                   "of one size differ.",
        .draws_failed = true,
        .fill = fill_shapes,
    },
    {0},
};
