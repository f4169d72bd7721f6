#include "report/plots/script_page.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/text_stream.h"
#include "report/markup.h"
#include "report/plots/caption.h"

/* Lengths as multiples of the font size. */
static const double TITLE_SIZE = 1.25;
static const double LINE_HEIGHT = 1.35;
static const double MARGIN = 0.9;
static const double LETTER_WIDTH = 0.53; /* a generous mean for Arial and its bold */

static const double PIXELS_PER_INCH = 96;
static const double PNG_SCALE = 2;

enum {
    MAX_PANELS = 8
};

typedef struct {
    const char *lines; /* each ends in a newline */
    double size;       /* of the font, in pixels */
    double height;
} Heading;

static Heading heading_wrapped(const char *text, double size, size_t columns)
{
    TextStream stream;
    text_wrap(text_stream_open(&stream), text, 0, columns);

    Heading heading = {temp_keep(text_stream_close(&stream)), size, 0};
    for (const char *at = heading.lines; *at; at++)
        heading.height += *at == '\n' ? size * LINE_HEIGHT : 0;
    return heading;
}

/* The names of cards are mostly capitals and digits, which are wider than the letters of prose. */
static double letter_width(const char *text)
{
    const double small = 0.5;
    const double capital = 0.72;

    double capitals = 0;
    for (const char *at = text; *at; at++)
        capitals += isupper((unsigned char)*at) || isdigit((unsigned char)*at);
    return fmax(small + (capital - small) * capitals / fmax((double)strlen(text), 1), LETTER_WIDTH);
}

/* Whether a line ends in a number, whose unit would then start the next line. */
static bool breaks_after_number(const char *lines)
{
    for (const char *at = lines; at[0] && at[1]; at++) {
        if (isdigit((unsigned char)at[0]) && at[1] == '\n' && at[2])
            return true;
    }
    return false;
}

/* Wraps the text, since gnuplot does not. If that needs no more lines, it breaks after a colon, or
 * else narrows the lines so that no word stands alone on the last. NULL gives no lines. */
static Heading heading_make(const char *text, double size, const PlotStyle *style)
{
    if (!text)
        return (Heading){"", size, 0};

    double room = (double)style->width - 2 * MARGIN * style->font_size;
    size_t columns = (size_t)fmax(room / size / letter_width(text), 1);

    Heading heading = heading_wrapped(text, size, columns);
    const char *colon = strstr(text, ": ");
    if (colon) {
        Heading head =
            heading_wrapped(temp_format("%.*s:", (int)(colon - text), text), size, columns);
        Heading tail = heading_wrapped(colon + strlen(": "), size, columns);
        if (head.height + tail.height <= heading.height)
            return (Heading){temp_join(head.lines, "", tail.lines), size,
                             head.height + tail.height};
    }

    for (size_t fewer = columns - 1; fewer > columns * 3 / 4; fewer--) {
        Heading narrower = heading_wrapped(text, size, fewer);
        if (narrower.height <= heading.height && !breaks_after_number(narrower.lines))
            heading = narrower;
    }
    return heading;
}

/* A label for each line, because terminals space lines differently. */
static void put_heading(FILE *out, Heading heading, const char *font, const char *colour,
                        double top, double height, const PlotStyle *style)
{
    double line_height = heading.size * LINE_HEIGHT;
    double y = top + line_height / 2;

    for (char *rest = temp_copy(heading.lines); *rest;) {
        fputs("set label ", out);
        markup_put_gnuplot(out, strsep(&rest, "\n"));
        fprintf(out, " at screen %.4f, %.4f left font '%s,%g' textcolor rgb %s\n",
                MARGIN * style->font_size / (double)style->width, 1 - y / height, font,
                heading.size, colour);
        y += line_height;
    }
}

static void put_terminal(FILE *out, double height, const PlotStyle *style)
{
    double width = (double)style->width;

    /* Each terminal has its own units: these factors make the three draw alike. */
    if (style->format == IMAGE_SVG)
        fprintf(out, "set terminal svg size %g, %g fixed", width, height);
    else if (style->format == IMAGE_PNG)
        fprintf(out,
                "set terminal pngcairo size %g, %g fontscale 1.5 linewidth 2 dashlength 2 "
                "pointscale 2.4",
                PNG_SCALE * width, PNG_SCALE * height);
    else
        fprintf(out,
                "set terminal pdfcairo size %gin, %gin fontscale 0.5625 linewidth 1.5 "
                "dashlength 1.5 pointscale 1.1",
                width / PIXELS_PER_INCH, height / PIXELS_PER_INCH);

    fprintf(out, " font 'Arial,%g' noenhanced rounded background rgb paper\n", style->font_size);
}

/* The curves that an overlay has a panel for, from 1. `curves` has room for MAX_PANELS. */
static size_t panel_curves(const Plot *plot, size_t *curves)
{
    uint32_t present = 0;
    for (size_t i = 0; i < plot->layer_count; i++)
        present |= plot->layers[i].panels;

    size_t count = 0;
    for (size_t k = 0; plot->layer_count > 1 && k < MAX_PANELS; k++) {
        if (present >> k & 1)
            curves[count++] = k + 1;
    }
    return count;
}

static double key_height(const Plot *plot, const PlotStyle *style)
{
    const double key_row = 1.5;

    return plot->layer_count > 1 ? (double)plot->layer_count * key_row * style->font_size : 0;
}

static double natural_height(const Plot *plot, double headings, const PlotStyle *style)
{
    const double usual_share = 0.56;
    const double usual_lines = 19;
    const double lines_per_panel = 10;
    const double axis_lines = 3;
    const double most_share = 4; /* a stored result may ask for anything */
    const double most_lines = 400;

    double width = (double)style->width;
    double line = LINE_HEIGHT * style->font_size;
    double wanted = 0;
    for (const Layer *layer = plot->layers; layer < plot->layers + plot->layer_count; layer++) {
        double lines =
            layer->height_lines + layer->lines_per_overlay * (double)(plot->layer_count - 1);
        wanted = fmax(wanted, fmax(fmin(layer->height_share, most_share) * width,
                                   fmin(lines, most_lines) * line));
    }

    size_t curves[MAX_PANELS];
    size_t panels = panel_curves(plot, curves);
    if (panels > 1)
        wanted = (axis_lines + lines_per_panel * (double)panels) * line;

    double usual = fmax(usual_share * width, usual_lines * line);
    return round(headings + (wanted > 0 ? wanted : usual) + key_height(plot, style));
}

static void put_panels(FILE *out, const Plot *plot, const PlotStyle *style)
{
    size_t curves[MAX_PANELS];
    size_t count = panel_curves(plot, curves);

    fprintf(out, "key_height = %.1f\npanels = %zu\narray panel_curve[%d]\n",
            key_height(plot, style), count, MAX_PANELS);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "panel_curve[%zu] = %zu\n", i + 1, curves[i]);
}

/* gnuplot lets a long label run off the page, so this shrinks the font and then cuts the label. */
static void put_key(FILE *out, const Plot *plot, const PlotStyle *style)
{
    const double margins = 11; /* the axis's labels and the key's sample, in font sizes */
    const double smallest = 0.72;

    const char **labels = temp_array(plot->layer_count, sizeof *labels);
    double longest = 1;
    for (size_t i = 0; i < plot->layer_count; i++) {
        labels[i] = plot_key_label(&plot->layers[i]);
        longest = fmax(longest, (double)text_width(labels[i]));
    }

    double letters = fmax((double)style->width / style->font_size - margins, 1) / LETTER_WIDTH;
    double shrink = fmax(fmin(letters / longest, 1), smallest);
    fprintf(out, "\nlayers = %zu\narray label[layers]\narray result_place[layers]\n",
            plot->layer_count);
    if (plot->layer_count > 1 && shrink < 1)
        fprintf(out, "set key font 'Arial,%.1f' spacing 1.2\n", shrink * style->font_size);

    for (size_t i = 0; i < plot->layer_count; i++) {
        const char *label = label_shortened(labels[i], (size_t)ceil(letters / shrink));
        fprintf(out, "result_place[%zu] = %zu; label[%zu] = ", i + 1, plot->layers[i].place, i + 1);
        markup_put_gnuplot(out, label);
        fputc('\n', out);
    }
}

void script_put_page(FILE *out, const Plot *plot, const PlotStyle *style)
{
    const double most_for_headings = 0.6;

    bool titled = !style->title || *style->title;
    Heading title = heading_make(plot_title(plot, style), TITLE_SIZE * style->font_size, style);
    Heading subtitle = heading_make(plot_subtitle(plot, style), style->font_size, style);

    double margin = MARGIN * style->font_size;
    double headings = margin + (titled ? title.height + subtitle.height : 0);
    double height = style->height ? (double)style->height : natural_height(plot, headings, style);

    for (const Colour *colour = COLOURS; colour->name; colour++)
        fprintf(out, "%s = 0x%06x\n", colour->name,
                style->theme == THEME_DARK ? colour->dark : colour->light);

    fputs("\nset encoding utf8\n", out);
    put_terminal(out, height, style);
    fprintf(out, "page_width = %.1f\npage_height = %.1f\nfont_size = %.2f\n", (double)style->width,
            height, style->font_size);
    fprintf(out, "page_top = %.4f\n", 1 - fmin(headings / height, most_for_headings));
    if (titled) {
        put_heading(out, title, "Arial Bold", "ink", margin, height, style);
        put_heading(out, subtitle, "Arial", "muted", margin + title.height, height, style);
    }

    put_key(out, plot, style);
    put_panels(out, plot, style);
}
