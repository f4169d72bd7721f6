/* The local size that the driver picks, as a candidate beside the others. */
#pragma once

#include "tune/sweep/check/word_kernels.h"
#include "tune/sweep/search/candidates.h"

/* Adds the launch with no local size, and that with the driver's shape stated; or else sets
 * `driver_untimed`. The buffers must exist. */
bool driver_choice_add(Candidates *candidates, const WordKernels *kernels, Error *error);

/* The candidate that stands for the driver's choice; may be NULL. */
const Candidate *driver_choice_find(const Candidates *candidates);

/* The launch with no local size and that with the driver's shape stated are one and the same, if
 * their times say so. Both then get the better time, lest noise make the driver beat every shape.
 */
void driver_choice_share_time(const Candidates *candidates);

/* A driver may split the user's kernel otherwise than the stand-in. The times then tell. */
bool driver_choice_shape_holds(const Candidates *candidates);
