#include "probes/placement/present.h"

#include <math.h>

#include "core/integers.h"

/* How many groups started before each. */
static double *start_places(const Series *timeline)
{
    size_t groups = series_rows(timeline);
    double *places = temp_array(groups, sizeof *places);
    double *tickets = temp_array(groups, sizeof *tickets);
    for (size_t row = 0; row < groups; row++)
        tickets[row] = series_value(timeline, row, "start_ticket");

    for (size_t row = 0; row < groups; row++) {
        for (size_t other = 0; other < groups; other++)
            places[row] += tickets[other] < tickets[row];
    }
    return places;
}

static bool fill_order(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *timeline = probe_result_series(probe, "timeline");
    if (series_rows(timeline) < 2 || series_rows(timeline) > PLACEMENT_MAX_ROWS)
        return error_set(why_not, "there is no timeline of a size to draw");

    bool has_clock = series_largest(timeline, "end_us") > 0;
    Series *starts = layer_table(layer, "starts", "group,start");
    double *places = has_clock ? NULL : start_places(timeline);
    for (size_t row = 0; row < series_rows(timeline); row++)
        SERIES_ROW(
            starts, {"group", (double)row},
            {"start", has_clock ? series_value(timeline, row, "start_us") : places[row] + 1});

    const Finding *order = probe_result_finding(probe, "dispatch_order");
    uint64_t wave = whole_or_zero(probe_result_parameter(probe, "resident_groups"));
    if (order && order->text && wave > 0) {
        layer_title(layer, "Work-groups start %s at a time, %s", phrase_number((double)wave),
                    terms_of(order->text));
    } else {
        layer_title(layer, "The order in which work-groups start is not settled");
        layer_leave_out(layer, "the order is not settled");
    }

    layer_axis(layer, "x", "groups", 0, (double)series_rows(timeline));
    layer_axis(layer, "y", has_clock ? "time" : "order", 0, series_largest(starts, "start"));
    layer_number(layer, "wave", count_or_nan(wave));
    layer_number(layer, "has_clock", has_clock);
    return true;
}

static double units_reached(const Series *joined, double cluster_size)
{
    double units = 0;
    for (size_t row = 0; row < series_rows(joined); row++)
        units += series_value(joined, row, "cluster_size") == cluster_size;
    return units;
}

static bool fill_clusters(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const size_t max_sizes = 64;

    const Series *clusters = probe_result_series(probe, "clusters");
    const Series *joined = probe_result_series(probe, "cluster_units");
    Series *table = layer_table(layer, "sizes", "place,size,reached,at_once");

    size_t worst = 0;
    for (size_t row = 0; row < series_rows(clusters) && row < max_sizes; row++) {
        double size = series_value(clusters, row, "cluster_size");
        double at_once = series_value(clusters, row, "units_at_once");
        if (!(size >= 1 && at_once >= 0))
            continue;

        worst = at_once < series_value(table, worst, "at_once") ? table->row_count : worst;
        SERIES_ROW(table, {"place", (double)table->row_count}, {"size", size},
                   {"reached", units_reached(joined, size)}, {"at_once", at_once});
    }
    if (table->row_count == 0)
        return error_set(why_not, "the device has no clusters");

    double units = probe_result_value(probe, "units_seen");
    const char *size = phrase_number(series_value(table, worst, "size"));
    const char *busy = phrase_number(series_value(table, worst, "at_once"));
    if (series_value(table, worst, "at_once") < units) {
        layer_title(layer, "Clusters of %s keep only %s of the %s compute units busy", size, busy,
                    phrase_number(units));
    } else {
        layer_title(layer, "Clusters of every size keep at least %s compute units busy", busy);
        layer_leave_out(layer, "no cluster size is seen to leave compute units idle");
    }
    layer_brief(layer, "%s", busy);
    layer_setup(layer, "each work-group needs a whole compute unit");
    layer_number(layer, "count", (double)table->row_count);
    layer_number(layer, "last", series_largest(table, "size"));
    layer_number(layer, "units", units);
    layer_number(layer, "highest",
                 fmax(series_largest(table, "reached"), series_largest(table, "at_once")));
    return true;
}

const Figure placement_figures[] = {
    {
        .name = "placement-timeline",
        .subject = "When each work-group ran, and on which compute unit",
        .reading = "Each bar is one work-group, and all do the same work. A compute unit has a bar "
                   "for each work-group that it holds at once. The device fills, and starts one "
                   "as another ends, so they run in waves. The tail takes as long as a full wave, "
                   "and leaves most of the device idle. The work is sized for each device, so its "
                   "length says nothing of their speed.",
        .fill = placement_fill_timeline,
    },
    {
        .name = "placement-map",
        .subject = "How many work-groups each compute unit ran",
        .reading = "Each cell is a compute unit, with the number of work-groups that it ran in the "
                   "timeline's launch; the darker cells ran more. On a device with clusters, a row "
                   "holds the compute units that a cluster can span, which on NVIDIA's cards lie "
                   "in one GPC. Otherwise the cells are in the order of their ids.",
        .fill = placement_fill_map,
    },
    {
        .name = "placement-order",
        .subject = "When each work-group started, against its id",
        .reading =
            "Work-groups that are dispatched by id make a staircase, with a step for each "
            "wave. Separate slopes side by side mean that each compute unit takes a range "
            "of ids. Where a kernel cannot read a clock, the height is the order of the starts.",
        .fill = fill_order,
    },
    {
        .name = "placement-clusters",
        .subject = "Compute units that clusters of each size can use",
        .reading = "A cluster must fit within one set of compute units. The first bar counts those "
                   "that clusters of a size ever ran on. The second counts those in use together "
                   "when each work-group needs a whole compute unit: what is left over in each set "
                   "then stays idle.",
        .overlay_title = "Compute units that the worst size of cluster keeps busy",
        .fill = fill_clusters,
    },
    {0},
};
