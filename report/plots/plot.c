#include "report/plots/plot.h"

#include "core/text.h"

enum {
    SLUG_LIMIT = 80
};

/* `plot` is the one that the layer would join, or NULL. */
static bool fill_layer(const Figure *figure, Plot *plot, Layer *layer, Error *why_not)
{
    const Layer *before = plot ? &plot->layers[plot->layer_count - 1] : NULL;
    const ProbeResult *probe = layer->probe;
    if ((probe->status == STATUS_FAILED && !figure->draws_failed) ||
        probe->status == STATUS_UNSUPPORTED)
        return error_set(why_not, "%s: %s", STATUS_NAMES[probe->status],
                         probe->reason ? probe->reason : "no reason was recorded");
    if (before && before->probe->method_version != probe->method_version) {
        plot->remark = "results of another method are left out";
        return error_set(why_not,
                         "it was measured by another version of the method; plot it alone");
    }

    layer->first_word = before ? before->first_word + before->word_count : 0;
    layer_title(layer, "%s", terms_of(figure->subject));
    bool ok = figure->fill(layer, probe, why_not);
    if (!layer->brief && probe->status == STATUS_INCONCLUSIVE)
        layer_brief(layer, "inconclusive");
    return ok;
}

static bool is_taken(const PlotList *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->plots[i].name, name))
            return true;
    }
    return false;
}

/* The file name of one result's own plot. Two labels may share a slug, which then gets a number. */
static const char *own_name(const PlotList *list, const Figure *figure, const char *label)
{
    const char *name = temp_format("%s_%s", figure->name, temp_keep(text_slug(label, SLUG_LIMIT)));
    return is_taken(list, name) ? temp_format("%s_%zu", name, list->count + 1) : name;
}

static bool says_something(const Plot *plot)
{
    for (size_t i = 0; i < plot->layer_count; i++) {
        if (!plot->layers[i].left_out)
            return true;
    }
    return false;
}

static void leave_out_silent_plots(PlotList *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Plot *plot = &list->plots[i];
        if (says_something(plot)) {
            list->plots[kept++] = *plot;
            continue;
        }

        for (size_t j = 0; j < plot->layer_count; j++)
            TEMP_APPEND(list->left_out, list->left_out_count) =
                temp_format("%s: %s", plot->layers[j].label.full, plot->layers[j].left_out);
    }
    list->count = kept;
}

PlotList plot_list_make(const Probe *owner, const Figure *figure, PlotInputs inputs, bool leave_out)
{
    PlotList list = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        const ProbeResult *probe = result_probe(inputs.results[i], owner->name);
        if (!probe)
            continue;

        Plot *plot = figure->overlay_title && list.count > 0 ? list.plots : NULL;
        Layer layer = layer_make(figure, inputs, i, probe);
        Error why;
        if (!fill_layer(figure, plot, &layer, &why)) {
            TEMP_APPEND(list.skipped, list.skipped_count) =
                temp_format("%s: %s", layer.label.full, why.message);
            continue;
        }

        if (!plot) {
            bool shared = figure->overlay_title || inputs.count == 1;
            const char *name = shared ? figure->name : own_name(&list, figure, layer.label.full);
            plot = &TEMP_APPEND(list.plots, list.count);
            *plot = (Plot){.figure = figure, .name = name};
        }
        TEMP_APPEND(plot->layers, plot->layer_count) = layer;
    }

    if (leave_out)
        leave_out_silent_plots(&list);
    plot_list_share_axes(&list);
    return list;
}
