/* Shared by the saturation probe's files, and the unit count for other probes. */
#pragma once

#include "harness/timing/probe_run.h"

/* Staircase times are scaled to groups that each do this many iterations over all their items. */
enum {
    FIXED_GROUP_SIZE = 256,
    FIXED_ITERATIONS = 8192,
    FMAS_PER_ITERATION = 8
};

/* How the units were counted, for the experiments that follow. */
typedef struct {
    WorkKind kind;
    uint64_t largest_group;
    uint64_t group_size; /* one group of this size fills a unit */
    uint32_t rounds;     /* and with this many it takes the sampler's target */
    uint64_t units;      /* 0 if the count is inconclusive */
    uint64_t most_groups;
} UnitCount;

extern const Probe saturation_probe;

bool saturation_measure(Lab *lab, ProbeResult *result, Error *error);
void saturation_analyse(ProbeResult *result);

/* For other probes: the measured number of compute units, or 0 if that is inconclusive. It is
 * measured once for each lab. */
bool saturation_units(Lab *lab, uint64_t *units, Error *error);

/* count.c: adds the series "staircase" and "staircase_double", and their parameters. */
bool saturation_count(Lab *lab, ProbeResult *result, UnitCount *count, Error *error);

/* analyse.c: the unit count from those; 0, with the reason, if they do not support one. */
uint64_t saturation_read_units(const ProbeResult *result, Error *why_not);

/* What scales the time of a group to the fixed workload. */
double saturation_scale(uint64_t group_size, uint32_t rounds);

/* rates.c: adds the series "throughput", "peak" and, with a cycle counter, "cycles". */
bool saturation_rates(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error);
