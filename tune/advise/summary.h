/* How to launch on a device, for the end of its summary. */
#pragma once

#include "core/result.h"

enum {
    ADVISE_SUMMARY_LINES = 3
};

/* Sets as many of `lines` as the result supports, and returns how many. Each is a sentence of at
 * most 76 columns, as a temporary string. */
size_t advise_summary(const Result *result, const char *lines[ADVISE_SUMMARY_LINES]);
