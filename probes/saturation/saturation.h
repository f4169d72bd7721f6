/* Shared by the saturation probe's files, and the unit count for other probes. */
#pragma once

#include "harness/timing/probe_run.h"
#include "probes/saturation/step_fit.h"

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
    uint64_t step_items; /* the most that one group holds at no extra time; 0 if any size does */
    uint64_t group_size; /* of the series "staircase" */
    uint32_t rounds;     /* with which one such group takes the sampler's target */
    uint64_t batch;      /* groups that go to one unit together */
    uint64_t period;     /* of that staircase, in batches; 0 if it has none */
    uint64_t most_groups;
    uint64_t units;       /* 0 if the count is inconclusive */
    Program *program;     /* kernel.cl; NULL on a CPU */
    Kernel *cycle_kernel; /* NULL if the device has no cycle counter */
} UnitCount;

extern const Probe saturation_probe;

bool saturation_measure(Lab *lab, ProbeResult *result, Error *error);
void saturation_analyse(ProbeResult *result);

/* For other probes: the measured number of compute units, or 0 if that is inconclusive or
 * unsupported. It is measured once for each lab. */
bool saturation_units(Lab *lab, uint64_t *units, Error *error);

/* group_size.c: sets `largest_group` and `step_items`. */
bool saturation_find_step(Lab *lab, UnitCount *count, Error *error);

/* count.c: adds the staircases that count the units, and their parameters. */
bool saturation_count(Lab *lab, ProbeResult *result, UnitCount *count, Error *error);

/* What scales the time of a group to the fixed workload. */
double saturation_scale(uint64_t group_size, uint32_t rounds);

/* counters.c: the first sets `program`, `cycle_kernel` and, with unit ids, the parameter
 * "unit_ids_seen". The second adds the series "cycles", "clock" and "clock_check". */
bool saturation_read_ids(Lab *lab, UnitCount *count, ProbeResult *result, Error *error);
bool saturation_cycles(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error);

/* idle_units.c: adds the series "idle_check". */
bool saturation_check_idle_units(Lab *lab, const UnitCount *count, ProbeResult *result,
                                 Error *error);

/* rates.c: adds the series "throughput", "peak" and "peak_accumulating". */
bool saturation_rates(Lab *lab, const UnitCount *count, ProbeResult *result, Error *error);

/* types.c: the series "fp64", "fp16" and "int32", and their findings. */
bool saturation_types(Lab *lab, ProbeResult *result, Error *error);
void saturation_analyse_types(ProbeResult *result);
