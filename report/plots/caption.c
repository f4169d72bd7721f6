#include "report/plots/caption.h"

#include "core/text_list.h"

enum {
    MAX_BRIEFS_IN_TITLE = 4
};

static const char *overlay_title(const Plot *plot)
{
    TextList briefs = {0};
    bool agree = true;
    bool all_brief = true;

    for (const Layer *layer = plot->layers; layer < plot->layers + plot->layer_count; layer++) {
        agree = agree && text_equal(layer->title, plot->layers[0].title);
        all_brief = all_brief && layer->brief;
        text_list_add_once(&briefs, layer->brief);
    }

    if (agree)
        return plot->layers[0].title;

    const char *title = terms_of(plot->figure->overlay_title);
    for (size_t i = 0; all_brief && briefs.count <= MAX_BRIEFS_IN_TITLE && i < briefs.count; i++)
        title = temp_join(title, i == 0 ? ": " : " vs ", briefs.texts[i]);
    return title;
}

const char *plot_title(const Plot *plot, const PlotStyle *style)
{
    bool given = style->title && *style->title;
    return given ? temp_keep(text_clean(style->title)) : overlay_title(plot);
}

const char *plot_subtitle(const Plot *plot)
{
    const Layer *first = plot->layers;
    bool alone = plot->layer_count == 1;
    const char *setup = first->setup;
    for (size_t i = 1; i < plot->layer_count; i++)
        setup = text_equal(setup, plot->layers[i].setup) ? setup : NULL;

    char *text = alone ? text_copy(first->label) : text_format("%zu results", plot->layer_count);
    if (setup)
        text_append(&text, " · %s", setup);
    if (alone && first->probe->status == STATUS_INCONCLUSIVE)
        text_append(&text, " · the probe was inconclusive");
    if (alone && probe_warning(first->probe))
        text_append(&text, " · disturbed run: do not quote its times");
    return temp_keep(text);
}

const char *plot_description(const Plot *plot)
{
    char *text = text_copy(terms_of(plot->figure->subject));
    for (size_t i = 0; i < plot->layer_count; i++)
        text_append(&text, ". %s: %s", plot->layers[i].label, plot->layers[i].title);
    text_append(&text, ".");
    return temp_keep(text);
}

const char *plot_key_label(const Layer *layer)
{
    char *text = text_copy(layer->label);
    if (layer->brief)
        text_append(&text, ": %s", layer->brief);
    if (probe_warning(layer->probe))
        text_append(&text, " (disturbed run)");
    return temp_keep(text);
}
