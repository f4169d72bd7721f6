#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "core/text.h"
#include "sweep/series.h"

/* A value is `text`, or else `estimate`; with `why_not`, there is none. */
static void add(ProbeResult *result, const char *prefix, const SweptSize *size, const char *text,
                Estimate estimate, const char *why_not)
{
    char *name = text_format("%s_%s", prefix, shape_text(size->global).text);

    if (!probe_result_finding(result, name)) {
        if (why_not)
            finding_add_unsettled(result, name, "%s", why_not);
        else if (text)
            finding_add_text(result, name, text);
        else
            finding_add_estimate(result, name, estimate);
    }
    free(name);
}

static void add_size(ProbeResult *result, const SweptSize *size)
{
    const Estimate none = {0};

    Error unsettled;
    const char *cause = sweep_cause(size, &unsettled);
    const char *too_short = size->too_short ? SWEEP_TOO_SHORT : NULL;

    Error untimed;
    error_set(&untimed, "the driver's choice was not timed: %s", sweep_why_no_driver(result, size));
    const char *no_driver = isnan(size->driver_us.value) ? untimed.message : NULL;

    add(result, "best_local", size, shape_text(size->shapes[0].local).text, none, NULL);
    if (size->output_differs)
        add(result, "caution", size, SWEEP_OUTPUT_DIFFERS, none, NULL);
    add(result, "best_time", size, NULL, sweep_item_ns(size, size->shapes[0].time_us), too_short);
    add(result, "driver_time", size, NULL, sweep_item_ns(size, size->driver_us),
        size->driver_too_short ? SWEEP_TOO_SHORT : no_driver);
    add(result, "gain", size, NULL, size->gain, no_driver ? no_driver : too_short);
    add(result, "cause", size, cause, none, cause ? NULL : unsettled.message);

    cJSON *ties = json_set(json_get(result->model, "ties"), shape_text(size->global).text,
                           cJSON_CreateArray());
    for (size_t i = 1; i < size->shape_count; i++) {
        if (size->shapes[i].tied)
            cJSON_AddItemToArray(ties, json_new_text(shape_text(size->shapes[i].local).text));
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

    double asked = probe_result_parameter(result, "sizes_asked");
    if (sweep.count == 0)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "no size was timed");
    else if ((double)sweep.count < asked)
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "only %zu of %.0f sizes finished",
                                sweep.count, asked);
    sweep_free(&sweep);
}
