#include "harness/timing/stopwatch.h"

#include <math.h>

#include "core/temp.h"

Timing timing_of(double *samples, size_t count)
{
    Estimate median = stats_estimate(samples, count);
    return (Timing){median, samples[0]};
}

Timing stopwatch_overhead(const Stopwatch *stopwatch)
{
    return stopwatch->timed_queue ? stopwatch->event_overhead : stopwatch->host_overhead;
}

void stopwatch_set_overhead(Stopwatch *stopwatch, Timing overhead)
{
    *(stopwatch->timed_queue ? &stopwatch->event_overhead : &stopwatch->host_overhead) = overhead;
}

static void use_host_clock(Stopwatch *stopwatch, const char *reason)
{
    stopwatch->timed_queue = NULL;
    stopwatch->host_reason = reason;
}

/* The host's time encloses the device's, give or take the rate and tick of either clock. */
static bool is_possible(LaunchTimes times)
{
    return times.device_us >= 0 && times.device_us <= times.host_us * 1.05 + 2;
}

bool stopwatch_time(Stopwatch *stopwatch, const Launch *launch, double *time_us, Error *error)
{
    Queue *queue = stopwatch->timed_queue ? stopwatch->timed_queue : stopwatch->plain_queue;
    LaunchTimes times;
    if (!queue_run(queue, launch, &times, error))
        return false;

    if (stopwatch->timed_queue && !(is_possible(times) && times.device_us > 0))
        use_host_clock(stopwatch, "an event time was impossible");
    *time_us = stopwatch->timed_queue ? times.device_us : times.host_us;
    return true;
}

enum {
    EMPTY_SAMPLES = 31,
    BUSY_SAMPLES = 9,
    MAX_CHECKS = 3 /* a moment's noise should not cost the better clock */
};

typedef struct {
    Timing host;
    Timing device;
    bool possible; /* no event time was impossible */
} BothClocks;

static bool read_both_clocks(Queue *queue, const Launch *launch, size_t count, BothClocks *clocks,
                             Error *error)
{
    double *host_us = temp_array(count, sizeof *host_us);
    double *device_us = temp_array(count, sizeof *device_us);
    clocks->possible = true;

    LaunchTimes times;
    bool ok = queue_run(queue, launch, &times, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = queue_run(queue, launch, &times, error);
        clocks->possible = clocks->possible && is_possible(times);
        host_us[i] = times.host_us;
        device_us[i] = is_possible(times) ? times.device_us : 0;
    }

    clocks->host = timing_of(host_us, count);
    clocks->device = timing_of(device_us, count);
    return ok;
}

bool stopwatch_measure_overhead(Stopwatch *stopwatch, const Launch *empty, Error *error)
{
    BothClocks idle;
    bool ok = read_both_clocks(stopwatch->plain_queue, empty, EMPTY_SAMPLES, &idle, error);
    stopwatch->host_overhead = idle.host;
    return ok;
}

static bool is_alike(double device_us, double host_us)
{
    const double tolerance = 0.05;
    return fabs(device_us - host_us) <= tolerance * host_us;
}

/* Each clock has its own overhead, so compare what the busy launch adds. Under noise the fastest
 * samples show that best, and behind another process the medians do. */
static bool clocks_agree(const BothClocks *idle, const BothClocks *loaded)
{
    return is_alike(loaded->device.fastest_us - idle->device.fastest_us,
                    loaded->host.fastest_us - idle->host.fastest_us) ||
           is_alike(loaded->device.median_us.value - idle->device.median_us.value,
                    loaded->host.median_us.value - idle->host.median_us.value);
}

bool stopwatch_choose_clock(Stopwatch *stopwatch, const Launch *empty, const Launch *busy,
                            Error *error)
{
    stopwatch->empty = *empty;
    if (!stopwatch_measure_overhead(stopwatch, empty, error))
        return false;

    Error refusal;
    Queue *queue =
        queue_create(stopwatch->plain_queue->base.device, (QueueParams){.timed = true}, &refusal);
    if (!queue) {
        use_host_clock(stopwatch, "the driver refused a queue with profiling");
        return true;
    }

    BothClocks idle;
    BothClocks loaded;
    for (int check = 0; check < MAX_CHECKS; check++) {
        if (!read_both_clocks(queue, empty, EMPTY_SAMPLES, &idle, error) ||
            !read_both_clocks(queue, busy, BUSY_SAMPLES, &loaded, error))
            return false;
        if (!idle.possible || !loaded.possible || clocks_agree(&idle, &loaded))
            break;
    }

    if (!idle.possible || !loaded.possible) {
        use_host_clock(stopwatch, "event times were missing or impossible");
    } else if (!clocks_agree(&idle, &loaded)) {
        use_host_clock(stopwatch, "event times disagreed with the host's clock");
    } else {
        stopwatch->timed_queue = queue;
        stopwatch->event_overhead = idle.device;
    }
    return true;
}
