/* What the transfer probe's parts agree on. probe.c declares the series. */
#pragma once

#include "harness/timing/probe_run.h"

bool transfer_measure(Lab *lab, ProbeResult *result, Error *error);
void transfer_analyse(ProbeResult *result);

/* The GB/s of one row of any of its series; all NaN if the row has no sound time. */
Estimate transfer_rate(const Series *series, size_t row);

/* "PCIe 5.0 x16", temporary. NULL if the system told of no link, or of one too slow for the
 * measured rates. */
const char *transfer_link(const ProbeResult *result);

/* Whether the driver says that the device uses the host's memory. */
bool transfer_shares_memory(const ProbeResult *result);
