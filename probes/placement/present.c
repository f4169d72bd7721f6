#include "probes/placement/present.h"

#include <math.h>

static bool fill_order(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *timeline = probe_result_series(probe, "timeline");
    if (layer_series(layer, "tickets", timeline, "group,start_ticket,end_ticket") < 2)
        return error_set(why_not, "no timeline was recorded");

    const Finding *order = probe_result_finding(probe, "dispatch_order");
    if (order && order->text)
        layer_title(layer, "Work-groups start %s", order->text);
    else
        layer_title(layer, "The order in which work-groups start is not settled");

    layer_number(layer, "groups", (double)series_rows(timeline));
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
        SERIES_ADD(table, (double)table->row_count, size, units_reached(joined, size), at_once);
    }
    if (table->row_count == 0)
        return error_set(why_not, "the device has no clusters");

    layer_title(layer, "Clusters of %s keep the fewest compute units busy: %s",
                phrase_number(series_value(table, worst, "size")).text,
                phrase_number(series_value(table, worst, "at_once")).text);
    layer_number(layer, "count", (double)table->row_count);
    layer_number(layer, "units", probe_result_value(probe, "units_seen"));
    layer_number(layer, "highest",
                 fmax(series_largest(table, "reached"), series_largest(table, "at_once")));
    return true;
}

const Figure placement_figures[] = {
    {
        .name = "placement-timeline",
        .subject = "When each work-group ran, and on which compute unit",
        .reading =
            "Each bar is one work-group, and all do the same work. A compute unit has a lane "
            "for each that it holds at once. The device fills, and starts a work-group as "
            "another ends, so they run in waves; the tail takes as long as a full wave and "
            "leaves most lanes empty. With no unit ids, the rows are only lanes. With no "
            "clock, the axis gives the order of starts and ends, and no durations.",
        .fill = placement_fill_timeline,
    },
    {
        .name = "placement-map",
        .subject =
            "The compute units, the work-groups that each ran, and the sets that clusters join",
        .reading = "Each cell is a compute unit, coloured by how many work-groups it ran in the "
                   "timeline. On a device with clusters, a row holds the compute units that ever "
                   "shared a cluster, which on NVIDIA's cards lie in one processing cluster (GPC). "
                   "Otherwise the cells are in the order of their ids. Neither is a floor plan.",
        .fill = placement_fill_map,
    },
    {
        .name = "placement-order",
        .subject = "The order in which work-groups start and end, against their ids",
        .reading =
            "Every start and every end draws a ticket from one counter. Work-groups that are "
            "dispatched by id climb from left to right, in a block for each wave; within a "
            "block they race for their tickets. Separate slopes side by side mean that each "
            "compute unit takes a range of ids.",
        .fill = fill_order,
    },
    {
        .name = "placement-clusters",
        .subject = "Compute units that clusters of each size can use",
        .reading = "A cluster must fit within one set of compute units. The first bar counts those "
                   "that clusters of a size ever ran on. The second counts those in use together "
                   "when each work-group needs a whole compute unit: what is left over in each set "
                   "then stays idle.",
        .fill = fill_clusters,
    },
    {0},
};
