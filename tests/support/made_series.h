/* Made-up measurements, for testing analyses. */
#pragma once

#include "core/probe_result.h"

/* Adds a row to a series of timings, which is made on first use. The interval is `spread` of the
 * time to each side. */
void add_timing(ProbeResult *result, const char *series, const char *column, double what,
                double time_us, double spread);

/* Of a finding that must exist. */
const char *finding_reason(const ProbeResult *result, const char *name);
const char *finding_words(const ProbeResult *result, const char *name);

/* Fails on a value that is off by more than this share, and returns whether there is a value. */
bool is_settled_at(const ProbeResult *result, const char *finding, double expected, double share);

#define assert_finding(result, name, expected, share) \
    assert_near(probe_result_value(result, name), (expected), (share) * (expected))

/* Analyses the result again with each cell in turn made absurd, and then with each series emptied.
 * Fails the test if a finding is neither settled nor explained, or is negative. */
void analyse_damaged(ProbeResult *result);

/* Makes `spec` the one finding that the probe declares, until the next call; returns its name. */
const char *declare(ProbeResult *probe, const FindingSpec *spec);
