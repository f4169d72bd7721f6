#include "report/plots/render.h"

#include <string.h>

#include "core/text_stream.h"
#include "report/markup.h"
#include "report/plots/caption.h"
#include "report/plots/svg_compact.h"

/* Any style outranks an attribute, so these rules repaint the light theme. gnuplot 5 spells the
 * background in capitals. */
static void put_dark_rules(FILE *out, const char *body)
{
    static const char *const PAINTS[] = {"fill", "stroke", "color"};

    fputs("<style>@media screen and (prefers-color-scheme:dark){", out);
    for (const Colour *colour = COLOURS; colour->name; colour++) {
        for (size_t i = 0; i < COUNT_OF(PAINTS); i++) {
            const char *attribute = temp_format("%s=\"#%06x\"", PAINTS[i], colour->light);
            if (strcasestr(body, attribute))
                fprintf(out, "[%s i]{%s:#%06x}", attribute, PAINTS[i], colour->dark);
        }
    }
    fputs("}</style>\n", out);
}

const char *svg_finish(const char **output, const Plot *plot, const PlotStyle *style)
{
    const char *svg = strstr(*output, "<?xml");
    const char *root = svg ? strstr(svg, "<svg") : NULL;
    const char *root_end = root ? strchr(root, '>') : NULL;
    const char *end = root_end ? strstr(root_end, "</svg>") : NULL;
    if (!end)
        return NULL;

    const char *drawing = root_end + 1;
    *output = end + strlen("</svg>");
    const char *body =
        temp_keep(svg_compact(temp_format("%.*s", (int)(*output - drawing), drawing)));

    TextStream stream;
    FILE *out = text_stream_open(&stream);
    fprintf(out, "%.*s role=\"img\" %s>\n", (int)(root_end - svg), svg, SVG_ROOT_ATTRIBUTES);
    markup_put_element(out, "title", "", plot_title(plot, style));
    markup_put_element(out, "desc", "", plot_description(plot));
    if (style->theme == THEME_AUTO)
        put_dark_rules(out, body);
    fputs(body, out);
    return temp_keep(text_stream_close(&stream));
}
