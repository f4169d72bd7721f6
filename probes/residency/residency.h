/* What the residency probe's parts agree on. probe.c declares the series. */
#pragma once

#include "harness/timing/probe_run.h"

bool residency_measure(Lab *lab, ProbeResult *result, Error *error);
void residency_analyse(ProbeResult *result);
