#include "report/plots/script.h"

#include <math.h>
#include <string.h>

#include "core/text.h"
#include "core/text_stream.h"
#include "report/assets.h"
#include "report/markup.h"
#include "report/plots/script_page.h"

/* No measurement comes near this, and gnuplot's axes overflow far past it. */
static const double LARGEST_DRAWN = 1e18;

/* With a decimal point, or gnuplot would divide it as an integer. */
static void put_number(FILE *out, double value)
{
    if (!(fabs(value) < LARGEST_DRAWN))
        fputs("NaN", out);
    else
        fprintf(out, value == floor(value) ? "%.1f" : "%.9g", value);
}

/* One table of each name that the layers use, in the order of first use. The last entry is NULL. */
static const Series **distinct_tables(const Plot *plot)
{
    const Series **tables = NULL;
    size_t count = 0;
    for (size_t i = 0; i < plot->layer_count; i++) {
        const ProbeResult *data = plot->layers[i].data;
        for (size_t t = 0; t < data->series_count; t++) {
            size_t seen = 0;
            while (seen < count && !text_equal(tables[seen]->name, data->series[t]->name))
                seen++;
            if (seen == count)
                TEMP_APPEND(tables, count) = data->series[t];
        }
    }
    TEMP_APPEND(tables, count) = NULL;
    return tables;
}

/* `table` may be NULL. gnuplot counts no block without a row, so an empty one gets NaNs. */
static void put_table(FILE *out, const Series *model, const Series *table)
{
    for (size_t i = 0; i < model->column_count; i++)
        fprintf(out, "%s%s", i ? " " : "", model->columns[i]);

    for (size_t row = 0; row == 0 || row < series_rows(table); row++) {
        for (size_t i = 0; i < model->column_count; i++) {
            double value = series_value(table, row, model->columns[i]);
            fputc(i ? ' ' : '\n', out);
            fprintf(out, fabs(value) < LARGEST_DRAWN ? "%.15g" : "NaN", value);
        }
    }
    fputs("\n\n\n", out);
}

const char *script_data(const Plot *plot)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (const Series **model = distinct_tables(plot); *model; model++) {
        for (size_t i = 0; i < plot->layer_count; i++) {
            fprintf(out, "# %s[%zu]: %s\n", (*model)->name, i + 1, plot->layers[i].label.full);
            put_table(out, *model, probe_result_series(plot->layers[i].data, (*model)->name));
        }
    }
    return temp_keep(text_stream_close(&stream));
}

static void put_table_indexes(FILE *out, const Plot *plot)
{
    size_t block = 0;
    for (const Series **model = distinct_tables(plot); *model; model++) {
        fprintf(out, "array %s[layers] = [", (*model)->name);
        for (size_t i = 0; i < plot->layer_count; i++)
            fprintf(out, "%s%zu", i ? ", " : "", block++);
        fputs("]\n", out);
    }
}

static void put_value(FILE *out, const Plot *plot, const cJSON *model)
{
    fprintf(out, "array %s[layers] = [", model->string);
    for (size_t i = 0; i < plot->layer_count; i++) {
        const cJSON *values = plot->layers[i].data->parameters;
        const char *text = json_text(values, model->string);
        fputs(i ? ", " : "", out);
        if (cJSON_IsString(model))
            markup_put_gnuplot(out, text ? text : "");
        else
            put_number(out, json_number(values, model->string));
    }
    fputs("]\n", out);
}

static void put_values(FILE *out, const Plot *plot)
{
    for (size_t i = 0; i < plot->layer_count; i++) {
        for (const cJSON *at = plot->layers[i].data->parameters->child; at; at = at->next) {
            size_t first = 0;
            while (!json_get(plot->layers[first].data->parameters, at->string))
                first++;
            if (first == i)
                put_value(out, plot, at);
        }
    }
}

static void put_texts(FILE *out, const Plot *plot)
{
    const Layer *last = &plot->layers[plot->layer_count - 1];
    fprintf(out, "array texts[%zu]\n", last->first_word + last->word_count + 1);
    for (const Layer *layer = plot->layers; layer <= last; layer++) {
        for (size_t i = 0; i < layer->word_count; i++) {
            fprintf(out, "texts[%zu] = ", layer->first_word + i + 1);
            markup_put_gnuplot(out, layer->words[i]);
            fputc('\n', out);
        }
    }
}

static void put_range(FILE *out, char axis, Range range)
{
    if (!range.given)
        return;

    /* The figure's ticks suit its own range, and a logarithmic axis cannot reach zero. */
    if (range.low <= 0 || range.high <= 0)
        fprintf(out, "unset logscale %c\n", axis);
    fprintf(out, "set %ctics autofreq\nset %crange [", axis, axis);
    if (!isnan(range.low))
        put_number(out, range.low);
    fputc(':', out);
    if (!isnan(range.high))
        put_number(out, range.high);
    fputs("]\n", out);
}

/* Puts the author's ranges before a plot command, and translates the words in double quotes. */
static void put_line(FILE *out, char *line, const PlotStyle *style)
{
    if (!strncmp(line + strspn(line, " "), "plot ", strlen("plot "))) {
        put_range(out, 'x', style->x_range);
        put_range(out, 'y', style->y_range);
    }

    for (bool quoted = false; line; quoted = !quoted) {
        const char *part = strsep(&line, "\"");
        fprintf(out, "%s%c", quoted ? terms_of(part) : part, line ? '"' : '\n');
    }
}

static void put_script(FILE *out, const char *name, const PlotStyle *style)
{
    fputc('\n', out);
    for (char *rest = temp_copy(asset_text(temp_format("%s.gp", name))); rest && *rest;)
        put_line(out, strsep(&rest, "\n"), style);
}

const char *script_commands(const Plot *plot, const PlotStyle *style)
{
    TextStream stream;
    FILE *out = text_stream_open(&stream);

    script_put_page(out, plot, style);
    put_texts(out, plot);
    put_table_indexes(out, plot);
    put_values(out, plot);
    put_script(out, "common", style);
    put_script(out, plot->figure->script ? plot->figure->script : plot->figure->name, style);
    return temp_keep(text_stream_close(&stream));
}
