#include "report/document/report.h"

#include <string.h>

#include "core/files.h"
#include "report/document/ratios.h"
#include "report/plots/caption.h"
#include "report/plots/render.h"

/* An HTML page has two plots in a row. Shrunk to a phone their text would be too small to read, so
 * each is drawn a second time. */
enum {
    PAGE_PLOT_WIDTH = 1100,
    COLUMN_PLOT_WIDTH = 640,
    PHONE_PLOT_WIDTH = 400,
    PHONE_FONT_SIZE = 13
};

static PlotInputs inputs_of(const Report *report)
{
    return (PlotInputs){report->results, report->labels, report->count};
}

static PlotStyle style_of_width(const Report *report, uint64_t width)
{
    PlotStyle style = report->options->style;
    style.width = width;
    style.font_size = width == PHONE_PLOT_WIDTH ? PHONE_FONT_SIZE : style.font_size;
    return style;
}

static bool draw_embedded(const Report *report, const Plot *plot, Drawing *drawing, Error *error)
{
    PlotStyle styles[] = {style_of_width(report, COLUMN_PLOT_WIDTH),
                          style_of_width(report, PHONE_PLOT_WIDTH)};

    const char *svgs[COUNT_OF(styles)];
    if (!plot_render_svgs(plot, styles, COUNT_OF(styles), svgs, error))
        return false;

    *drawing =
        (Drawing){plot->figure, {plot_description(plot), .svg = svgs[0], .phone_svg = svgs[1]}};
    return true;
}

/* The ratios are laid out anew for each width. */
static bool draw_embedded_ratios(const Report *report, const Plot *plot, Drawing *drawing,
                                 Error *error)
{
    const uint64_t widths[] = {PAGE_PLOT_WIDTH, PHONE_PLOT_WIDTH};

    const char *svgs[COUNT_OF(widths)];
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        PlotStyle style = style_of_width(report, widths[i]);
        PlotList list = ratios_plot(inputs_of(report), &style);
        if (!plot_render_svgs(list.plots, &style, 1, &svgs[i], error))
            return false;
    }

    *drawing =
        (Drawing){plot->figure, {plot_description(plot), .svg = svgs[0], .phone_svg = svgs[1]}};
    return true;
}

static bool draw_linked(const Report *report, const Plot *plot, Drawing *drawing, Error *error)
{
    const char *folder = report->options->image_folder;
    size_t length = 0;
    const char *svg = plot_render(plot, &report->options->style, &length, error);
    if (!svg)
        return false;

    /* A failed write stops the report, as a missing gnuplot does. */
    const char *path = temp_format("%s/%s.svg", folder, plot->name);
    bool ok = folder_prepare(folder, error) && file_write(path, svg, length, error);
    error->unsupported = !ok;

    const char *title = plot_title(plot, &report->options->style);
    *drawing = (Drawing){plot->figure, {title, .path = path + (basename(folder) - folder)}};
    return ok;
}

/* A plot that gnuplot cannot draw becomes a sentence that says so. */
static bool add_plot(const Report *report, const Plot *plot, Drawings *drawings, Error *error)
{
    Drawing drawing;
    bool drawn = report->page->format != FORMAT_HTML ? draw_linked(report, plot, &drawing, error)
                 : plot->figure == &RATIOS_FIGURE
                     ? draw_embedded_ratios(report, plot, &drawing, error)
                     : draw_embedded(report, plot, &drawing, error);
    if (drawn) {
        TEMP_APPEND(drawings->drawings, drawings->count) = drawing;
        return true;
    }

    notes_add(&drawings->missing, 0, TONE_WARNING, temp_format("Not drawn: %s.", error->message));
    return !error->unsupported;
}

static bool add_plots(const Report *report, const Figure *figure, PlotList list, Drawings *drawings,
                      Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++)
        ok = add_plot(report, &list.plots[i], drawings, error);

    for (size_t i = 0; i < list.skipped_count; i++)
        notes_add(&drawings->missing, 0, TONE_QUIET,
                  temp_format("%s: not drawn for %s.", terms_of(figure->subject), list.skipped[i]));
    return ok;
}

bool drawings_make(const Report *report, const Probe *probe, Drawings *drawings, Error *error)
{
    bool ok = true;
    for (const Figure *figure = probe->figures; ok && figure->name; figure++)
        ok = add_plots(report, figure, plot_list_make(probe, figure, inputs_of(report), true),
                       drawings, error);
    return ok;
}

bool drawings_make_ratios(const Report *report, Drawings *drawings, Error *error)
{
    PlotList list = ratios_plot(inputs_of(report), &report->options->style);
    return add_plots(report, &RATIOS_FIGURE, list, drawings, error);
}

void drawings_explain(const Report *report, const Drawings *drawings)
{
    for (size_t i = 0; i < drawings->count; i++) {
        const Figure *figure = drawings->drawings[i].figure;
        if (i > 0 && figure == drawings->drawings[i - 1].figure)
            continue;

        const char *text = words_finish(
            temp_format("%s. %s", terms_of(figure->subject), terms_of(figure->reading)));
        page_paragraph(report->page, "%s", text);
    }

    for (size_t i = 0; i < drawings->missing.count; i++) {
        const Note *note = &drawings->missing.notes[i];
        page_text(report->page, BLOCK_PARAGRAPH, note->tone, "%s", note->text);
    }
}
