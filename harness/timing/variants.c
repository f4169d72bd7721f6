#include "harness/timing/variants.h"

#include <math.h>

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

Finding *variant_add_missing(ProbeResult *result, const char *finding, const char *variant)
{
    const char *reason = variant_refusal(result, variant);
    return reason ? finding_add_unsupported(result, finding, reason)
                  : finding_add_unsettled(result, finding, "the result holds no measurement of it");
}

Finding *variant_add_estimate(ProbeResult *result, const char *finding, const char *variant,
                              Estimate estimate)
{
    const double widest = 1.5;

    bool measured = series_rows(probe_result_series(result, variant)) > 0;
    if (isnan(estimate.value) && (!measured || variant_refusal(result, variant)))
        return variant_add_missing(result, finding, variant);
    return estimate.high <= widest * estimate.low
               ? finding_add_estimate(result, finding, estimate)
               : finding_add_unsettled(result, finding, "it is lost in noise");
}

Estimate variant_estimate(const Series *series, size_t row, const char *column)
{
    Estimate found = series_estimate(series, row, column, "low", "high");
    return found.low > 0 && found.low <= found.value && found.value <= found.high ? found
                                                                                  : NO_ESTIMATE;
}

Estimate variant_best(const Series *series, const char *column)
{
    Estimate best = NO_ESTIMATE;
    for (size_t row = 0; row < series_rows(series); row++) {
        Estimate found = variant_estimate(series, row, column);
        best = found.value > fmax(best.value, 0) ? found : best;
    }
    return best;
}

void variant_require(ProbeResult *result, const char *finding)
{
    const Finding *found = probe_result_finding(result, finding);
    if (result->status == STATUS_OK && !finding_is_settled(found))
        probe_result_set_status(result, STATUS_INCONCLUSIVE, "%s: %s", finding, found->reason);
}
