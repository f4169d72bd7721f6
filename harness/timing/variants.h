/* For probes that time several variants of one job, of which a device may lack some. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/sampler.h"

/* The columns of a series of timings, after the first, which says what was timed. */
#define TIMING_COLUMNS "time_us,low_us,high_us"

void variant_add_row(Series *series, double what, Timing timing);

/* All NaN unless the row holds a positive time within its interval. */
Estimate variant_time(const Series *series, size_t row);

/* If the error is `unsupported`, notes it under the parameter "unsupported", by the variant's
 * name. Returns whether it was, and so whether the probe may go on. */
bool variant_skip(ProbeResult *result, const char *variant, const Error *error);

/* The reason noted above, or NULL. */
const char *variant_refusal(const ProbeResult *result, const char *variant);

/* An unsettled finding for a variant that has no measurement, with the reason noted above. */
Finding *variant_add_missing(ProbeResult *result, const char *finding, const char *variant);

/* Adds the estimate, unless it is missing or its interval is too wide to quote. */
Finding *variant_add_estimate(ProbeResult *result, const char *finding, const char *variant,
                              Estimate estimate);

/* A row's column with its "low" and "high"; all NaN unless it is positive and within them. */
Estimate variant_estimate(const Series *series, size_t row, const char *column);

/* The largest of those in any row. */
Estimate variant_best(const Series *series, const char *column);

/* Makes an ok probe inconclusive if this finding, which it must have, is unsettled. */
void variant_require(ProbeResult *result, const char *finding);
