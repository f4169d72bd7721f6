/* Checks a name that the user gave against the probes and findings of some results. */
#pragma once

#include "core/result.h"

/* NULL if some result has a finding of that name, or with `or_probe`, a probe. Otherwise the
 * sentence that says so and gives the nearest name. */
const char *name_complaint(const char *name, bool or_probe, const Result *const *results,
                           size_t count);
