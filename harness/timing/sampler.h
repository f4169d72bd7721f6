/* All timing goes through here: how long a launch should be, and when to stop sampling. */
#pragma once

#include "harness/options.h"
#include "harness/timing/stopwatch.h"

typedef struct Sampler Sampler;

/* Takes one sample of variant `index`. */
typedef bool (*Trial)(void *context, size_t index, double *time_us, Error *error);

typedef struct {
    /* For a GPU at the default effort; the sampler scales it. Sampling ends sooner once every
     * interval is tight. */
    double budget_ms;
    size_t min_rounds; /* taken whatever the budget; 0 for enough to give an interval */

    /* The interval of a few samples is their range, which one outlier widens. If one has, this
     * takes enough rounds to leave it out, whatever the budget. */
    bool outlasts_outliers;
} Sampling;

/* Times with the host's clock, on `queue`, until its stopwatch has chosen a clock. free() it. */
Sampler *sampler_new(Device *device, Queue *queue, Effort effort);

/* Repeats the launch for a while, and then until it stops getting faster. */
bool sampler_warm_up(Sampler *sampler, const Launch *launch, Error *error);

Stopwatch *sampler_stopwatch(Sampler *sampler);

/* Records the clock in use, why, and the launch overhead, in a probe's parameters. */
void sampler_describe(const Sampler *sampler, cJSON *parameters);

/* What an empty launch takes on the clock in use. */
double sampler_overhead_us(const Sampler *sampler);

/* Of the samples since the last call, the share that took half as long again as the fastest of
 * their kind; 0 if they are too few to tell. */
double sampler_take_slow_share(Sampler *sampler);

/* The shortest launch that stands far above launch overhead and scheduling noise. */
double sampler_target_us(const Sampler *sampler);

/* The same for work that is timed on the host's clock, whichever clock is in use. */
double sampler_host_target_us(const Sampler *sampler);

/* The longest that a launch, or all queued work, should be planned to take. */
double sampler_limit_us(const Sampler *sampler);

/* One sample of one launch, overhead included. */
bool sampler_time_launch(Sampler *sampler, const Launch *launch, double *time_us, Error *error);

/* Samples `count` variants in rounds, each in a new random order, so that drift falls on all
 * alike. The trial should have been run once before: a first use is slow. */
bool sampler_measure(Sampler *sampler, Trial trial, void *context, size_t count, Sampling sampling,
                     Timing *timings, Error *error);

/* Takes the overhead out of a timing of launches, but leaves at least a thousandth of it. */
Timing sampler_less_overhead(const Sampler *sampler, Timing timing);

/* sampler_measure() over launches, with the overhead taken out. */
bool sampler_measure_launches(Sampler *sampler, const Launch *launches, size_t count,
                              Sampling sampling, Timing *timings, Error *error);

/* Finds the amount of work, from 1 to `max_amount`, at which a trial takes about `target_us`. The
 * trial gets the amount as its index, and its time must grow no faster than the amount. */
bool sampler_calibrate(Sampler *sampler, Trial trial, void *context, double target_us,
                       uint32_t max_amount, uint32_t *amount, Error *error);
