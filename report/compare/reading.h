/* A finding as one result has it, and what sort of evidence it is. */
#pragma once

#include "core/probe_result.h"
#include "core/temp.h"

/* Either member is NULL if the result lacks it. */
typedef struct {
    const ProbeResult *probe;
    const Finding *finding;
} Reading;

/* NULL if the finding is absent or not declared. */
const FindingSpec *reading_spec(Reading reading);

/* "ok", or what stands in the way: "missing", "failed", "inconclusive" or "unsupported". */
const char *probe_state(const ProbeResult *probe);
const char *reading_state(Reading reading);

/* Whether the device lacks what the finding, or its whole probe, needs. */
bool reading_is_unsupported(Reading reading);

/* Whether the host's speed sets it, so that it differs between healthy machines. */
bool reading_is_host_paced(Reading reading);

/* Whether it is a main rate or count of hardware, without which no card is seen to be healthy. */
bool reading_is_vital(Reading reading);

/* The functions below accept NULL, for which they are false. */
bool probe_has_status(const ProbeResult *probe, Status status);

/* Whether the host was seen to hold back one of its rates. It may have lowered the others too. */
bool probe_was_held_back(const ProbeResult *probe);
bool methods_differ(const ProbeResult *a, const ProbeResult *b);

/* Whether the finding has a better direction, and so can fail a check. */
bool finding_is_judged(const Finding *finding);

/* A count of hardware means the same under any method. A count of misses does not: it grows with
 * what the method tries. */
bool finding_counts_hardware(const Finding *finding);
