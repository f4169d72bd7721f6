#pragma once

#include "report/plots/figure.h"

extern const Figure saturation_figures[];

/* What the staircase's kernel does, for a subtitle. */
const char *saturation_kernel_words(const ProbeResult *probe);

bool saturation_fill_throughput(Layer *layer, const ProbeResult *probe, Error *why_not);
bool saturation_fill_types(Layer *layer, const ProbeResult *probe, Error *why_not);
bool saturation_fill_peak(Layer *layer, const ProbeResult *probe, Error *why_not);
