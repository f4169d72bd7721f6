/* How many groups of any kernel a unit holds, from a model fitted to the residency probe's counts.
 */
#pragma once

#include "core/probe_result.h"
#include "probes/residency/allocation.h"

/* The resource that runs out first. A group's barrier counts as one of its slots. */
typedef enum {
    OCCUPANCY_GROUPS,
    OCCUPANCY_ITEMS,
    OCCUPANCY_LOCAL_MEMORY,
    OCCUPANCY_REGISTERS
} OccupancyLimit;

/* All of it is for one unit. */
typedef struct {
    const ProbeResult *result; /* NULL, and all else 0, if its counts are not settled */
    uint64_t units;
    uint64_t subgroup_size;
    uint64_t max_groups;
    uint64_t max_items;

    /* The most groups of several subgroups, where that is fewer than the slots for groups and for
     * items allow; otherwise 0. On AMD's chips each such group takes a barrier. */
    uint64_t barriers;

    /* For each resource, the known rules that give every measured count. */
    AllocationRules rules[OCCUPANCY_REGISTERS + 1];
} OccupancyModel;

typedef struct {
    uint64_t groups_per_unit; /* 0 if not even one fits, or there is no model */
    OccupancyLimit limit;

    /* Every rule that fits gives this count or, where none fits, the rows on both sides do.
     * Otherwise the count is the lowest that they allow. */
    bool exact;
} Occupancy;

/* `residency` may be NULL, and must outlive the model. `units` is the measured number. */
OccupancyModel occupancy_model(const ProbeResult *residency, uint64_t units);

/* The same without a count of units. It takes the largest number that divides every count. */
OccupancyModel occupancy_model_alone(const ProbeResult *residency);

/* For a launch that the driver accepts. `local_bytes` is for each group and `registers` for each
 * item; either may be 0 for few. */
Occupancy occupancy_of(const OccupancyModel *model, uint64_t group_size, uint64_t local_bytes,
                       uint64_t registers);

/* Whether a unit that holds this many groups has the item slots for one more. */
bool occupancy_has_free_slots(const OccupancyModel *model, uint64_t group_size, uint64_t groups);

/* The rules for registers that give the counts, where the driver does not report how many a kernel
 * has. They tell the size of the register file, but not how it is handed out. */
AllocationRules occupancy_rules_by_live_values(const OccupancyModel *model);
