/* The rules by which known GPUs share a compute unit's resources among its groups. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A request grows by `reserve`, is rounded up to `granule`, and must fit within one of the unit's
 * `parts`. Each part has the same capacity: a multiple of `capacity_step` within the range. */
typedef struct {
    uint64_t parts;
    uint64_t reserve;
    uint64_t granule;
    uint64_t capacity_step;
    uint64_t least_capacity;
    uint64_t most_capacity; /* ALLOCATION_UNLIMITED until a count has shown that it runs out */
    bool doubles;           /* the granule doubles until it holds the whole request */
} AllocationRule;

#define ALLOCATION_UNLIMITED UINT32_MAX

enum {
    MAX_ALLOCATION_RULES = 12
};

typedef struct {
    AllocationRule rules[MAX_ALLOCATION_RULES];
    size_t count;
} AllocationRules;

/* A group makes `count` requests, each for `amount`. Neither may be 0 or above 2^26. */
typedef struct {
    uint64_t amount;
    uint64_t count;
} Requests;

typedef struct {
    uint64_t least;
    uint64_t most;
} GroupRange;

/* Amounts are in subgroups, in bytes, and in registers for each item of a subgroup. */
AllocationRules allocation_of_subgroups(void);
AllocationRules allocation_of_local_memory(void);
AllocationRules allocation_of_registers(uint64_t subgroup_size);

/* Keeps the rules and capacities under which the number of groups that fit is within the range. */
void allocation_narrow(AllocationRules *rules, Requests requests, GroupRange groups);

/* The fewest and the most groups that fit under any of the rules, of which there must be one. */
GroupRange allocation_groups(const AllocationRules *rules, Requests requests);

/* The largest amount of which this many requests fit in one part of the least capacity, or 0. */
uint64_t allocation_largest_amount(AllocationRule rule, uint64_t requests);
