#pragma once

#include <stdio.h>

#include "probes/saturation/waves.h"

/* The waves in both senses, a labelled line for each. */
void fact_print_waves(FILE *out, Waves unit_waves, Waves resident_waves);
