#include "harness/timing/conditions.h"

#include <math.h>

#include "core/series.h"
#include "core/temp.h"
#include "core/text.h"

enum {
    CALIBRATION_SAMPLES = 3
};

/* An idle GPU holds its speed to a percent. A CPU's follows how many of its cores are in use. */
static const double GPU_SPEED_CHANGE = 1.08;
static const double CPU_SPEED_CHANGE = 1.35;

/* An idle card starts a launch in tens of microseconds; a switch between processes takes hundreds.
 * So does every launch on a mobile GPU, whose driver submits through the operating system. */
static const double LONG_WAIT_US = 250;
static const double LONG_INTEGRATED_WAIT_US = 2000;

/* A GPU keeps its clock through a pause this short. */
static const double FRESH_US = 20e3;

static const double MANY_SLOW = 0.3;
static const double BUSY_CPUS = 0.5;

static bool run_calibration(Lab *lab, Calibration *calibration, Error *error)
{
    double waits_us[CALIBRATION_SAMPLES];
    calibration->time_us = HUGE_VAL;

    for (size_t i = 0; i < CALIBRATION_SAMPLES; i++) {
        double started_us = device_host_clock_us(lab->device);
        double time_us = 0;
        if (!sampler_time_launch(lab->sampler, &lab->calibration, &time_us, error))
            return false;

        waits_us[i] = device_host_clock_us(lab->device) - started_us - time_us;
        calibration->time_us = fmin(calibration->time_us, time_us);
    }

    /* The host's clock counts the wait as part of a launch, so there the overhead measures it. */
    calibration->wait_us =
        fmax(stats_median(waits_us, CALIBRATION_SAMPLES), sampler_overhead_us(lab->sampler));
    calibration->ended_us = device_host_clock_us(lab->device);
    lab->latest_calibration = *calibration;
    return true;
}

bool conditions_begin(Lab *lab, Conditions *conditions, Error *error)
{
    *conditions = (Conditions){.is_cpu = lab->info->type == DEVICE_CPU,
                               .is_integrated = lab->info->features.integrated,
                               .other_cpus = NAN};
    sampler_take_slow_share(lab->sampler);
    if (conditions->is_cpu)
        conditions->load_start = cpu_load_start();

    /* The end of one probe serves as the start of the next, unless something was amiss. */
    conditions->before = lab->latest_calibration;
    bool serves = conditions->before.time_us > 0 && conditions->before.wait_us < LONG_WAIT_US &&
                  !conditions->is_cpu &&
                  device_host_clock_us(lab->device) - conditions->before.ended_us < FRESH_US;
    return serves || run_calibration(lab, &conditions->before, error);
}

bool conditions_end(Lab *lab, Conditions *conditions, Error *error)
{
    conditions->slow_share = sampler_take_slow_share(lab->sampler);
    if (conditions->is_cpu) {
        CpuLoad load = cpu_load_since(conditions->load_start);
        conditions->other_cpus = load.too_brief ? (double)NAN : load.others;
    }
    return run_calibration(lab, &conditions->after, error);
}

static double slowdown(const Conditions *conditions)
{
    return conditions->after.time_us / conditions->before.time_us;
}

bool conditions_speed_changed(const Conditions *conditions)
{
    if (conditions->other_cpus >= BUSY_CPUS)
        return false;

    double limit = conditions->is_cpu ? CPU_SPEED_CHANGE : GPU_SPEED_CHANGE;
    return slowdown(conditions) > limit || slowdown(conditions) < 1 / limit;
}

static double wait_us(const Conditions *conditions)
{
    return fmax(conditions->before.wait_us, conditions->after.wait_us);
}

/* Contention comes first, since it can pass for a change of speed. NULL if all was well. */
static const char *find_trouble(const Conditions *conditions)
{
    if (conditions->other_cpus >= BUSY_CPUS)
        return temp_format("other processes kept %.1f CPUs busy", conditions->other_cpus);
    if (!conditions->is_cpu &&
        wait_us(conditions) >= (conditions->is_integrated ? LONG_INTEGRATED_WAIT_US : LONG_WAIT_US))
        return temp_format("launches waited %.1f ms, as when another process uses the device",
                           wait_us(conditions) / 1e3);
    if (conditions->slow_share >= MANY_SLOW)
        return temp_format("%.0f%% of the samples were slow, as on a busy device",
                           100 * conditions->slow_share);

    if (!conditions_speed_changed(conditions))
        return NULL;
    if (slowdown(conditions) > 1)
        return temp_format("the device slowed by %.0f%% during the probe, as when it throttles",
                           100 * (1 - 1 / slowdown(conditions)));
    return temp_format("the device sped up by %.0f%% during the probe, as when its clock ramps",
                       100 * (1 / slowdown(conditions) - 1));
}

void conditions_describe(const Conditions *conditions, cJSON *parameters)
{
    cJSON *json = json_set(parameters, "conditions", cJSON_CreateObject());
    json_set_number(json, "slowdown", stored_number(slowdown(conditions)));
    json_set_number(json, "wait_us", stored_number(wait_us(conditions)));
    json_set_number(json, "slow_share", stored_number(conditions->slow_share));
    json_set_number(json, "other_cpus", stored_number(conditions->other_cpus));

    const char *trouble = find_trouble(conditions);
    if (trouble)
        json_set_text(parameters, "warning",
                      temp_format("%s; do not quote these times and rates", trouble));
}

bool conditions_disturbed_times(const ProbeResult *result)
{
    return probe_warning(result) && text_equal(json_text(result->parameters, "clock"), "host");
}
