/* The placement probe's figures that have a file of their own. */
#pragma once

#include "report/plots/figure.h"

/* More rows than any run of the probe gives are refused, since laying them out is quadratic. */
enum {
    PLACEMENT_MAX_ROWS = 8192
};

bool placement_fill_timeline(Layer *layer, const ProbeResult *probe, Error *why_not);
bool placement_fill_map(Layer *layer, const ProbeResult *probe, Error *why_not);
