/* The units that groups have run on, and the sets into which clusters have joined them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t id;
    uint32_t set; /* the lowest id in it */
    uint32_t groups;
} SeenUnit;

/* Starts zeroed. */
typedef struct {
    SeenUnit *units; /* temporary, and sorted by id */
    size_t count;
} UnitSets;

/* Notes a group on `unit`, in a cluster whose first group ran on `partner`, which must be `unit`
 * or noted already. Returns whether that showed a new unit or joined two sets. */
bool unit_sets_add(UnitSets *sets, uint32_t unit, uint32_t partner);
