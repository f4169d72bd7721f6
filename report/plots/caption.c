#include "report/plots/caption.h"

#include "core/text_list.h"

/* About two lines at the usual size. */
enum {
    TITLE_LIMIT = 150
};

static bool titles_agree(const Plot *plot)
{
    for (size_t i = 1; i < plot->layer_count; i++) {
        if (!text_equal(plot->layers[i].title, plot->layers[0].title))
            return false;
    }
    return true;
}

/* "132 on A and B; 16 on C". NULL if a layer has no brief, or the title would be too long. */
static const char *briefs_with_names(const Plot *plot)
{
    TextList briefs = {0};
    for (size_t i = 0; i < plot->layer_count; i++) {
        if (!plot->layers[i].brief)
            return NULL;
        text_list_add_once(&briefs, plot->layers[i].brief);
    }

    const char *text = NULL;
    for (size_t b = 0; b < briefs.count; b++) {
        TextList names = {0};
        for (size_t i = 0; i < plot->layer_count; i++) {
            if (text_equal(plot->layers[i].brief, briefs.texts[b]))
                text_list_add(&names, plot->layers[i].label.in_title);
        }
        text = temp_join(text, "; ", temp_join(briefs.texts[b], " on ", names_joined(names)));
    }
    return text_width(plot->figure->overlay_title) + text_width(text) <= TITLE_LIMIT ? text : NULL;
}

static const char *finding_title(const Plot *plot)
{
    if (plot->title)
        return plot->title;
    if (titles_agree(plot))
        return plot->layers[0].title;
    return temp_join(terms_of(plot->figure->overlay_title), ": ", briefs_with_names(plot));
}

const char *plot_title(const Plot *plot, const PlotStyle *style)
{
    bool given = style->title && *style->title;
    return given ? temp_keep(text_clean(style->title)) : finding_title(plot);
}

/* NULL where the title has named them already. */
static const char *devices_text(const Plot *plot, const PlotStyle *style)
{
    if (plot->layer_count == 1)
        return plot->layers[0].label.full;
    if (!style->title && (plot->title || (!titles_agree(plot) && briefs_with_names(plot))))
        return NULL;

    Label *labels = temp_array(plot->layer_count, sizeof *labels);
    for (size_t i = 0; i < plot->layer_count; i++)
        labels[i] = plot->layers[i].label;
    return labels_cards_text(labels, plot->layer_count);
}

const char *plot_subtitle(const Plot *plot, const PlotStyle *style)
{
    const Layer *first = plot->layers;
    bool alone = plot->layer_count == 1;
    const char *setup = first->setup;
    for (size_t i = 1; i < plot->layer_count; i++)
        setup = text_equal(setup, plot->layers[i].setup) ? setup : NULL;

    const char *text = temp_join(devices_text(plot, style), " · ", setup);
    if (alone && first->probe->status == STATUS_INCONCLUSIVE)
        temp_append(&text, " · the probe was inconclusive");
    if (alone && probe_warning(first->probe))
        temp_append(&text, " · disturbed run: do not quote its times");
    return temp_join(text, " · ", plot->remark);
}

const char *plot_description(const Plot *plot)
{
    char *text = text_copy(terms_of(plot->figure->subject));
    for (size_t i = 0; i < plot->layer_count; i++)
        text_append(&text, ". %s: %s", plot->layers[i].label.full, plot->layers[i].title);
    text_append(&text, ".");
    return temp_keep(text);
}

const char *plot_key_label(const Layer *layer)
{
    char *text = text_copy(layer->label.full);
    if (layer->brief)
        text_append(&text, ": %s", layer->brief);
    if (probe_warning(layer->probe))
        text_append(&text, " (disturbed run)");
    return temp_keep(text);
}
