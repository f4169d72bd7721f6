#include "report/plots/plot.h"

#include "core/text.h"

enum {
    SLUG_LIMIT = 80
};

/* `before` is the layer that this one would be drawn over, or NULL. */
static bool fill_layer(const Figure *figure, const Layer *before, Layer *layer, Error *why_not)
{
    const ProbeResult *probe = layer->probe;
    if ((probe->status == STATUS_FAILED && !figure->draws_failed) ||
        probe->status == STATUS_UNSUPPORTED)
        return error_set(why_not, "%s: %s", STATUS_NAMES[probe->status],
                         probe->reason ? probe->reason : "no reason was recorded");
    if (before && before->probe->method_version != probe->method_version)
        return error_set(why_not,
                         "it was measured by another version of the method; plot it alone");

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

static void free_data(void *data)
{
    probe_result_free(data);
}

PlotList plot_list_make(const Probe *owner, const Figure *figure, Result *const *results,
                        const char *const *labels, size_t count)
{
    PlotList list = {0};
    for (size_t i = 0; i < count; i++) {
        const ProbeResult *probe = result_probe(results[i], owner->name);
        if (!probe)
            continue;

        Plot *plot = figure->overlay_title && list.count > 0 ? list.plots : NULL;
        Layer layer = {results[i], probe, i, labels[i],
                       .data = temp_own(probe_result_new(figure->name, 0), free_data)};
        Error why;
        if (!fill_layer(figure, plot ? &plot->layers[plot->layer_count - 1] : NULL, &layer, &why)) {
            TEMP_APPEND(list.skipped, list.skipped_count) =
                temp_format("%s: %s", labels[i], why.message);
            continue;
        }

        if (!plot) {
            bool shared = figure->overlay_title || count == 1;
            const char *name = shared ? figure->name : own_name(&list, figure, labels[i]);
            plot = &TEMP_APPEND(list.plots, list.count);
            *plot = (Plot){.figure = figure, .name = name};
        }
        TEMP_APPEND(plot->layers, plot->layer_count) = layer;
    }
    return list;
}

static bool says_something(const Plot *plot)
{
    for (size_t i = 0; i < plot->layer_count; i++) {
        if (!plot->layers[i].left_out)
            return true;
    }
    return false;
}

void plot_list_leave_out(PlotList *list)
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
                temp_format("%s: %s", plot->layers[j].label, plot->layers[j].left_out);
    }
    list->count = kept;
}
