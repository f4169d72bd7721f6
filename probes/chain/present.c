#include "report/plots/charts.h"

#include <math.h>

/* A link's finding and its series have the same name. */
static const Bar LINKS[] = {
    {"In order", "in_order"},   {"With a copy", "with_copy"},
    {"Host wait", "host_wait"}, {"Across queues", "across_queues"},
    {"As a graph", "graph"},    {"From the device", "from_device"},
};

static bool fill_steps(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    BarAxis axis = {"Time per step (µs)", " µs", NAN};
    if (chart_bars(layer, &axis, probe, LINKS, COUNT_OF(LINKS)) == 0)
        return error_set(why_not, "no step was timed");

    double in_order_us = probe_result_value(probe, "in_order");
    double round_trip_us = probe_result_value(probe, "round_trip");
    if (in_order_us > 0 && round_trip_us > 0) {
        layer_title(layer, "A step of a chain costs %s in order; a launch and wait, %s",
                    phrase_time(in_order_us).text, phrase_time(round_trip_us).text);
        layer_brief(layer, "%s", phrase_time(in_order_us).text);
    } else {
        layer_title(layer, "The cost of a step in order is not settled");
    }
    layer_setup(layer, "each kernel reads the output of the one before");
    return true;
}

static bool fill_lengths(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    Curve curves[COUNT_OF(LINKS)];
    for (size_t i = 0; i < COUNT_OF(LINKS); i++)
        curves[i] = (Curve){LINKS[i].name, probe_result_series(probe, LINKS[i].finding)};

    CurveAxes axes = {"Kernels in the chain", "Time for the chain (µs)", "steps", NULL};
    if (chart_curves(layer, &axes, curves, COUNT_OF(curves)) < 2)
        return error_set(why_not, "no chain was timed");

    double two_us = probe_result_value(probe, "two_kernels");
    if (two_us > 0)
        layer_title(layer, "(a + b) × a in two kernels takes %s, from launch to result",
                    phrase_time(two_us).text);
    return true;
}

const Figure chain_figures[] = {
    {
        .name = "chain-steps",
        .subject = "The cost of one step in a chain of kernels, by how the steps are linked",
        .reading = "The kernels do next to nothing, so each bar is what one more launch costs. In "
                   "order, the buffer is simply passed on; the other bars show what a needless "
                   "copy, a wait on the host or a second queue adds to that, and what a graph or "
                   "launching from the device changes. The lines are intervals.",
        .script = BARS_SCRIPT,
        .overlay_title = "A step of a chain, in order",
        .fill = fill_steps,
    },
    {
        .name = "chain-lengths",
        .subject = "Time of a chain of kernels against its length",
        .reading = "Times run from the first launch to the end of the wait for the last. A curve "
                   "that starts flat has a fixed cost, which only a long chain repays; where "
                   "curves cross, the better way changes.",
        .script = CURVES_SCRIPT,
        .fill = fill_lengths,
    },
    {0},
};
