#pragma once

#include <stdint.h>

#include "core/error.h"

/* Tries one value. Failing with error->unsupported means that the value is too large. */
typedef bool (*Attempt)(void *context, uint64_t value, Error *error);

/* How far a search goes: well past what is expected, since drivers understate. A search that ends
 * here has found a bound, and not the largest value. */
uint64_t search_limit(uint64_t expected);

/* The largest value that works, by bisection: `expected` is tried first, and the search goes on to
 * search_limit(). Fails if not even 1 works. */
bool search_largest(Attempt attempt, void *context, uint64_t expected, uint64_t *largest,
                    Error *error);
