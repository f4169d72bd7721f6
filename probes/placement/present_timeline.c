/* A row for each unit, split into as many lanes as it held work-groups at once. With no unit ids
 * all are in one row, and with no clock the tickets stand for time. */
#include "probes/placement/present.h"

#include <math.h>
#include <stdlib.h>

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

static Timeline read_timeline(const Series *series)
{
    Timeline timeline = {
        .bars = alloc_array(series_rows(series), sizeof(Bar)),
        .has_units = series_largest(series, "unit") >= 0,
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
    double *free_from = alloc_array(timeline->count, sizeof *free_from);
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
    free(free_from);
}

/* The waves are counted off in the order of the starts; the tail is what is left over. */
static void add_bars(Layer *layer, const Timeline *timeline, double resident)
{
    const char *columns = "start,end,bottom,top,odd";
    Series *waves = layer_table(layer, "waves", columns);
    Series *tail = layer_table(layer, "tail", columns);

    double full_waves = floor((double)timeline->count / resident);
    double height = timeline->has_units ? 1 / (double)timeline->lanes : 1;
    for (size_t i = 0; i < timeline->count; i++) {
        const Bar *bar = &timeline->bars[i];
        double wave = floor((double)i / resident);
        double bottom = (double)bar->row + (double)bar->lane * height - 0.5;
        SERIES_ADD(wave < full_waves ? waves : tail, bar->start, bar->end, bottom, bottom + height,
                   fmod(wave, 2));
    }

    layer_number(layer, "has_waves", waves->row_count > 0);
    layer_number(layer, "has_tail", tail->row_count > 0);
    layer_number(layer, "last", fmax(series_largest(waves, "end"), series_largest(tail, "end")));
    layer_title(layer, "%s work-groups run as %s wave%s of %s and a tail of %s",
                phrase_number((double)timeline->count).text, phrase_number(full_waves).text,
                plural(full_waves), phrase_number(resident).text,
                phrase_number((double)tail->row_count).text);
}

bool placement_fill_timeline(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *series = probe_result_series(probe, "timeline");
    double resident = probe_result_parameter(probe, "resident_groups");
    if (series_rows(series) > PLACEMENT_MAX_ROWS)
        return error_set(why_not, "the timeline has too many work-groups to draw");

    Timeline timeline = read_timeline(series);
    bool drawable = timeline.count > 0 && resident >= 1;
    if (drawable) {
        assign_lanes(&timeline);
        add_bars(layer, &timeline, resident);
        layer_setup(layer, "a wave here is all the work-groups that are resident at once");
        layer_number(layer, "rows", (double)(timeline.has_units ? timeline.rows : timeline.lanes));
        layer_number(layer, "has_units", timeline.has_units);
        layer_number(layer, "has_clock", timeline.has_clock);
    }

    free(timeline.bars);
    return drawable || error_set(why_not, "no timeline was recorded");
}
