#include "tune/advise/streaming.h"

#include <math.h>

#include "core/integers.h"
#include "probes/dispatch/rate.h"
#include "probes/memory/memory.h"

/* Latency gives way to bandwidth gradually, as queues build up. Fitted to copies on an H200. */
static const double QUEUEING_SHARPNESS = 3;

/* What an item has in flight at once: a sum of two vectors of 16 bytes. More takes further turns.
 */
static const double BYTES_PER_TURN = 48;

/* Data that is reused leaves the cache between its size and this multiple of it. */
static const double OUTGROWN = 1.5;

static const double BYTES_PER_US_PER_GBPS = 1e3;
static const double NS_PER_US = 1e3;

double overlapped_us(double a_us, double b_us, double sharpness)
{
    return pow(pow(a_us, sharpness) + pow(b_us, sharpness), 1 / sharpness);
}

static MemoryLevel read_level(const ProbeResult *memory, const char *bandwidth, const char *latency)
{
    return (MemoryLevel){probe_result_value(memory, bandwidth) * BYTES_PER_US_PER_GBPS,
                         probe_result_value(memory, latency) / NS_PER_US};
}

/* From the most demanding empty groups of a series of the dispatch probe: how long a unit takes to
 * start one of them, and to start as many as it holds. */
typedef struct {
    double one_us;
    double all_us;
} Starts;

static Starts read_starts(const ProbeResult *dispatch, const char *name,
                          const OccupancyModel *occupancy)
{
    const Series *series = probe_result_series(dispatch, name);
    size_t last = series_rows(series) - 1;
    uint64_t size = whole_or_zero(series_value(series, last, "group_size"));
    uint64_t bytes = whole_or_zero(series_value(series, last, "local_bytes"));
    uint64_t resident = occupancy_of(occupancy, size, bytes, 0).groups_per_unit;
    if (!size || !resident)
        return (Starts){(double)NAN, (double)NAN};

    double one_us = (double)occupancy->units / dispatch_groups_per_us(dispatch, size, bytes);
    return (Starts){one_us, one_us * (double)resident};
}

/* It lies between those two, which meet where local memory holds a unit to one group at a time. */
static double turnaround_us(const ProbeResult *dispatch, const OccupancyModel *occupancy)
{
    Starts largest = read_starts(dispatch, "by_group_size", occupancy);
    Starts most_memory = read_starts(dispatch, "by_local_memory", occupancy);
    return (fmin(largest.one_us, most_memory.one_us) + fmin(largest.all_us, most_memory.all_us)) /
           2;
}

/* From the probe's narrowest copy, which is the furthest from the peak: the time of one wave, less
 * the parts that bandwidth and turnaround explain. */
static double measured_wait_us(const StreamModel *model, const ProbeResult *memory,
                               const OccupancyModel *occupancy, uint64_t group_size)
{
    double element_bytes = series_value(probe_result_series(memory, "by_bytes"), 0, "item_bytes");
    uint64_t groups = occupancy_of(occupancy, group_size, 0, 0).groups_per_unit * occupancy->units;
    double bytes = 2 * element_bytes * (double)groups * (double)group_size;
    double gbps = memory_stream_rate(memory, MEMORY_COPY, element_bytes, (double)group_size);
    double wave_us = bytes / (gbps * BYTES_PER_US_PER_GBPS);
    if (!(wave_us > 0))
        return (double)NAN;

    double excess = pow(wave_us, QUEUEING_SHARPNESS) -
                    pow(bytes / model->main.bytes_per_us, QUEUEING_SHARPNESS);
    return fmax(pow(fmax(excess, 0), 1 / QUEUEING_SHARPNESS) - model->turnaround_us,
                model->least_wait_us);
}

static void read_waits(StreamModel *model, const ProbeResult *memory, const ProbeResult *dispatch,
                       const OccupancyModel *occupancy)
{
    model->turnaround_us = turnaround_us(dispatch, occupancy);
    model->least_wait_us = model->main.latency_us;

    const Series *copies = probe_result_series(memory, "by_bytes");
    uint64_t small = whole_or_zero(series_value(copies, 0, "group_size"));
    uint64_t large = whole_or_zero(series_largest(copies, "group_size"));
    double small_us = measured_wait_us(model, memory, occupancy, small);
    double large_us = measured_wait_us(model, memory, occupancy, large);
    if (large > small)
        model->wait_us_per_item = fmax(large_us - small_us, 0) / (double)(large - small);
    model->wait_us = small_us - model->wait_us_per_item * (double)small;
}

StreamModel stream_model(const ProbeResult *memory, const ProbeResult *dispatch,
                         const OccupancyModel *occupancy)
{
    StreamModel model = {.main = read_level(memory, "copy_bandwidth", "latency"),
                         .cache = read_level(memory, "cache_bandwidth", "cache_latency")};
    if (!(model.main.bytes_per_us > 0 && model.main.latency_us > 0))
        return (StreamModel){0};

    if (model.cache.bytes_per_us > 0 && model.cache.latency_us > 0)
        model.cache_bytes = fmax(probe_result_value(memory, "cache_bytes"), 0);
    else
        model.cache = model.main;

    /* A CPU runs a group's items one after another, and its prefetcher hides the latency. */
    if (occupancy->max_groups > 1)
        read_waits(&model, memory, dispatch, occupancy);

    model.known = true;
    return isfinite(model.wait_us + model.turnaround_us) ? model : (StreamModel){0};
}

static double between(double from, double to, double share)
{
    return from + share * (to - from);
}

StreamTime stream_time(const StreamModel *model, StreamLaunch launch)
{
    double bytes = launch.items * launch.item_bytes;
    double missed = fmin(fmax((bytes / model->cache_bytes - 1) / (OUTGROWN - 1), 0), 1);
    double latency_us = between(model->cache.latency_us, model->main.latency_us, missed);
    double bandwidth_us =
        between(bytes / model->cache.bytes_per_us, bytes / model->main.bytes_per_us, missed);

    /* A group waits for its slowest item only at its end, not in every turn. */
    double turn_us = fmax(model->wait_us, model->least_wait_us);
    double last_turn_us =
        fmax(model->wait_us + model->wait_us_per_item * launch.group_size, model->least_wait_us);
    double group_us = (last_turn_us + turn_us * fmax(launch.item_bytes / BYTES_PER_TURN - 1, 0)) *
                      latency_us / model->main.latency_us;
    double waiting_us = fmax(launch.waves, 1) * (model->turnaround_us + group_us);

    return (StreamTime){overlapped_us(waiting_us, bandwidth_us, QUEUEING_SHARPNESS), bandwidth_us,
                        group_us, missed < 1};
}
