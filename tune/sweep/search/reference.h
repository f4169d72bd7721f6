/* The launch or the kernel that the user trusts, among the candidates. */
#pragma once

#include "tune/sweep/search/candidates.h"

/* Adds those that the job names. What the user must change is `unsupported`. */
bool reference_add(Candidates *candidates, Error *error);

/* The launch whose output is right; NULL if the job names none. */
Candidate *reference_find(Candidates *candidates);
