/* A row for each of a few units, split into as many lanes as it held work-groups at once. With no
 * unit ids a row is one lane, and with no clock the tickets stand for time. */
#include "probes/placement/present.h"

#include <stdlib.h>

#include "core/integers.h"
#include "core/text.h"

typedef struct {
    double unit;
    double start_ticket;
    double end_ticket;
    double start;
    double end;
    size_t row; /* units in the order of their ids, which may have gaps */
    size_t lane;
} Bar;

typedef struct {
    Bar *bars;
    size_t count;
    size_t rows;
    size_t lanes;
    bool has_units;
    bool has_clock;
} Timeline;

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_start(const void *a, const void *b)
{
    return compare(((const Bar *)a)->start_ticket, ((const Bar *)b)->start_ticket);
}

static int by_unit_and_start(const void *a, const void *b)
{
    int by_unit = compare(((const Bar *)a)->unit, ((const Bar *)b)->unit);
    return by_unit ? by_unit : by_start(a, b);
}

static Timeline read_timeline(const Series *series, bool has_units)
{
    Timeline timeline = {
        .bars = temp_array(series_rows(series), sizeof(Bar)),
        .has_units = has_units && series_largest(series, "unit") >= 0,
        .has_clock = series_largest(series, "end_us") > 0,
    };

    for (size_t row = 0; row < series_rows(series); row++) {
        Bar bar = {
            .unit = timeline.has_units ? series_value(series, row, "unit") : 0,
            .start_ticket = series_value(series, row, "start_ticket"),
            .end_ticket = series_value(series, row, "end_ticket"),
            .start = series_value(series, row, timeline.has_clock ? "start_us" : "start_ticket"),
            .end = series_value(series, row, timeline.has_clock ? "end_us" : "end_ticket"),
        };
        if (bar.unit >= 0 && bar.start_ticket < bar.end_ticket && bar.start >= 0 &&
            bar.start < bar.end)
            timeline.bars[timeline.count++] = bar;
    }
    return timeline;
}

/* Each bar takes the first lane of its row that is free. Leaves them in the order of their starts.
 */
static void assign_lanes(Timeline *timeline)
{
    double *free_from = temp_array(timeline->count, sizeof *free_from);
    size_t used = 0;

    qsort(timeline->bars, timeline->count, sizeof(Bar), by_unit_and_start);
    for (Bar *bar = timeline->bars; bar < timeline->bars + timeline->count; bar++) {
        if (bar == timeline->bars || bar->unit != bar[-1].unit) {
            timeline->rows++;
            used = 0;
        }

        bar->row = timeline->rows - 1;
        while (bar->lane < used && free_from[bar->lane] > bar->start_ticket)
            bar->lane++;
        free_from[bar->lane] = bar->end_ticket;
        used += bar->lane == used;
        timeline->lanes = used > timeline->lanes ? used : timeline->lanes;
    }

    qsort(timeline->bars, timeline->count, sizeof(Bar), by_start);
}

/* The place of a row among the `shown` that are drawn, which are evenly spread; -1 for the rest. */
static double place_among(size_t row, size_t rows, size_t shown)
{
    size_t place = divide_up(row * shown, rows);
    return place < shown && place * rows / shown == row ? (double)place : -1;
}

/* The waves are counted off in the order of the starts; the tail is what is left over. */
static void add_bars(Layer *layer, const Timeline *timeline, size_t resident)
{
    const size_t max_lanes = 24;
    const size_t max_rows = 12;

    size_t lanes = timeline->has_units ? max_u64(timeline->lanes, 1) : 1;
    size_t rows = max_u64(timeline->has_units ? timeline->rows : timeline->lanes, 1);
    size_t shown = max_u64(min_u64(rows, min_u64(max_lanes / lanes, max_rows)), 1);
    size_t in_waves = timeline->count / resident * resident;

    Series *bars = layer_table(layer, "bars", "start,end,bottom,top,is_tail");
    Series *names = layer_table(layer, "names", "place,unit");
    for (size_t i = 0; i < timeline->count; i++) {
        const Bar *bar = &timeline->bars[i];
        double place = place_among(timeline->has_units ? bar->row : bar->lane, rows, shown);
        if (place < 0)
            continue;

        const double row_height = 0.84;
        double height = row_height / (double)lanes;
        double bottom = place - row_height / 2 + (double)(bar->lane % lanes) * height;
        SERIES_ROW(bars, {"start", bar->start}, {"end", bar->end}, {"bottom", bottom},
                   {"top", bottom + height}, {"is_tail", i >= in_waves});
        if (series_find(names, "place", place) == names->row_count)
            SERIES_ROW(names, {"place", place},
                       {"unit", timeline->has_units ? bar->unit : (double)bar->lane});
    }

    layer_number(layer, "rows", (double)shown);
    layer_axis(layer, "x", timeline->has_clock ? "time" : "order", 0, series_largest(bars, "end"));
    if (shown < rows)
        layer_setup(layer, "%zu of the %s %s", shown, phrase_number((double)rows),
                    timeline->has_units ? TERMS("compute units") : TERMS("resident work-groups"));
}

/* Labels each wave with its number of work-groups. With many waves, only the first is labelled. */
static void add_wave_labels(Layer *layer, const Timeline *timeline, size_t resident)
{
    const size_t max_labels = 5;

    Series *labels = layer_table(layer, "waves", "middle,words");
    bool label_all = divide_up(timeline->count, resident) <= max_labels;
    for (size_t first = 0; first < timeline->count; first += resident) {
        size_t count = min_u64(resident, timeline->count - first);
        const Bar *middle = &timeline->bars[first + count / 2];
        const char *words = temp_format("%s of %s", count < resident ? "Tail" : "Wave",
                                        phrase_number((double)count));
        if (label_all || first == 0)
            SERIES_ROW(labels, {"middle", (middle->start + middle->end) / 2},
                       {"words", layer_word(layer, words)});
    }
}

static void add_title(Layer *layer, const Timeline *timeline, size_t resident)
{
    size_t waves = timeline->count / resident;
    size_t tail = timeline->count % resident;
    const char *groups = phrase_number((double)timeline->count);
    const char *wave = phrase_number((double)resident);

    if (tail > 0)
        layer_title(layer, "%s work-groups run as %zu wave%s of %s and a tail of %s", groups, waves,
                    plural(waves), wave, phrase_number((double)tail));
    else
        layer_title(layer, "%s work-groups run %s at a time", groups, wave);
}

bool placement_fill_timeline(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *series = probe_result_series(probe, "timeline");
    size_t resident = whole_or_zero(probe_result_parameter(probe, "resident_groups"));
    if (series_rows(series) > PLACEMENT_MAX_ROWS)
        return error_set(why_not, TERMS("the timeline has too many work-groups to draw"));

    /* Ids that the analysis did not accept are not drawn. */
    Timeline timeline = read_timeline(series, probe_result_value(probe, "units_seen") > 0);
    if (timeline.count == 0 || resident == 0)
        return error_set(why_not, "no timeline was recorded");

    assign_lanes(&timeline);
    add_bars(layer, &timeline, resident);
    add_wave_labels(layer, &timeline, resident);
    add_title(layer, &timeline, resident);
    layer_number(layer, "has_units", timeline.has_units);
    layer_number(layer, "has_clock", timeline.has_clock);
    if (!timeline.has_clock)
        layer_leave_out(layer, "a kernel cannot read a clock");
    return true;
}
