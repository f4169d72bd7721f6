#pragma once

#include <stdio.h>

#include "core/result.h"

/* Prints a sweep's table of sizes and what explains each, within 80 columns. */
void sweep_print(FILE *out, const Result *result, const ProbeResult *probe);
