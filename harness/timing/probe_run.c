#include "harness/timing/probe_run.h"

#include "core/clock.h"
#include "core/temp.h"
#include "harness/timing/conditions.h"

/* A probe that took longer is not run a second time. */
static const double RETRY_WITHIN_US = 2 * US_PER_SECOND;

/* A lost device fails every call, often with the error code of an exceeded limit. A trivial launch
 * tells the two apart. */
static void confirm_refusal(Lab *lab, Error *refusal)
{
    Error error;
    uint64_t group_size = 0;
    if (!work_run(lab->work, &(WorkJob){WORK_CHAIN, 1, 1, 1}, &group_size, &error))
        error_set(refusal, "the device stopped working: %s", error.message);
}

static ProbeResult *run_once(const Probe *probe, Lab *lab, bool *speed_changed)
{
    ProbeResult *result = probe_result_of(probe);
    uint64_t mark = device_mark(lab->device);
    TempMark temporaries = temp_mark();

    Error error;
    Conditions conditions;
    bool measured = conditions_begin(lab, &conditions, &error) &&
                    probe->measure(lab, result, &error) && conditions_end(lab, &conditions, &error);

    /* A probe that gave up may have left work on the lab's queue, which is older than the mark. */
    Error ignored;
    queue_finish(lab->queue, &ignored);
    device_release_since(lab->device, mark);
    if (!measured && error.unsupported)
        confirm_refusal(lab, &error);
    sampler_describe(lab->sampler, result->parameters);

    if (measured) {
        conditions_describe(&conditions, result->parameters);
        probe->analyse(result);
    } else {
        probe_result_fail(result, &error);
    }
    temp_release(temporaries);

    /* A second run must not hide a failure. */
    *speed_changed =
        measured && result->status != STATUS_FAILED && conditions_speed_changed(&conditions);
    return result;
}

ProbeResult *probe_run(const Probe *probe, Lab *lab)
{
    double started_us = device_host_clock_us(lab->device);
    bool speed_changed = false;
    ProbeResult *result = run_once(probe, lab, &speed_changed);

    /* After ramping up or throttling, the clock mostly stays steady, so a second run is clean. */
    if (speed_changed && device_host_clock_us(lab->device) - started_us < RETRY_WITHIN_US) {
        probe_result_free(result);
        lab->latest_calibration = (Calibration){0}; /* it may have been the one that was off */
        result = run_once(probe, lab, &speed_changed);
    }

    result->seconds = (device_host_clock_us(lab->device) - started_us) / US_PER_SECOND;
    return result;
}
