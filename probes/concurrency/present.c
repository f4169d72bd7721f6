#include "report/plots/charts.h"

#include <math.h>

static bool fill_timeline(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *kernels = probe_result_series(probe, "timeline_queue_each");
    bool timed = series_largest(kernels, "end_us") > 0;
    double scale = timed ? 1e-3 : 1;

    /* Ranking the rows by their start is quadratic, so a damaged file is cut off here. */
    const size_t max_rows = 1024;
    size_t rows = series_rows(kernels) < max_rows ? series_rows(kernels) : max_rows;

    /* Where few run at once, the first kernels show it better than all. */
    const double least_shown = 16;
    double most = probe_result_value(probe, "max_kernels");
    double shown = isnan(most) ? (double)rows : fmin((double)rows, fmax(least_shown, 1.5 * most));

    Series *spans = layer_table(layer, "spans", "place,from,to,late");
    for (size_t row = 0; row < rows; row++) {
        double ticket = series_value(kernels, row, "start_ticket");
        double place = 0;
        bool late = false;
        for (size_t other = 0; other < rows; other++) {
            place += series_value(kernels, other, "start_ticket") < ticket;
            late = late || series_value(kernels, other, "end_ticket") < ticket;
        }
        if (place < shown)
            SERIES_ROW(
                spans, {"place", place},
                {"from", scale * series_value(kernels, row, timed ? "start_us" : "start_ticket")},
                {"to", scale * series_value(kernels, row, timed ? "end_us" : "end_ticket")},
                {"late", late});
    }
    if (!(series_largest(spans, "to") > 0))
        return error_set(why_not, TERMS("no kernels were run on a queue each"));

    if (isnan(most))
        layer_title(layer, "The number of kernels that run at once is not settled");
    else if (most == 1)
        layer_title(layer, "Kernels run one at a time, even on a queue each");
    else
        layer_title(layer, "%s kernels run at once, on a queue each; the rest wait",
                    phrase_number(most));
    layer_setup(layer, "%zu kernels that wait for each other, for a bounded time", rows);

    if (!(most > 1))
        layer_leave_out(layer, "no count of overlapping kernels was found");

    layer_number(layer, "at_once", most);
    layer_number(layer, "timed", timed);
    layer_axis(layer, "x", timed ? "time" : "order", 0, series_largest(spans, "to"));
    layer_axis(layer, "y", "kernels", 0, shown);
    return true;
}

static bool fill_queues(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *one = probe_result_series(probe, "time_in_order");
    const Series *each = probe_result_series(probe, "time_queue_each");
    const Curve curves[] = {
        {TERMS("One in-order queue"), one},
        {TERMS("One out-of-order queue"), probe_result_series(probe, "time_out_of_order")},
        {TERMS("A queue each"), each},
    };
    CurveAxes axes = {"Kernels", "Time for all (µs)", .x_column = "kernels"};
    if (chart_curves(layer, &axes, curves, COUNT_OF(curves)) < 2)
        return error_set(why_not, "batches of kernels were not timed, as with --quick");

    double kernels = series_largest(one, "kernels");
    double one_us = series_value(one, series_find(one, "kernels", kernels), "time_us");
    double each_us = series_value(each, series_find(each, "kernels", kernels), "time_us");
    if (one_us > 0 && each_us > 0) {
        layer_title(layer, "%s small kernels take %s on one queue, and %s on a queue each",
                    phrase_number(kernels), phrase_time(one_us), phrase_time(each_us));
        layer_brief(layer, "%s for %s", phrase_time(each_us), phrase_number(kernels));
    }
    if (probe_result_parameter(probe, "hold_us") > 0)
        layer_setup(layer, "kernels of one work-item and %s",
                    phrase_time(probe_result_parameter(probe, "hold_us")));
    return true;
}

static bool fill_pair(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Series *sequential = probe_result_series(probe, "pair_sequential");
    const Series *fused = probe_result_series(probe, "pair_fused");
    const Curve curves[] = {
        {"One after the other", sequential},
        {TERMS("On two queues"), probe_result_series(probe, "pair_two_queues")},
        {"One kernel that branches", probe_result_series(probe, "pair_branching")},
        {"One fused kernel", fused},
    };
    CurveAxes axes = {"Elements in each array", "Time, relative to one after the other", "items",
                      .baseline = sequential};
    if (!sequential || chart_curves(layer, &axes, curves, COUNT_OF(curves)) < 2)
        return error_set(why_not, "the sum and the difference were not timed");

    size_t last = series_rows(sequential) - 1;
    double small = series_value(fused, 0, "time_us") / series_value(sequential, 0, "time_us");
    double large = series_value(fused, last, "time_us") / series_value(sequential, last, "time_us");
    if (isfinite(small) && isfinite(large)) {
        layer_title(layer,
                    "A fused kernel takes %.0f%% of the time of two on the smallest arrays, and "
                    "%.0f%% on the largest",
                    100 * small, 100 * large);
        layer_brief(layer, "%.0f%%", 100 * large);
    }
    layer_setup(layer, "the sum and the difference of two arrays");
    return true;
}

static bool fill_objects(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const double like_a_launch_us = 10;
    const Bar bars[] = {{"Create", "kernel_create"}, {"Free", "kernel_free"}};

    BarAxis axis = {"Host time for one kernel object (µs)", " µs", NAN};
    if (chart_bars(layer, &axis, probe, bars, COUNT_OF(bars)) == 0)
        return error_set(why_not, "kernel objects were not timed");

    double create_us = probe_result_value(probe, "kernel_create");
    if (create_us > 0) {
        layer_title(layer, "Creating a kernel object takes %s", phrase_time(create_us));
        layer_brief(layer, "%s", phrase_time(create_us));
    }
    if (!(create_us > like_a_launch_us))
        layer_leave_out(layer, "a kernel object costs less than a launch");
    return true;
}

static bool fill_priority(Layer *layer, const ProbeResult *probe, Error *why_not)
{
    const Bar bars[] = {{"Same priority", "wait_same_priority"},
                        {"Highest priority", "wait_high_priority"}};

    BarAxis axis = {"Wait of the small kernel (µs)", " µs", NAN};
    if (chart_bars(layer, &axis, probe, bars, COUNT_OF(bars)) == 0)
        return error_set(why_not, "the waits by priority were not timed");

    double same_us = probe_result_value(probe, "wait_same_priority");
    double high_us = probe_result_value(probe, "wait_high_priority");
    if (same_us > 0 && high_us > 0) {
        layer_title(layer, "A small kernel waits %s behind a long one, and %s at high priority",
                    phrase_time(same_us), phrase_time(high_us));
        layer_brief(layer, "%s", phrase_time(high_us));
    } else {
        layer_leave_out(layer, "there are no two priorities to compare");
    }
    layer_setup(layer, "behind a kernel of 2 ms that fills the device");
    return true;
}

const Figure concurrency_figures[] = {
    {
        .name = "concurrency-timeline",
        .subject = "When each of many kernels ran, on a queue each",
        .reading = "Each bar is a kernel of one work-item that waits, for a bounded time, until "
                   "all have started. Those that fit start as fast as the host launches them and "
                   "wait together; the rest start only when those have given up. The height of "
                   "the first block is the number that run at once. Where the device has no "
                   "clock, the axis gives only the order of events.",
        .fill = fill_timeline,
    },
    {
        .name = "concurrency-priority",
        .subject = "The wait of a small kernel behind a long one, by its queue's priority",
        .reading = "At the same priority, the small kernel starts when the long one has no "
                   "work-groups left to start. At a higher one, it takes the first place that a "
                   "finished work-group leaves.",
        .script = BARS_SCRIPT,
        .overlay_title = "The wait at high priority",
        .fill = fill_priority,
    },
    {
        .name = "concurrency-pair",
        .subject = "Four ways to the sum and the difference of two arrays, against their size",
        .reading = "Lower is faster. On small arrays the launches are the cost, so one kernel "
                   "beats two. On large ones memory is the cost, and only the fused kernel reads "
                   "each input once. A second queue pays only where one kernel leaves the device "
                   "partly idle for longer than a launch takes.",
        .script = CURVES_SCRIPT,
        .overlay_title = "A fused kernel's time against two, on the largest arrays",
        .fill = fill_pair,
    },
    {
        .name = "concurrency-queues",
        .subject = "Time against the number of independent kernels, by how they are queued",
        .reading = "Kernels that run in turn give a straight line. A curve below that of the "
                   "in-order queue shows overlap; where it rises in parallel, either the device "
                   "is full or the host can launch no faster.",
        .script = CURVES_SCRIPT,
        .overlay_title = "Time of small kernels on a queue each",
        .fill = fill_queues,
    },
    {
        .name = "concurrency-objects",
        .subject = "Time to create and to free a kernel object",
        .reading = "All objects come from one built program. Where one costs more than a launch, "
                   "create it once and keep it.",
        .script = BARS_SCRIPT,
        .overlay_title = "Creating a kernel object",
        .fill = fill_objects,
    },
    {0},
};
