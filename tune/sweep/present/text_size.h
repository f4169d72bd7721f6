/* The labelled lines that `sweep` prints for each size. */
#pragma once

#include <stdio.h>

#include "tune/sweep/result/swept.h"

void sweep_print_size(FILE *out, const ProbeResult *probe, const Sweep *sweep,
                      const SweptSize *size);
