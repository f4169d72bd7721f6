#include "tune/sweep/result/swept.h"

#include <math.h>

#include "core/alloc.h"
#include "core/temp.h"
#include "tune/sweep/result/wording.h"

typedef struct {
    const char *text; /* or else the estimate, which is a count if it says so */
    Estimate estimate;
    bool is_count;
    const char *why_not; /* there is no value */
} Value;

static void add(ProbeResult *result, const char *prefix, const SweptSize *size, Value value)
{
    const char *name = temp_format("%s_%s", prefix, shape_text(size->global).text);
    if (probe_result_finding(result, name))
        return;

    if (value.why_not)
        finding_add_unsettled(result, name, "%s", value.why_not);
    else if (value.text)
        finding_add_text(result, name, value.text);
    else if (value.is_count)
        finding_add_count(result, name, value.estimate.value);
    else
        finding_add_estimate(result, name, value.estimate);
}

static Value count_of(size_t count)
{
    return (Value){.estimate.value = (double)count, .is_count = true};
}

static void add_checks(ProbeResult *result, const SweptSize *size)
{
    size_t unproven = size->rejected_count - size->wrong_count - size->failed_count;
    if (size->shape_count > 0)
        add(result, "checked", size, (Value){.text = sweep_checked_name(size->checked)});
    if (size->shape_count > 0 && !size->has_winner)
        add(result, "caution", size, (Value){.text = sweep_words_checked(result, size)});
    if (isnan(size->changed_words))
        return;

    add(result, "wrong", size, count_of(size->wrong_count));
    if (unproven > 0)
        add(result, "unproven", size, count_of(unproven));
    if (size->failed_count > 0)
        add(result, "failed", size, count_of(size->failed_count));
}

static void add_times(ProbeResult *result, const SweptSize *size)
{
    const char *no_best = !size->has_winner ? SWEEP_NO_WINNER
                          : size->too_short ? SWEEP_TOO_SHORT
                                            : NULL;
    const char *no_driver = isnan(size->driver_us.value)
                                ? temp_format("the driver's choice was not timed: %s",
                                              sweep_why_no_driver(result, size))
                                : NULL;
    const char *no_baseline =
        size->baseline == BASELINE_NONE
            ? (no_driver ? no_driver : "no --reference names the launch to gain on")
        : !isnan(size->baseline_us.value)   ? NULL
        : size->baseline == BASELINE_DRIVER ? no_driver
                                            : "the reference launch has no time";

    add(result, "best_time", size,
        (Value){.estimate = sweep_item_ns(size, size->shapes[0].time_us), .why_not = no_best});
    add(result, "driver_time", size,
        (Value){.estimate = sweep_item_ns(size, size->driver_us),
                .why_not = size->driver_too_short ? SWEEP_TOO_SHORT : no_driver});
    add(result, "gain", size,
        (Value){.estimate = size->gain, .why_not = no_best ? no_best : no_baseline});
    if (!isnan(size->gb_per_s.value))
        add(result, "bandwidth", size, (Value){.estimate = size->gb_per_s});
    if (!isnan(size->gflops.value))
        add(result, "flops", size, (Value){.estimate = size->gflops});

    Error unsettled;
    const char *cause = sweep_cause(size, &unsettled);
    add(result, "cause", size, (Value){.text = cause, .why_not = cause ? NULL : unsettled.message});
}

static void add_size(ProbeResult *result, const SweptSize *size)
{
    SweptLaunch best = size->shapes[0].launch;
    const char *why_not = size->has_winner ? NULL : SWEEP_NO_WINNER;
    add(result, "best_local", size,
        (Value){.text = shape_text(best.local).text, .why_not = why_not});
    if (*best.macros)
        add(result, "best_parameters", size, (Value){.text = best.macros, .why_not = why_not});
    add_checks(result, size);
    add_times(result, size);

    cJSON *ties = json_set(json_get(result->model, "ties"), shape_text(size->global).text,
                           cJSON_CreateArray());
    for (size_t i = 1; i < size->shape_count; i++) {
        if (size->shapes[i].tied)
            json_append_text(ties, sweep_words_launch(size->shapes[i].launch));
    }
}

void sweep_analyse(ProbeResult *result)
{
    const char *kernel = json_text(result->parameters, "kernel");
    if (kernel)
        finding_add_text(result, "kernel", kernel);

    result->model = alloc_checked(cJSON_CreateObject());
    json_set(result->model, "ties", cJSON_CreateObject());

    TempMark mark = temp_mark();
    Sweep sweep = sweep_read(result);
    for (size_t i = 0; i < sweep.count; i++)
        add_size(result, &sweep.sizes[i]);
    if (sweep.unsolved.global.dims) {
        add(result, "best_local", &sweep.unsolved, (Value){.why_not = "no launch was right"});
        add_checks(result, &sweep.unsolved);
    }

    double asked = probe_result_parameter(result, "sizes_asked");
    if (sweep.count == 0)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "no size was timed");
    else if ((double)sweep.count < asked)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "only %zu of %.0f sizes finished",
                                sweep.count, asked);
    else if (sweep.without_winner > 0)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "at %zu of %zu sizes, %s",
                                sweep.without_winner, sweep.count, SWEEP_NO_WINNER);
    temp_release(mark);
}
