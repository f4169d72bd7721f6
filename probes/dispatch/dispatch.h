/* What the dispatch probe's measurement, analysis and figures share. */
#pragma once

#include "harness/timing/probe_run.h"

bool dispatch_measure(Lab *lab, ProbeResult *result, Error *error);
void dispatch_analyse(ProbeResult *result);

/* A row's launch time over its work-groups. All NaN if the row is missing or too noisy to quote. */
Estimate dispatch_group_us(const Series *series, size_t row);

/* The work-groups that a row's launch started in each microsecond. */
Estimate dispatch_rate(const Series *series, size_t row);
