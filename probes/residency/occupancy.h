/* How many groups of any kernel a unit holds, from a model fitted to the residency probe's counts.
 */
#pragma once

#include "core/probe_result.h"

/* The resource that runs out first. */
typedef enum {
    OCCUPANCY_GROUPS,
    OCCUPANCY_ITEMS,
    OCCUPANCY_LOCAL_MEMORY,
    OCCUPANCY_REGISTERS
} OccupancyLimit;

/* A resource that the groups on a unit share. Each of its parts holds `capacity`. What a group (or
 * for registers, a subgroup) asks for grows by `reserve`, and is rounded up to `grain`. */
typedef struct {
    uint64_t capacity; /* 0 if no such rule gives all the measured counts */
    uint64_t parts;
    uint64_t reserve;
    uint64_t grain;
} OccupancyPool;

/* All of it is for one unit. */
typedef struct {
    const ProbeResult *result; /* NULL, and all else 0, if its counts are not settled */
    uint64_t units;
    uint64_t subgroup_size;
    uint64_t max_groups;
    uint64_t max_items;
    OccupancyPool subgroups;
    OccupancyPool local_memory; /* in bytes */
    OccupancyPool registers;    /* for each lane; the parts are the unit's schedulers */
} OccupancyModel;

typedef struct {
    uint64_t groups_per_unit; /* 0 if not even one fits, or there is no model */
    OccupancyLimit limit;

    /* The rules that it used give every measured count. Otherwise it comes from the nearest count
     * that asked for at least as much, and errs low. */
    bool exact;
} Occupancy;

/* `residency` may be NULL, and must outlive the model. `units` is the measured number. */
OccupancyModel occupancy_model(const ProbeResult *residency, uint64_t units);

/* `local_bytes` is for each group and `registers` for each item; either may be 0 for few. */
Occupancy occupancy_of(const OccupancyModel *model, uint64_t group_size, uint64_t local_bytes,
                       uint64_t registers);
