/* A seeded generator (SplitMix64): the same seed gives the same numbers on every machine. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state; /* the seed, at first */
} Random;

uint64_t random_next(Random *random);

/* The generator as it will be after so many numbers. */
Random random_after(Random random, uint64_t draws);

/* From `low` to `high`, both included. */
uint64_t random_between(Random *random, uint64_t low, uint64_t high);

/* In [0, 1). */
double random_unit(Random *random);
