#include "report/plots/plot.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"

static void free_data(void *data)
{
    probe_result_free(data);
}

Layer layer_make(const Figure *figure, PlotInputs inputs, size_t place, const ProbeResult *probe)
{
    return (Layer){.result = inputs.results[place],
                   .probe = probe,
                   .place = place,
                   .label = inputs.labels[place],
                   .inputs = inputs,
                   .data = temp_own(probe_result_new(figure->name, 0), free_data)};
}

const ProbeResult *const *layer_peers(const Layer *layer)
{
    const ProbeResult **peers = NULL;
    size_t count = 0;
    for (size_t i = 0; i < layer->inputs.count; i++) {
        const ProbeResult *peer = result_probe(layer->inputs.results[i], layer->probe->name);
        if (peer)
            TEMP_APPEND(peers, count) = peer;
    }
    TEMP_APPEND(peers, count) = NULL;
    return peers;
}

const DeviceRecord *layer_device(const Layer *layer)
{
    return &layer->result->device;
}

const ProbeResult *layer_probe(const Layer *layer, const char *name)
{
    return result_probe(layer->result, name);
}

void layer_caption(Layer *layer, LayerCaption which, const char *format, ...)
{
    const char **captions[] = {&layer->title, &layer->brief, &layer->setup, &layer->left_out};

    va_list arguments;
    va_start(arguments, format);
    *captions[which] = temp_keep(text_vformat(terms_of(format), arguments));
    va_end(arguments);
}

void layer_height(Layer *layer, double share_of_width, double lines)
{
    layer->height_share = share_of_width;
    layer->height_lines = lines;
}

void layer_panel(Layer *layer, size_t curve)
{
    layer->panels |= 1U << (curve - 1);
}

void layer_axis(Layer *layer, const char *name, const char *quantity, double low, double high)
{
    TEMP_APPEND(layer->axes, layer->axis_count) = (LayerAxis){name, quantity, low, high};
}

Series *layer_table(Layer *layer, const char *name, const char *columns)
{
    return probe_result_add_series(layer->data, name, columns);
}

size_t layer_series(Layer *layer, const char *name, const Series *series, const char *columns)
{
    Series *table = layer_table(layer, name, columns);
    SeriesCell *cells = temp_array(table->column_count + 1, sizeof *cells);

    for (size_t row = 0; row < series_rows(series); row++) {
        for (size_t i = 0; i < table->column_count; i++)
            cells[i] =
                (SeriesCell){table->columns[i], series_value(series, row, table->columns[i])};
        if (!isnan(cells[0].value) && !isnan(cells[1].value))
            series_add_row(table, cells, table->column_count);
    }
    return table->row_count;
}

void layer_number(Layer *layer, const char *name, double value)
{
    probe_result_set_parameter(layer->data, name, value);
}

void layer_text(Layer *layer, const char *name, const char *text)
{
    json_set_text(layer->data->parameters, name, text ? text : "");
}

double layer_word(Layer *layer, const char *text)
{
    TEMP_APPEND(layer->words, layer->word_count) = temp_keep(text_clean(text ? text : ""));
    return (double)(layer->first_word + layer->word_count);
}
