/* Declarations shared by the topology probe's files. */
#pragma once

#include "harness/timing/probe_run.h"

enum {
    TOPOLOGY_LINES = 32,
    TOPOLOGY_PASSES = 2,
    TOPOLOGY_MAX_UNITS = 512
};

bool topology_measure(Lab *lab, ProbeResult *result, Error *error);
void topology_analyse(ProbeResult *result);

/* ---- chip.c: the units, and what joins them ---- */

/* From the outside in. */
typedef enum {
    LEVEL_PARTITION,
    LEVEL_CLUSTER_SET,
    LEVEL_PAIR,
    LEVEL_COUNT
} ChipLevel;

typedef struct {
    double id;
    double within[LEVEL_COUNT]; /* the lowest id in each of its boxes; infinity where it has none */
    double cycles[TOPOLOGY_PASSES][TOPOLOGY_LINES];
} ChipUnit;

typedef struct {
    ChipUnit *units;   /* ordered by partition, cluster set, pair and id; temporary */
    size_t count;      /* 0 if the units have no ids that can be believed */
    size_t partitions; /* 0 if they are not settled */
    Error why_not;     /* why either is 0 */
} Chip;

Chip chip_read(const ProbeResult *result);

/* The end of the run of units, from `first`, that share its box at this level and those outside. */
size_t chip_box_end(const Chip *chip, size_t first, ChipLevel level);

/* Whether any unit has a box at this level. */
bool chip_has_level(const Chip *chip, ChipLevel level);

/* The faster of the passes. */
double chip_cycles(const ChipUnit *unit, size_t line);
