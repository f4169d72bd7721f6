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
void variant_add_missing(ProbeResult *result, const char *finding, const char *variant);

/* Makes an ok probe inconclusive if this finding, which it must have, is unsettled. */
void variant_require(ProbeResult *result, const char *finding);
