/* Gives the candidates at one size the memory that they run on. */
#pragma once

#include "tune/sweep/check/buffers.h"
#include "tune/sweep/search/candidates.h"

/* Creates the buffers, points the candidates to them, and sets each variant's __constant__
 * variables. What the user must change is `unsupported`. */
bool memory_create(Candidates *candidates, Buffers *buffers, Error *error);
