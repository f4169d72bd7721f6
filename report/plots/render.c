#include "report/plots/render.h"

#include <string.h>

#include "core/files.h"
#include "core/text.h"
#include "report/plots/gnuplot.h"
#include "report/plots/script.h"

/* The plot in each style, one image after the other. */
static const char *draw(const Plot *plot, const PlotStyle *styles, size_t count, size_t *length,
                        Error *error)
{
    char *script = text_format("$data << END\n%sEND\ndata = '$data'\n", script_data(plot));
    for (size_t i = 0; i < count; i++)
        text_append(&script, "%sunset output\nreset\n", script_commands(plot, &styles[i]));
    return temp_keep(gnuplot_run(temp_keep(script), length, error));
}

bool plot_render_svgs(const Plot *plot, const PlotStyle *styles, size_t count, const char **svgs,
                      Error *error)
{
    size_t length = 0;
    const char *output = draw(plot, styles, count, &length, error);
    for (size_t i = 0; output && i < count; i++) {
        svgs[i] = svg_finish(&output, plot, &styles[i]);
        if (!svgs[i])
            return error_set(error, "gnuplot drew nothing");
    }
    return output != NULL;
}

const char *plot_render(const Plot *plot, const PlotStyle *style, size_t *length, Error *error)
{
    if (style->format != IMAGE_SVG)
        return draw(plot, style, 1, length, error);

    const char *svg = NULL;
    if (!plot_render_svgs(plot, style, 1, &svg, error))
        return NULL;
    *length = strlen(svg);
    return svg;
}

static bool save(const char *folder, const Plot *plot, const char *ending, const char *text,
                 Error *error)
{
    const char *path = temp_format("%s/%s.%s", folder, plot->name, ending);
    return file_write(path, text, strlen(text), error);
}

bool plot_save_sources(const Plot *plot, const PlotStyle *style, const char *folder, Error *error)
{
    const char *script =
        temp_format("# To draw this plot again, run in this folder: gnuplot %s.gp\n"
                    "data = '%s.dat'\nset output '%s.%s'\n\n%s",
                    plot->name, plot->name, plot->name, IMAGE_FORMAT_NAMES[style->format],
                    script_commands(plot, style));
    return save(folder, plot, "gp", script, error) &&
           save(folder, plot, "dat", script_data(plot), error);
}
