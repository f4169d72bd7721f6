/* Repeats launches until the number of a kernel's resident groups is confirmed. The number depends
 * on the kernel, so the placement and barrier probes run this on their own. */
#pragma once

#include <stdint.h>

#include "core/error.h"

enum {
    COUNT_MAX_GROUPS = 1 << 16, /* in one launch */
    MAX_WAIT_FACTOR = 4
};

/* Launches `groups` groups that wait `wait_factor` times the shortest wait, and tells how many were
 * resident together. That may fall short of what the device can hold, but never exceed it. */
typedef bool (*CountingLaunch)(void *context, uint64_t groups, uint32_t wait_factor,
                               uint64_t *alive, Error *error);

typedef struct {
    uint64_t most_alive;
    uint32_t launches;
    bool confirmed; /* several launches of more groups, with different waits, agreed */
} ResidentCount;

/* `expected` is the count of a similar launch, or 0. It saves launches, and a lower count needs
 * more of them to be confirmed. */
bool resident_count_find(CountingLaunch launch, void *context, uint64_t expected,
                         ResidentCount *count, Error *error);
