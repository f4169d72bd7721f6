#include "harness/timing/variants.h"

static const char UNSUPPORTED[] = "unsupported";

void variant_add_row(Series *series, double what, Timing timing)
{
    SERIES_ROW(series, {series->columns[0], what}, TIME_CELLS(timing.median_us));
}

Estimate variant_time(const Series *series, size_t row)
{
    Estimate time_us = series_estimate(series, row, "time_us", "low_us", "high_us");
    bool possible =
        time_us.low > 0 && time_us.low <= time_us.value && time_us.value <= time_us.high;
    return possible ? time_us : NO_ESTIMATE;
}

bool variant_skip(ProbeResult *result, const char *variant, const Error *error)
{
    if (!error->unsupported)
        return false;

    cJSON *reasons = json_get(result->parameters, UNSUPPORTED);
    if (!reasons)
        reasons = json_set(result->parameters, UNSUPPORTED, cJSON_CreateObject());
    json_set_text(reasons, variant, error->message);
    return true;
}

const char *variant_refusal(const ProbeResult *result, const char *variant)
{
    return json_text(json_get(result->parameters, UNSUPPORTED), variant);
}

void variant_add_missing(ProbeResult *result, const char *finding, const char *variant)
{
    const char *reason = variant_refusal(result, variant);
    if (reason)
        finding_add_unsupported(result, finding, reason);
    else
        finding_add_unsettled(result, finding, "the result holds no measurement of it");
}

void variant_require(ProbeResult *result, const char *finding)
{
    const Finding *found = probe_result_finding(result, finding);
    if (result->status == STATUS_OK && !finding_is_settled(found))
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s: %s", finding, found->reason);
}
