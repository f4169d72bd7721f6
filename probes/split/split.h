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

/* sizes.c: the global sizes to sweep, 1D first, in rising order and each once. The light kernel
 * gets the `full` list. */
ShapeList split_sizes(const ProbeOptions *options, bool full);

/* Sizes just above each of these are in the full list, and include the worst. In rising order. */
enum {
    SPLIT_PRICE_BASE_COUNT = 3
};
extern const uint64_t SPLIT_PRICE_BASES[SPLIT_PRICE_BASE_COUNT];

/* What groups of one item cost. */
typedef struct {
    uint64_t base; /* the largest of the bases that stays within the launch limit in such groups */
    double round_us; /* for one round of the FMA kernel at that size */
} SplitPace;

/* price.c: measures that; and adds the series "price", choosing its sizes from the light kernel's
 * 1D series. */
bool split_pace(Lab *lab, SplitPace *pace, Error *error);
bool split_price(Lab *lab, SplitPace pace, ProbeResult *result, Error *error);
