/* The labelled lines in which `advise` and `sweep` speak of one launch, and temporary texts for
 * them. */
#pragma once

#include <stdio.h>

#include "core/stats.h"

enum {
    FACT_COLUMN = 16
};

/* Wraps `text` beside its label. NULL prints nothing. */
void fact_print(FILE *out, const char *label, const char *text);

/* "67.08 us" or "3.309 ms", and its interval if it has one. */
const char *time_words(Estimate time_us);

/* Of a share from 0 to 1. Only a full one is "100%", and only an empty one "0%". */
const char *percent_words(double share);
