#include "harness/timing/sampler.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/random.h"
#include "core/series.h"

/* The range of five samples holds their median 94% of the time. */
enum {
    INTERVAL_ROUNDS = 5,
    EMPTY_LAUNCHES_PER_ROUND = 3,
    OUTLIER_ROUNDS = 14,
    MAX_ROUNDS = 400
};

/* The width of an interval, over its value, at which more samples would tell a user nothing. */
static const double TIGHT = 0.02;

/* A warm-up window must outlast the period at which the clock is governed: milliseconds in a card's
 * firmware, but up to 100 ms where the operating system does it. */
static const double WINDOW_US = 12e3;
static const double INTEGRATED_WINDOW_US = 110e3;

typedef struct {
    double target_us;
    double limit_us;
    double budget_scale;
} LaunchSizing;

/* A GPU may drive a display, whose watchdog allows 100 ms. A CPU has no watchdog, but its threads
 * take up to a millisecond to wake and spread. */
static const LaunchSizing GPU_SIZING = {.target_us = 60, .limit_us = 25e3, .budget_scale = 1};
static const LaunchSizing CPU_SIZING = {.target_us = 3000, .limit_us = 100e3, .budget_scale = 15};

static const double EFFORT_SCALE[] = {
    [EFFORT_QUICK] = 0.25, [EFFORT_DEFAULT] = 1, [EFFORT_THOROUGH] = 4};

struct Sampler {
    Device *device;
    Stopwatch stopwatch;
    LaunchSizing sizing;
    Random order;
    size_t samples;
    size_t slow_samples;
};

Sampler *sampler_new(Device *device, Queue *queue, Effort effort)
{
    Sampler *sampler = alloc_array(1, sizeof *sampler);
    sampler->device = device;
    sampler->stopwatch = (Stopwatch){.plain_queue = queue};
    sampler->sizing = device_info(device)->type == DEVICE_CPU ? CPU_SIZING : GPU_SIZING;
    sampler->sizing.budget_scale *= EFFORT_SCALE[effort];
    return sampler;
}

double sampler_overhead_us(const Sampler *sampler)
{
    return stopwatch_overhead(&sampler->stopwatch).median_us.value;
}

double sampler_take_slow_share(Sampler *sampler)
{
    const size_t enough = 50;

    double share =
        sampler->samples >= enough ? (double)sampler->slow_samples / (double)sampler->samples : 0;
    sampler->samples = 0;
    sampler->slow_samples = 0;
    return share;
}

static double target_above(const Sampler *sampler, double overhead_us)
{
    const double overheads_per_launch = 12;
    const double launches_per_limit = 12;

    double wanted_us = overheads_per_launch * overhead_us;
    return fmax(sampler->sizing.target_us,
                fmin(wanted_us, sampler->sizing.limit_us / launches_per_limit));
}

double sampler_target_us(const Sampler *sampler)
{
    return target_above(sampler, sampler_overhead_us(sampler));
}

double sampler_host_target_us(const Sampler *sampler)
{
    return target_above(sampler, sampler->stopwatch.host_overhead.median_us.value);
}

double sampler_limit_us(const Sampler *sampler)
{
    return sampler->sizing.limit_us;
}

void sampler_describe(const Sampler *sampler, cJSON *parameters)
{
    json_set_text(parameters, "clock", sampler->stopwatch.timed_queue ? "device" : "host");
    if (!sampler->stopwatch.timed_queue)
        json_set_text(parameters, "clock_reason", sampler->stopwatch.host_reason);
    json_set_number(parameters, "launch_overhead_us", stored_number(sampler_overhead_us(sampler)));
}

Stopwatch *sampler_stopwatch(Sampler *sampler)
{
    return &sampler->stopwatch;
}

bool sampler_time_launch(Sampler *sampler, const Launch *launch, double *time_us, Error *error)
{
    return stopwatch_time(&sampler->stopwatch, launch, time_us, error);
}

static void shuffle(size_t *order, size_t count, Random *random)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = random_between(random, 0, i);
        order[i] = order[other];
        order[other] = i;
    }
}

/* `samples` has MAX_ROUNDS places for each variant. Returns whether every interval is tight. */
static bool summarise_all(double *samples, size_t count, size_t rounds, Timing *timings)
{
    bool tight = rounds >= INTERVAL_ROUNDS;
    for (size_t i = 0; i < count; i++) {
        timings[i] = timing_of(samples + i * MAX_ROUNDS, rounds);
        Estimate median = timings[i].median_us;
        tight = tight && median.high - median.low <= TIGHT * median.value;
    }
    return tight;
}

static bool has_outlier(const Timing *timings, size_t count)
{
    const double loose = 1.25;

    for (size_t i = 0; i < count; i++) {
        if (timings[i].median_us.high > loose * timings[i].median_us.low)
            return true;
    }
    return false;
}

/* Delays far shorter than a launch are host jitter, and do not count as slow samples. */
static void count_slow_samples(Sampler *sampler, const double *sorted, size_t count)
{
    const double slow = 1.5;

    double limit_us = fmax(slow * sorted[0], sorted[0] + sampler->sizing.target_us / 2);
    for (size_t i = 0; i < count; i++)
        sampler->slow_samples += sorted[i] > limit_us;
    sampler->samples += count;
}

/* The overhead follows the host, and can change severalfold within a run. So a measurement with
 * intervals times empty launches in its own rounds. */
static size_t empty_launches_per_round(const Sampler *sampler, Sampling sampling)
{
    return sampler->stopwatch.empty.kernel && sampling.min_rounds == 0 ? EMPTY_LAUNCHES_PER_ROUND
                                                                       : 0;
}

bool sampler_measure(Sampler *sampler, Trial trial, void *context, size_t count, Sampling sampling,
                     Timing *timings, Error *error)
{
    Stopwatch *stopwatch = &sampler->stopwatch;
    size_t empty_launches = empty_launches_per_round(sampler, sampling);
    double *empty_us = alloc_array(empty_launches * MAX_ROUNDS, sizeof *empty_us);
    double *samples = alloc_array(count * MAX_ROUNDS, sizeof *samples);
    size_t *order = alloc_array(count, sizeof *order);
    size_t min_rounds = sampling.min_rounds ? sampling.min_rounds : INTERVAL_ROUNDS;
    double end_us = device_host_clock_us(sampler->device) +
                    sampling.budget_ms * 1e3 * sampler->sizing.budget_scale;

    bool ok = true;
    size_t rounds = 0;
    while (rounds < MAX_ROUNDS) {
        const Queue *clock = stopwatch->timed_queue;
        shuffle(order, count, &sampler->order);
        for (size_t i = 0; ok && i < count; i++)
            ok = trial(context, order[i], &samples[order[i] * MAX_ROUNDS + rounds], error);
        for (size_t i = 0; ok && i < empty_launches; i++)
            ok = stopwatch_time(stopwatch, &stopwatch->empty,
                                &empty_us[rounds * empty_launches + i], error);
        if (!ok)
            break;

        /* Samples from two clocks do not mix. The clock changes at most once. */
        rounds = stopwatch->timed_queue == clock ? rounds + 1 : 0;
        if (rounds < min_rounds)
            continue;
        if (summarise_all(samples, count, rounds, timings))
            break;

        bool outlasting =
            sampling.outlasts_outliers && rounds < OUTLIER_ROUNDS && has_outlier(timings, count);
        if (!outlasting && device_host_clock_us(sampler->device) >= end_us)
            break;
    }

    if (ok && empty_launches > 0)
        stopwatch_set_overhead(stopwatch, timing_of(empty_us, rounds * empty_launches));
    for (size_t i = 0; ok && rounds >= INTERVAL_ROUNDS && i < count; i++)
        count_slow_samples(sampler, samples + i * MAX_ROUNDS, rounds);

    free(order);
    free(samples);
    free(empty_us);
    return ok;
}

Timing sampler_less_overhead(const Sampler *sampler, Timing timing)
{
    Timing empty = stopwatch_overhead(&sampler->stopwatch);
    double least_us = empty.median_us.value / 1000;

    Estimate net = estimate_difference(timing.median_us, empty.median_us);
    return (Timing){
        {fmax(net.value, least_us), fmax(net.low, least_us), fmax(net.high, least_us)},
        fmax(fmin(timing.fastest_us - empty.fastest_us, net.value), least_us),
    };
}

typedef struct {
    Sampler *sampler;
    const Launch *launches;
} LaunchTrial;

static bool try_launch(void *context, size_t index, double *time_us, Error *error)
{
    const LaunchTrial *trial = context;
    return sampler_time_launch(trial->sampler, &trial->launches[index], time_us, error);
}

bool sampler_measure_launches(Sampler *sampler, const Launch *launches, size_t count,
                              Sampling sampling, Timing *timings, Error *error)
{
    LaunchTrial trial = {sampler, launches};
    if (!sampler_measure(sampler, try_launch, &trial, count, sampling, timings, error))
        return false;

    for (size_t i = 0; i < count; i++)
        timings[i] = sampler_less_overhead(sampler, timings[i]);
    return true;
}

bool sampler_calibrate(Sampler *sampler, Trial trial, void *context, double target_us,
                       uint32_t max_amount, uint32_t *amount, Error *error)
{
    /* Short times are imprecise, so one step multiplies the amount by at most this. */
    const double max_growth = 8;
    const double near_enough = 0.85;
    const double as_foreseen = 1.1;

    double foreseen_us = 0;
    for (*amount = 1; *amount < max_amount;) {
        double overhead_us = sampler_overhead_us(sampler);
        double first_us = 0;
        if (!trial(context, *amount, &first_us, error))
            return false;

        /* Interference only adds time, so only a trial that is longer than the last one foretold
         * needs a second. */
        double second_us = first_us;
        if (first_us - overhead_us > as_foreseen * foreseen_us &&
            !trial(context, *amount, &second_us, error))
            return false;

        double time_us = fmin(first_us, second_us) - overhead_us;
        if (time_us >= near_enough * target_us)
            break;

        double growth = time_us > target_us / max_growth ? target_us / time_us : max_growth;
        foreseen_us = time_us * growth;
        *amount = (uint32_t)fmin(ceil(*amount * growth), max_amount);
    }
    return true;
}

bool sampler_warm_up(Sampler *sampler, const Launch *launch, Error *error)
{
    const double still_speeding_up = 0.98;
    const double longest_us = 1e6;

    double window_us =
        device_info(sampler->device)->features.integrated ? INTEGRATED_WINDOW_US : WINDOW_US;
    double before_us = HUGE_VAL;
    for (int window = 0; window < (int)(longest_us / window_us); window++) {
        double end_us = device_host_clock_us(sampler->device) + window_us;
        double fastest_us = HUGE_VAL;
        do {
            double time_us = 0;
            if (!sampler_time_launch(sampler, launch, &time_us, error))
                return false;
            fastest_us = fmin(fastest_us, time_us);
        } while (device_host_clock_us(sampler->device) < end_us);

        if (fastest_us >= still_speeding_up * before_us)
            break;
        before_us = fastest_us;
    }
    return true;
}
