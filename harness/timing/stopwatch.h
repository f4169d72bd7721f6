/* Times one launch, on the clock that can be trusted. */
#pragma once

#include "backends/backend.h"
#include "core/stats.h"

typedef struct {
    Estimate median_us;
    double fastest_us; /* interference only adds time, so counts are read from this */
} Timing;

/* Sorts the samples, of which there must be at least one. */
Timing timing_of(double *samples, size_t count);

/* With only `plain_queue` set, it uses the host's clock. */
typedef struct {
    Queue *plain_queue;
    Queue *timed_queue;      /* NULL while the host's clock is in use */
    const char *host_reason; /* why the host's clock is in use */
    Timing host_overhead;
    Timing event_overhead;
    Launch empty; /* with no kernel until a clock is chosen */
} Stopwatch;

/* Takes this launch as the overhead on the host's clock, so that calibration can leave it out. */
bool stopwatch_measure_overhead(Stopwatch *stopwatch, const Launch *empty, Error *error);

/* Changes to the device's event times if they agree with the host's clock on these two launches,
 * and takes the empty one as the launch overhead. */
bool stopwatch_choose_clock(Stopwatch *stopwatch, const Launch *empty, const Launch *busy,
                            Error *error);

/* The launch overhead on the clock in use. */
Timing stopwatch_overhead(const Stopwatch *stopwatch);
void stopwatch_set_overhead(Stopwatch *stopwatch, Timing overhead);

/* The time includes the overhead. After an impossible event time, the host's clock is used. */
bool stopwatch_time(Stopwatch *stopwatch, const Launch *launch, double *time_us, Error *error);
