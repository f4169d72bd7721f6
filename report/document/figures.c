#include "report/document/report.h"

#include <stdlib.h>
#include <string.h>

#include "core/files.h"
#include "core/text.h"
#include "report/plots/caption.h"
#include "report/plots/render.h"

/* A wide plot shrunk to a phone has text too small to read, so each is drawn a second time. */
enum {
    PHONE_PLOT_WIDTH = 400,
    PHONE_FONT_SIZE = 13
};

static bool embed_plot(const Report *report, const Plot *plot, Error *error)
{
    PlotStyle styles[] = {report->options->style, report->options->style};
    styles[1].width = PHONE_PLOT_WIDTH;
    styles[1].font_size = PHONE_FONT_SIZE;

    char *svgs[COUNT_OF(styles)];
    if (!plot_render_svgs(plot, styles, COUNT_OF(styles), svgs, error))
        return false;

    char *description = plot_description(plot, &styles[0]);
    page_image(report->page, &(Image){description, .svg = svgs[0], .phone_svg = svgs[1]});
    free(description);
    free(svgs[0]);
    free(svgs[1]);
    return true;
}

static bool link_plot(const Report *report, const Plot *plot, Error *error)
{
    const char *folder = report->options->image_folder;
    size_t length = 0;
    char *svg = plot_render(plot, &report->options->style, &length, error);
    if (!svg)
        return false;

    /* A failed write stops the report, as a missing gnuplot does. */
    char *path = text_format("%s/%s.svg", folder, plot->name);
    bool ok = folder_prepare(folder, error) && file_write(path, svg, length, error);
    error->unsupported = !ok;

    char *title = plot_title(plot, &report->options->style);
    page_image(report->page, &(Image){title, .path = path + (basename(folder) - folder)});
    free(title);
    free(path);
    free(svg);
    return ok;
}

/* A plot that gnuplot cannot draw becomes a sentence that says so. */
static bool put_plot(const Report *report, const Plot *plot, Error *error)
{
    if ((report->page->format == FORMAT_HTML ? embed_plot : link_plot)(report, plot, error))
        return true;

    page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "Not drawn: %s.", error->message);
    return !error->unsupported;
}

bool report_figure(const Report *report, const Probe *probe, const Figure *figure, Error *error)
{
    PlotList list = plot_list_make(probe, figure, report->results, report->labels, report->count);
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++)
        ok = put_plot(report, &list.plots[i], error);

    char *reading = vocabulary_apply(report->vocabulary, figure->reading);
    if (list.count > 0)
        page_paragraph(report->page, "How to read it: %s", reading);
    free(reading);

    char *subject = vocabulary_apply(report->vocabulary, figure->subject);
    for (size_t i = 0; i < list.skipped_count; i++)
        page_text(report->page, BLOCK_PARAGRAPH, TONE_QUIET, "%s: not drawn for %s.", subject,
                  list.skipped[i]);
    free(subject);
    plot_list_free(&list);
    return ok;
}
