#include "cli/plot_options.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"

enum {
    MIN_SIDE = 200,
    MAX_SIDE = 4000,
    MIN_FONT_SIZE = 6,
    MAX_FONT_SIZE = 72,

    /* By default, a figure that a page scales down to 600 pixels still has 12-pixel text. */
    WIDTH_IN_FONT_SIZES = 50,
    MAX_DEFAULT_FONT_SIZE = 16
};

/* Reads a number, or nothing, up to `stop`. Returns what follows that, or NULL. */
static const char *read_end(const char *text, char stop, double *value)
{
    const double largest = 1e15;

    char *end = NULL;
    *value = *text == stop ? (double)NAN : strtod(text, &end);
    if (!end)
        return text + 1;
    return end > text && *end == stop && fabs(*value) <= largest ? end + 1 : NULL;
}

static bool read_range(const Arguments *arguments, const char *name, Range *range, Error *error)
{
    const char *text = option_text(arguments, name, NULL);
    if (!text)
        return true;

    range->given = true;
    const char *high = read_end(text, ':', &range->low);
    if (!high || !read_end(high, '\0', &range->high) || range->low >= range->high)
        return error_set(error,
                         "--%s takes LOW:HIGH, with LOW below HIGH, as in 0:500; not '%.100s'",
                         name, text);
    return true;
}

static bool read_size(const Arguments *arguments, PlotStyle *style, Error *error)
{
    Shape size = shape_1d(style->width);
    if (!option_shape(arguments, "size", &size, error))
        return false;

    bool ok = size.dims <= 2;
    for (size_t d = 0; ok && d < size.dims; d++)
        ok = size.size[d] >= MIN_SIDE && size.size[d] <= MAX_SIDE;

    style->width = size.size[0];
    style->font_size = fmin(fmax((double)style->width / WIDTH_IN_FONT_SIZES, style->font_size),
                            MAX_DEFAULT_FONT_SIZE);
    style->height = size.dims == 2 ? size.size[1] : 0;
    return ok || error_set(error, "--size takes WIDTH or WIDTHxHEIGHT, each from %d to %d pixels",
                           MIN_SIDE, MAX_SIDE);
}

bool plot_style_read(const Arguments *arguments, PlotStyle *style, Error *error)
{
    *style = DEFAULT_STYLE;
    size_t format = style->format;
    size_t theme = style->theme;
    size_t vocabulary = VOCABULARY_OPENCL;
    if (!option_choice(arguments, "format", IMAGE_FORMAT_NAMES, &format, error) ||
        !option_choice(arguments, "theme", THEME_NAMES, &theme, error) ||
        !option_choice(arguments, "vocabulary", VOCABULARY_NAMES, &vocabulary, error))
        return false;
    if (theme == THEME_AUTO && format != IMAGE_SVG)
        return error_set(error, "only an SVG can follow its reader's theme; choose light or dark");

    style->format = (ImageFormat)format;
    style->theme = (Theme)theme;
    vocabulary_use((Vocabulary)vocabulary);
    style->title = option_text(arguments, "title", NULL);
    return read_size(arguments, style, error) &&
           option_number(arguments, "font-size", MIN_FONT_SIZE, MAX_FONT_SIZE, &style->font_size,
                         error) &&
           read_range(arguments, "x-range", &style->x_range, error) &&
           read_range(arguments, "y-range", &style->y_range, error);
}

static bool read_legends(const Arguments *arguments, size_t results, TextList *legends,
                         Error *error)
{
    Words given = option_values(arguments, "legend");
    if (given.count > 0 && given.count != results)
        return error_set(error,
                         "there %s %zu result%s and %zu --legend; give one for each, in their "
                         "order (a folder's are in the order of their names)",
                         results == 1 ? "is" : "are", results, plural(results), given.count);

    for (size_t i = 0; i < given.count; i++) {
        const char *text = text_trim(temp_copy(temp_keep(text_clean(given.words[i]))));
        if (!*text)
            return error_set(error, "--legend takes a text that is not empty");
        if (!text_list_add_once(legends, text))
            return error_set(error, "--legend '%.100s' is given twice; each result needs its own",
                             text);
    }
    return true;
}

bool plot_inputs_load(const Arguments *arguments, PlotInputs *inputs, Error *error)
{
    TextList paths;
    if (!inputs_paths(arguments->operands, &paths, error))
        return false;
    if (paths.count > PLOT_MAX_RESULTS)
        return error_set(error,
                         "%zu results are more than the %d that a plot can hold; name fewer, or "
                         "see `wgprobe fleet`",
                         paths.count, PLOT_MAX_RESULTS);

    TextList legends = {0};
    ResultList list;
    if (!read_legends(arguments, paths.count, &legends, error) ||
        !inputs_load(arguments->operands, &list, error))
        return false;

    *inputs =
        (PlotInputs){list.results, labels_make(list.results, list.count, legends), list.count};
    return true;
}
