/* What the split probe's measurement and analysis agree on. */
#pragma once

#include "harness/timing/probe_run.h"

/* One kernel whose split is swept. */
typedef struct {
    const char *name;   /* its key under the parameter "kernels" */
    const char *kernel; /* in kernel.cl */
    const char *series_1d;
    const char *series_shapes;
    const char *finding; /* its rule */
    bool non_uniform;
} SplitVariant;

/* The first is the light kernel with uniform groups, from which the model comes. */
enum {
    SPLIT_VARIANT_COUNT = 4
};
extern const SplitVariant SPLIT_VARIANTS[SPLIT_VARIANT_COUNT];

extern const ProgramSource split_program;

bool split_measure(Lab *lab, ProbeResult *result, Error *error);
void split_analyse(ProbeResult *result);
void split_migrate(ProbeResult *result);

/* sizes.c: a temporary list of the global sizes to sweep, 1D first, in rising order and each once.
 * The light kernel gets the `full` list. */
ShapeList split_sizes(const ProbeOptions *options, DeviceType type, bool full);

/* The full list has awkward sizes just above each of these, for timing. In rising order. */
enum {
    SPLIT_TIMED_SIZE_COUNT = 3
};
extern const uint64_t SPLIT_TIMED_SIZES[SPLIT_TIMED_SIZE_COUNT];

/* Except at the quick effort, it also has every 2D size of these sides, for the map. */
enum {
    SPLIT_MAP_SIDES = 6
};
extern const uint64_t SPLIT_MAP[SPLIT_MAP_SIDES];

/* A launch in groups of one work-item, the slowest split that a driver can choose. */
typedef struct {
    uint64_t items;  /* the largest of SPLIT_TIMED_SIZES that stays within the limit on a launch */
    double round_us; /* its time, with one round of the FMA kernel */
} WorstCase;

/* slowdown.c. The second adds the series "price", at sizes from the light kernel's 1D series. */
bool split_time_worst_case(Lab *lab, WorstCase *worst, Error *error);
bool split_time_slowdowns(Lab *lab, WorstCase worst, ProbeResult *result, Error *error);
