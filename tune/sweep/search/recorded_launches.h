/* The launches to try in place of a recorded one. Its code is fixed, so only the grid and the local
 * size can change. docs/record.md lists them. */
#pragma once

#include "tune/sweep/search/candidates.h"

/* In place of candidates_enumerate() and reference_add(). What cannot be replayed is `unsupported`.
 */
bool recorded_launches_enumerate(Candidates *candidates, Error *error);

/* After driver_choice_add(): makes the driver's choice the reference, if the program left it so. */
bool recorded_launches_mark_driver(Candidates *candidates, Error *error);
