#include "tune/audit/timeline.h"

#include <math.h>
#include <stddef.h>

void time_bins_add(TimeBins *bins, double time_us)
{
    int bin = time_us < 1 ? 0 : ilogb(time_us) + 1;
    bin = bin < TIME_BINS ? bin : TIME_BINS - 1;
    bins->count[bin]++;
    bins->time_us[bin] += time_us;
}

double time_bins_count(const TimeBins *bins)
{
    double count = 0;
    for (size_t i = 0; i < TIME_BINS; i++)
        count += bins->count[i];
    return count;
}

double time_bins_above_us(const TimeBins *bins, double floor_us)
{
    double above_us = 0;
    for (size_t i = 0; i < TIME_BINS; i++)
        above_us += fmax(bins->time_us[i] - bins->count[i] * floor_us, 0);
    return above_us;
}

static void add_idleness(Idleness *sum, const Idleness *more)
{
    sum->span_us += more->span_us;
    sum->pause_us += more->pause_us;
    for (size_t i = 0; i < TIME_BINS; i++) {
        sum->gaps.count[i] += more->gaps.count[i];
        sum->gaps.time_us[i] += more->gaps.time_us[i];
    }
}

static void add_gap(Idleness *idleness, double gap_us)
{
    if (gap_us >= PAUSE_US)
        idleness->pause_us += gap_us;
    else if (gap_us > 0)
        time_bins_add(&idleness->gaps, gap_us);
}

static void close_kernel(Activity kernel, double alone_us)
{
    /* Kernels of one queue overlap a little at their ends, and older traces round to 1 us. */
    const double unnoticed_share = 0.2;
    const double unnoticed_us = 1;

    if (kernel.time_us - alone_us <= fmax(unnoticed_share * kernel.time_us, unnoticed_us))
        time_bins_add(kernel.if_alone, kernel.time_us);
}

static void add_kernel(Timeline *timeline, Activity kernel)
{
    double end_us = kernel.start_us + kernel.time_us;
    double latest_end_us = timeline->kernels_until_us;
    timeline->alone_us += fmax(fmin(kernel.start_us, latest_end_us) - timeline->shared_until_us, 0);

    if (end_us <= latest_end_us) {
        timeline->shared_until_us = fmax(timeline->shared_until_us, end_us);
        close_kernel(kernel, 0);
        return;
    }

    close_kernel(timeline->latest, timeline->alone_us);
    timeline->latest = kernel;
    timeline->alone_us = 0;
    timeline->shared_until_us = fmax(kernel.start_us, latest_end_us);
    timeline->idleness.span_us += end_us - latest_end_us;
    timeline->kernels_until_us = end_us;
}

void timeline_add(Timeline *timeline, Activity activity)
{
    double end_us = activity.start_us + activity.time_us;
    if (!timeline->started) {
        if (activity.if_alone)
            *timeline = (Timeline){.started = true,
                                   .last_start_us = activity.start_us,
                                   .busy_until_us = end_us,
                                   .kernels_until_us = end_us,
                                   .idleness.span_us = activity.time_us,
                                   .latest = activity,
                                   .shared_until_us = activity.start_us};
        return;
    }

    add_gap(&timeline->since_kernel, activity.start_us - timeline->busy_until_us);
    timeline->busy_until_us = fmax(timeline->busy_until_us, end_us);
    timeline->last_start_us = activity.start_us;
    if (activity.if_alone) {
        add_idleness(&timeline->idleness, &timeline->since_kernel);
        timeline->since_kernel = (Idleness){0};
        add_kernel(timeline, activity);
    }
}

void timeline_finish(Timeline *timeline, Idleness *sum)
{
    if (!timeline->started)
        return;

    close_kernel(timeline->latest,
                 timeline->alone_us + timeline->kernels_until_us - timeline->shared_until_us);
    add_idleness(sum, &timeline->idleness);
    *timeline = (Timeline){0};
}
