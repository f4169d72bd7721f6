#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "sweep/wording.h"

typedef struct {
    const char *text; /* or else the estimate, which is a count if it says so */
    Estimate estimate;
    bool is_count;
    const char *why_not; /* there is no value */
} Value;

static void add(ProbeResult *result, const char *prefix, const SweptSize *size, Value value)
{
    char *name = text_format("%s_%s", prefix, shape_text(size->global).text);

    if (!probe_result_finding(result, name)) {
        if (value.why_not)
            finding_add_unsettled(result, name, "%s", value.why_not);
        else if (value.text)
            finding_add_text(result, name, value.text);
        else if (value.is_count)
            finding_add_count(result, name, value.estimate.value);
        else
            finding_add_estimate(result, name, value.estimate);
    }
    free(name);
}

static Value count_of(size_t count)
{
    return (Value){.estimate.value = (double)count, .is_count = true};
}

static void add_checks(ProbeResult *result, const SweptSize *size)
{
    if (size->shape_count > 0)
        add(result, "checked", size, (Value){.text = sweep_checked_name(size->checked)});
    if (checked_outputs_differ(size->checked)) {
        char *caution = sweep_words_checked(result, size);
        add(result, "caution", size, (Value){.text = caution});
        free(caution);
    }
    if (isnan(size->changed_words))
        return;

    add(result, "wrong", size, count_of(size->wrong_count));
    if (size->rejected_count > size->wrong_count)
        add(result, "failed", size, count_of(size->rejected_count - size->wrong_count));
}

static void add_times(ProbeResult *result, const SweptSize *size)
{
    const char *too_short = size->too_short ? SWEEP_TOO_SHORT : NULL;

    Error untimed;
    error_set(&untimed, "the driver's choice was not timed: %s", sweep_why_no_driver(result, size));
    const char *no_driver = isnan(size->driver_us.value) ? untimed.message : NULL;

    add(result, "best_time", size,
        (Value){.estimate = sweep_item_ns(size, size->shapes[0].time_us), .why_not = too_short});
    add(result, "driver_time", size,
        (Value){.estimate = sweep_item_ns(size, size->driver_us),
                .why_not = size->driver_too_short ? SWEEP_TOO_SHORT : no_driver});
    add(result, "gain", size,
        (Value){.estimate = size->gain, .why_not = no_driver ? no_driver : too_short});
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
    add(result, "best_local", size, (Value){.text = shape_text(best.local).text});
    if (*best.macros)
        add(result, "best_parameters", size, (Value){.text = best.macros});
    add_checks(result, size);
    add_times(result, size);

    cJSON *ties = json_set(json_get(result->model, "ties"), shape_text(size->global).text,
                           cJSON_CreateArray());
    for (size_t i = 1; i < size->shape_count; i++) {
        if (!size->shapes[i].tied)
            continue;
        char *words = sweep_words_launch(size->shapes[i].launch);
        json_append_text(ties, words);
        free(words);
    }
}

void sweep_analyse(ProbeResult *result)
{
    const char *kernel = json_text(result->parameters, "kernel");
    if (kernel)
        finding_add_text(result, "kernel", kernel);

    result->model = alloc_checked(cJSON_CreateObject());
    json_set(result->model, "ties", cJSON_CreateObject());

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
    sweep_free(&sweep);
}
