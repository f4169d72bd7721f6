#include "report/plots/charts.h"

#include <math.h>

/* A link's finding and its series have the same name. */
static const Bar LINKS[] = {
    {"Host waits for each", "host_wait"},
    {"Across two queues", "across_queues"},
    {"With a copy between", "with_copy"},
    {"In order", "in_order"},
    {"Queued ahead", "queued"},
    {"Launched by a kernel", "from_device"},
    {"In a graph", "graph"},
    {"Dependent launch", "dependent_launch"},
};

static bool fill_steps(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    BarAxis axis = {"Time that each kernel adds (µs)", " µs", NAN};
    if (chart_bars(layer, &axis, probe, LINKS, COUNT_OF(LINKS)) == 0)
        return error_set(why_not, "no step was timed");

    double in_order_us = probe_result_value(probe, "in_order");
    double host_wait_us = probe_result_value(probe, "host_wait");
    if (in_order_us > 0 && host_wait_us > 0) {
        layer_title(layer, "Each kernel in a chain adds %s; waiting for each, %s",
                    phrase_time(in_order_us), phrase_time(host_wait_us));
        layer_brief(layer, "%s", phrase_time(in_order_us));
    } else {
        layer_title(layer, "The cost of a step in order is not settled");
    }
    layer_setup(layer, "each kernel reads the output of the one before");
    return true;
}

/* The shortest chain from which on a graph is always surely faster; NaN if there is none. */
static double graph_pays_from(const Series *graph, const Series *in_order)
{
    double from = (double)NAN;
    for (size_t row = 0; row < series_rows(graph); row++) {
        double steps = series_value(graph, row, "steps");
        size_t other = series_find(in_order, "steps", steps);
        if (series_value(graph, row, "high_us") < series_value(in_order, other, "low_us"))
            from = isnan(from) ? steps : from;
        else if (other < series_rows(in_order))
            from = (double)NAN;
    }
    return from;
}

static bool fill_lengths(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *in_order = probe_result_series(probe, "in_order");
    const Series *graph = probe_result_series(probe, "graph");
    const Curve curves[] = {
        {"Launched one by one", in_order},
        {"As a graph", graph},
        {"Host waits for each", probe_result_series(probe, "host_wait")},
    };
    CurveAxes axes = {"Kernels in the chain", "Time for the chain (µs)", .x_column = "steps"};
    if (chart_curves(layer, &axes, curves, COUNT_OF(curves)) < 2)
        return error_set(why_not, "no chain was timed");

    double two_us = probe_result_value(probe, "two_kernels");
    double from = graph_pays_from(graph, in_order);
    if (isnan(two_us))
        layer_title(layer, "The times of chains are not settled");
    else if (!isnan(from))
        layer_title(layer, "A graph beats separate launches from %s kernels on",
                    phrase_number(from));
    else if (graph)
        layer_title(layer, "A graph is not surely faster than separate launches");
    else
        layer_title(layer, "Two dependent kernels take %s, and longer chains grow in step",
                    phrase_time(two_us));

    if (!isnan(two_us))
        layer_brief(layer, "%s", phrase_time(two_us));
    if (!graph)
        layer_leave_out(layer, "without graphs, chain-steps says it all");
    return true;
}

const Figure chain_figures[] = {
    {
        .name = "chain-steps",
        .subject = "The cost of one step in a chain of kernels, by how the steps are linked",
        .reading = "The kernels do next to nothing, so each bar is what one more launch costs. In "
                   "order, the host sets the pace; queued ahead, the device does. The bars above "
                   "them show what a wait on the host, a second queue or a needless copy adds, and "
                   "those below what CUDA's other ways to launch save. The lines are intervals.",
        .script = BARS_SCRIPT,
        .overlay_title = "A step of a chain, in order",
        .fill = fill_steps,
    },
    {
        .name = "chain-lengths",
        .subject = "Time of a chain of kernels against its length",
        .reading = "Times run from the first launch to the end of the wait for the last. A graph "
                   "is launched once, so its curve starts flat and rises slowly.",
        .script = CURVES_SCRIPT,
        .overlay_title = "A chain of two kernels",
        .fill = fill_lengths,
    },
    {0},
};
