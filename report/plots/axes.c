/* Common axes for a figure that gets a plot for each result. */
#include "report/plots/plot.h"

#include <math.h>

#include "core/text.h"

/* On an axis that is more than this many times too long, a plot could not be read. */
static const double MOST_STRETCH = 8;

/* The axis of that name in a plot's first layer; NULL if it has none. */
static const LayerAxis *axis_named(const Plot *plot, const char *name)
{
    for (size_t i = 0; i < plot->layers->axis_count; i++) {
        if (text_equal(plot->layers->axes[i].name, name))
            return &plot->layers->axes[i];
    }
    return NULL;
}

/* The longest axis takes all that it does not dwarf, the longest of the rest does the same, and so
 * on. This gives the end of the one that takes `own`. */
static double shared_end(const PlotList *list, const LayerAxis *own)
{
    for (double below = HUGE_VAL;;) {
        double longest = own->high;
        for (size_t i = 0; i < list->count; i++) {
            const LayerAxis *axis = axis_named(&list->plots[i], own->name);
            if (axis && text_equal(axis->quantity, own->quantity) && axis->high < below)
                longest = fmax(longest, axis->high);
        }

        below = longest / MOST_STRETCH;
        if (!(own->high > 0 && own->high < below))
            return longest;
    }
}

static void share_axis(const PlotList *list, Plot *plot, const LayerAxis *own)
{
    double low = own->low;
    double high = shared_end(list, own);
    for (size_t i = 0; i < list->count; i++) {
        const LayerAxis *axis = axis_named(&list->plots[i], own->name);
        if (&list->plots[i] == plot || !axis)
            continue;

        if (text_equal(axis->quantity, own->quantity) && shared_end(list, axis) == high)
            low = fmin(low, axis->low);
        else
            plot->remark = "not on the same scale as all other results";
    }

    layer_number(plot->layers, temp_format("%s_low", own->name), low);
    layer_number(plot->layers, temp_format("%s_high", own->name), high);
}

void plot_list_share_axes(PlotList *list)
{
    for (Plot *plot = list->plots; plot && plot < list->plots + list->count; plot++) {
        for (size_t i = 0; i < plot->layers->axis_count; i++)
            share_axis(list, plot, &plot->layers->axes[i]);
    }
}
