#include "probes/multi/multi.h"

#include <math.h>

#include "core/temp.h"
#include "core/text.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/variants.h"

static const char *const SPEEDUPS[MODE_COUNT] = {
    [MODE_ONE_THREAD] = "speedup",
    [MODE_THREADS] = "speedup_threads",
    [MODE_CONTEXTS] = "speedup_contexts",
    [MODE_SUB_BUFFERS] = "speedup_sub_buffers",
    [MODE_ONE_BUFFER] = "speedup_one_buffer",
    [MODE_HOST_WAIT] = "speedup_host_wait",
    [MODE_EVENTS] = "speedup_events",
};

/* Shares of the ideal gain. With two devices they are speedups of 1.6 and 1.3. */
static const double PARALLEL_SHARE = 0.6;
static const double SERIAL_SHARE = 0.3;

/* The longest job bounds the time together, so unequal jobs would hide a speedup. */
static bool sum_alone(const ProbeResult *result, Estimate *sum_us, Error *why_not)
{
    const double unequal = 1.25;

    const Series *alone = probe_result_series(result, "alone");
    double shortest_us = HUGE_VAL;
    double longest_us = 0;
    *sum_us = estimate_exact(0);
    for (size_t row = 0; row < series_rows(alone); row++) {
        Estimate time_us = variant_time(alone, row);
        *sum_us = (Estimate){sum_us->value + time_us.value, sum_us->low + time_us.low,
                             sum_us->high + time_us.high};
        shortest_us = fmin(shortest_us, time_us.value);
        longest_us = fmax(longest_us, time_us.value);
    }

    if (series_rows(alone) < 2 || isnan(sum_us->value))
        return error_set(why_not, "the result lacks the devices' times alone");
    if (!cpu_load_was_idle(result, why_not))
        return false;
    if (longest_us > unequal * shortest_us)
        return error_set(why_not,
                         "the jobs could not be made equal: alone they took %.3g to %.3g ms",
                         shortest_us / 1e3, longest_us / 1e3);
    return true;
}

/* A speedup above the number of devices means that one of them ran at a lower clock alone. */
static void add_speedup(ProbeResult *result, SubmitMode mode, Estimate speedup, double devices)
{
    const double tolerance = 1.1;

    if (speedup.low > tolerance * devices)
        finding_add_unsettled(result, SPEEDUPS[mode],
                              "the devices ran faster together than alone, as when a clock ramps");
    else
        finding_add_estimate(result, SPEEDUPS[mode], speedup);
}

typedef enum {
    NOT_RUN,
    UNCLEAR,
    IN_TURN,
    IN_PART,
    AT_ONCE
} Overlap;

static Overlap overlap_of(const ProbeResult *result, SubmitMode mode)
{
    Estimate speedup = probe_result_finding(result, SPEEDUPS[mode])->estimate;
    double most_gain = probe_result_value(result, "devices") - 1;
    double parallel = 1 + PARALLEL_SHARE * most_gain;
    double serial = 1 + SERIAL_SHARE * most_gain;

    if (isnan(speedup.value))
        return NOT_RUN;
    if (speedup.low <= serial && speedup.high >= parallel)
        return UNCLEAR;
    return speedup.value >= parallel ? AT_ONCE : speedup.value <= serial ? IN_TURN : IN_PART;
}

static void add_cause(char **text, const ProbeResult *result, SubmitMode slow, const char *cause)
{
    static const char *const QUALIFIERS[] = {
        [UNCLEAR] = " (perhaps)", [IN_TURN] = "", [IN_PART] = " (in part)"};

    Overlap overlap = overlap_of(result, slow);
    if (overlap != NOT_RUN && overlap != AT_ONCE)
        text_append(text, "%s%s%s", *text ? "; " : "", cause, QUALIFIERS[overlap]);
}

/* A cause is named only if the devices overlap in a mode that differs in nothing else. */
static void add_serialised_by(ProbeResult *result)
{
    char *text = NULL;
    if (overlap_of(result, MODE_ONE_THREAD) == AT_ONCE) {
        add_cause(&text, result, MODE_HOST_WAIT, "a host wait inside the loop");
        add_cause(&text, result, MODE_EVENTS, "event dependencies");
        add_cause(&text, result, MODE_SUB_BUFFERS, "sub-buffers of one buffer");
        add_cause(&text, result, MODE_ONE_BUFFER, "one writable buffer given to all");
        add_cause(&text, result, MODE_THREADS, "a host thread for each device");
        add_cause(&text, result, MODE_CONTEXTS, "a context for each device");
    } else {
        if (overlap_of(result, MODE_THREADS) == AT_ONCE)
            add_cause(&text, result, MODE_ONE_THREAD, "driving all from one host thread");
        if (overlap_of(result, MODE_CONTEXTS) == AT_ONCE)
            add_cause(&text, result, MODE_ONE_THREAD, "a shared context");
        if (!text)
            add_cause(
                &text, result, MODE_ONE_THREAD,
                "the devices themselves, which share hardware or a driver that takes them in turn");
    }
    finding_add_text(result, "serialised_by", text ? temp_keep(text) : "nothing that was tried");
}

static void add_peer_access(ProbeResult *result)
{
    const Series *peers = probe_result_series(result, "peers");
    if (series_rows(peers) == 0) {
        variant_add_missing(result, "peer_access", "peers");
        return;
    }

    size_t possible = 0;
    for (size_t row = 0; row < series_rows(peers); row++)
        possible += series_value(peers, row, "reported") == 1;

    const char *text = temp_format("in %zu of %zu directions, by the driver's word (not measured)",
                                   possible, series_rows(peers));
    finding_add_text(result, "peer_access", text);
}

void multi_analyse(ProbeResult *result)
{
    Error why_not;
    Estimate alone_us;
    bool comparable = sum_alone(result, &alone_us, &why_not);
    double devices = (double)series_rows(probe_result_series(result, "alone"));

    for (SubmitMode mode = 0; mode < MODE_COUNT; mode++) {
        const Series *together = probe_result_series(result, MODE_NAMES[mode]);
        if (!together)
            variant_add_missing(result, SPEEDUPS[mode], MODE_NAMES[mode]);
        else if (!comparable)
            finding_add_unsettled(result, SPEEDUPS[mode], "%s", why_not.message);
        else
            add_speedup(result, mode, estimate_ratio(alone_us, variant_time(together, 0)), devices);
    }
    variant_require(result, SPEEDUPS[MODE_ONE_THREAD]);

    finding_add_count(result, "devices", devices > 0 ? devices : (double)NAN);
    if (result->status != STATUS_OK)
        finding_add_unsettled(result, "serialised_by", "it needs the speedup");
    else if (overlap_of(result, MODE_ONE_THREAD) == UNCLEAR)
        finding_add_unsettled(result, "serialised_by", "the speedup varies too much to tell");
    else
        add_serialised_by(result);
    add_peer_access(result);
}
