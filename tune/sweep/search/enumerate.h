/* Lists the candidates at one size. What the user must change is `unsupported`. */
#pragma once

#include "tune/sweep/search/candidates.h"

/* Fails if the size has too many launches or builds, having built at most one variant. `empty` has
 * no candidates yet. */
bool candidates_check_limits(Candidates empty, Error *error);

/* Sets `all`, which is the caller's to free(), and has the variants built. Fails if none builds. */
bool candidates_enumerate(Candidates *candidates, Error *error);
