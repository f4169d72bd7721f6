/* The figure of ratios: a small bar chart for each finding, in a grid with a section for each part
 * of the summary. Across, places are counted in columns of the grid; down, in lines of text. */
#include "report/document/ratios.h"

#include <math.h>

#include "core/integers.h"
#include "core/text.h"

/* In font sizes: the least that holds a label of 30 letters, or a bar with its value and ratio. */
static const double COLUMN_WIDTH = 16;
static const double PAGE_MARGINS = 1.8;

/* In lines. */
static const double SECTION_HEIGHT = 1.7;
static const double LABEL_HEIGHT = 1.25;
static const double BAR_HEIGHT = 0.9;
static const double CHART_GAP = 0.55;
static const double FOOTNOTE_HEIGHT = 0.9;

enum {
    VALUE_LIMIT = 16,
    LABEL_LIMIT = 34
};

const Figure RATIOS_FIGURE = {
    .name = "key-ratios",
    .subject = "The key findings of 2 to 8 results, as multiples of the first's",
    .reading = "Each finding has a bar for each result, drawn from zero, with its value and its "
               "ratio to A's. The dashed line is A's value. A ratio in bold, on a shaded ground, "
               "differs by more than runs usually do. A question mark says that the intervals are "
               "too wide to tell, or that a run was disturbed. There is no bar and no ratio for a "
               "value from another method, or from a probe that was inconclusive.",
};

/* The tables of the first layer, which hold what belongs to no single result. */
typedef struct {
    Layer *layer;
    Series *charts;
    Series *sections;
    Series *footnotes;
    double down; /* the top of the next row of charts */
} Grid;

static double largest_value(const RatioRow *row, size_t results)
{
    double largest = 0;
    for (size_t i = 0; i < results; i++)
        largest = fmax(largest, row->ratios[i].value);
    return largest;
}

static bool row_has(const RatioRow *row, size_t results, RatioKind kind)
{
    for (size_t i = 0; i < results; i++) {
        if (row->ratios[i].kind == kind)
            return true;
    }
    return false;
}

static double chart_height(size_t results)
{
    return LABEL_HEIGHT + BAR_HEIGHT * (double)results + CHART_GAP;
}

/* "Costs (lower is better)", where all findings of the part that starts at `first` agree on it. */
static const char *section_title(RatioTable table, size_t first)
{
    const KeyFinding *key = &table.rows[first].key;
    Better better = key->spec->better;
    for (size_t r = first; r < table.count; r++) {
        const FindingSpec *spec = table.rows[r].key.spec;
        if (spec->summary == key->spec->summary && spec->better != better)
            better = BETTER_NONE;
    }

    const char *title = key_finding_section(key, NULL);
    return better == BETTER_NONE ? title
                                 : temp_format("%s (%s is better)", title, BETTER_NAMES[better]);
}

static void add_chart(Grid *grid, const RatioRow *row, size_t column, size_t results)
{
    const char *label =
        temp_format("%s%s", label_shortened(words_label(row->key.first), LABEL_LIMIT),
                    row->key.spec->host_paced ? " *" : "");
    SERIES_ROW(grid->charts, {"column", (double)column}, {"top", grid->down},
               {"bottom", grid->down + chart_height(results)},
               {"differs", row_has(row, results, RATIO_DIFFERS)},
               {"label", layer_word(grid->layer, label)});
}

static void add_footnote(Grid *grid, const char *text)
{
    SERIES_ROW(grid->footnotes, {"middle", grid->down + FOOTNOTE_HEIGHT / 2},
               {"text", layer_word(grid->layer, text)});
    grid->down += FOOTNOTE_HEIGHT;
}

/* Returns the table of charts, which has a row for each of `table`. */
static const Series *lay_out(Layer *layer, RatioTable table, size_t results, size_t columns)
{
    Grid grid = {layer, layer_table(layer, "charts", "column,top,bottom,differs,label"),
                 layer_table(layer, "sections", "middle,text"),
                 layer_table(layer, "footnotes", "middle,text"), CHART_GAP};

    size_t column = 0;
    bool doubtful = false;
    bool host_paced = false;
    for (size_t r = 0; r < table.count; r++, column++) {
        const RatioRow *row = &table.rows[r];
        bool opens_section = key_finding_section(&row->key, r > 0 ? &row[-1].key : NULL);
        if (r > 0 && (opens_section || column == columns)) {
            grid.down += chart_height(results);
            column = 0;
        }
        if (opens_section) {
            SERIES_ROW(grid.sections, {"middle", grid.down + SECTION_HEIGHT / 2},
                       {"text", layer_word(layer, section_title(table, r))});
            grid.down += SECTION_HEIGHT;
        }

        add_chart(&grid, row, column, results);
        doubtful = doubtful || row_has(row, results, RATIO_DOUBTFUL);
        host_paced = host_paced || row->key.spec->host_paced;
    }

    grid.down += chart_height(results);
    if (doubtful)
        add_footnote(&grid, "? Not sure: too noisy to tell, or a run was disturbed");
    if (host_paced)
        add_footnote(&grid, "* The host's speed sets it");

    layer_number(layer, "columns", (double)columns);
    layer_number(layer, "height", grid.down + CHART_GAP);
    layer_height(layer, 0, grid.down + CHART_GAP);
    return grid.charts;
}

static const char *ratio_cell_text(const Ratio *ratio)
{
    if (ratio->kind == RATIO_NONE)
        return "";
    return temp_format("%s%s", ratio_text(ratio->ratio), ratio->kind == RATIO_DOUBTFUL ? "?" : "");
}

/* The layer's title is its findings in words, for a reader who cannot see the plot. */
static void add_bars(Layer *layer, RatioTable table, const Series *charts)
{
    Series *bars =
        layer_table(layer, "bars", "column,middle,share,first_share,differs,value,ratio,why_not");
    TextList words = {0};
    size_t widest_value = 0;
    size_t widest_ratio = 0;

    for (size_t r = 0; r < table.count; r++) {
        const RatioRow *row = &table.rows[r];
        const Ratio *own = &row->ratios[layer->place];
        const char *value = own->value_text ? label_shortened(own->value_text, VALUE_LIMIT) : "";
        const char *ratio = label_shortened(ratio_cell_text(own), VALUE_LIMIT);
        const char *why_not = own->why_not ? label_shortened(own->why_not, LABEL_LIMIT) : NULL;
        double largest = largest_value(row, layer->inputs.count);
        double down = LABEL_HEIGHT + BAR_HEIGHT * ((double)layer->place + 0.5);
        SERIES_ROW(bars, {"column", series_value(charts, r, "column")},
                   {"middle", series_value(charts, r, "top") + down},
                   {"share", own->value / largest},
                   {"first_share", own->why_not ? (double)NAN : row->ratios[0].value / largest},
                   {"differs", own->kind == RATIO_DIFFERS}, {"value", layer_word(layer, value)},
                   {"ratio", layer_word(layer, ratio)}, {"why_not", layer_word(layer, why_not)});

        widest_value = max_u64(widest_value, text_width(value));
        widest_ratio = max_u64(widest_ratio, text_width(ratio));
        const char *aside = *ratio ? ratio : own->why_not;
        text_list_format(&words, "%s%s%s%s", words_label(row->key.first), *value ? " " : "", value,
                         aside ? temp_format(" (%s)", aside) : "");
    }

    layer_title(layer, "%s", text_list_joined(words));
    layer_text(layer, "letter", result_key(layer->place));
    layer_number(layer, "value_letters", (double)widest_value);
    layer_number(layer, "ratio_letters", (double)widest_ratio);
}

static PlotList skipped(size_t results, const char *why)
{
    PlotList list = {0};
    TEMP_APPEND(list.skipped, list.skipped_count) =
        temp_format("%zu result%s: %s", results, plural(results), why);
    return list;
}

PlotList ratios_plot(PlotInputs inputs, const PlotStyle *style)
{
    if (inputs.count < 2 || inputs.count > RATIOS_MAX_RESULTS)
        return skipped(inputs.count, temp_format("it takes from 2 to %d", RATIOS_MAX_RESULTS));

    RatioTable table = ratio_table_make(inputs);
    if (table.count == 0)
        return skipped(inputs.count, "none has a key finding");

    Plot *plot = temp_array(1, sizeof *plot);
    *plot = (Plot){&RATIOS_FIGURE,
                   RATIOS_FIGURE.name,
                   temp_array(inputs.count, sizeof(Layer)),
                   inputs.count,
                   ratio_table_title(table, inputs),
                   "Ratios to A, in bold where they clearly differ"};

    double room = (double)style->width / style->font_size - PAGE_MARGINS;
    size_t columns = (size_t)fmax(fmin(room / COLUMN_WIDTH, (double)table.count), 1);

    const Series *charts = NULL;
    for (size_t i = 0; i < inputs.count; i++) {
        Layer *layer = &plot->layers[i];
        *layer = layer_make(&RATIOS_FIGURE, inputs, i, NULL);
        layer->label.full = temp_format("%s: %s", result_key(i), layer->label.full);
        if (i == 0)
            charts = lay_out(layer, table, inputs.count, columns);
        else
            layer->first_word = layer[-1].first_word + layer[-1].word_count;
        add_bars(layer, table, charts);
    }
    return (PlotList){plot, .count = 1};
}
