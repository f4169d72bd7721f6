/* Which buffers must get their input back before each timed launch. */
#pragma once

#include "tune/sweep/check/trial.h"

/* Sets `is_restored` for the buffers that are written. One that the kernel only writes is left
 * alone, since restoring it would push other data out of the cache. `fastest` has passed its check.
 */
bool restore_choose(Trials *trials, Candidate *fastest, Error *error);
