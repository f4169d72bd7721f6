/* Reads a sweep's series, and judges each size: for its analysis, its text and its figures. */
#pragma once

#include "core/probe_result.h"
#include "core/shape.h"
#include "probes/saturation/waves.h"

enum {
    SWEEP_MAX_SIZES = 100
};

typedef struct {
    Shape local;
    Estimate time_us;
    bool finalist;            /* timed in the last rounds, beside the driver's choice */
    bool tied;                /* with the best, which is tied with itself */
    double reported_per_unit; /* resident groups, by the occupancy API; NaN where there is none */
} SweptShape;

/* Why a size costs more per item than the cheapest does, even in its best shape. */
typedef enum {
    REMAINDER_NONE,
    REMAINDER_TAIL,
    REMAINDER_PART_TAIL, /* the waves are far from full, but not so far as to explain it */
    REMAINDER_OTHER,
    REMAINDER_UNSURE /* the tail cannot be told without the device's units */
} Remainder;

typedef struct {
    Shape global;
    SweptShape *shapes; /* finalists first, and then by time: the first is the best */
    size_t shape_count; /* at least 1 */
    size_t tie_count;   /* other than the best */
    uint64_t refused;
    uint64_t skipped;
    bool output_differs;

    Shape driver_local; /* with no dimensions if unknown */
    Estimate driver_us; /* NaN if it was not timed, like the next two */
    Estimate gain;      /* the driver's time over the best; NaN also if that is too short */
    double least_gain;  /* what is sure even then */

    Waves unit_waves; /* of the best shape, like the next two */
    Waves resident_waves;
    double fill; /* the share of its waves that holds real items; NaN if unknown */

    bool too_short;        /* the best time is lost in the launch overhead */
    bool driver_too_short; /* and so is the driver's */
    bool noisy;            /* a slowdown shows, but its interval includes none */
    bool split_is_slow;
    Estimate over_cheapest; /* best time per item, over that of the cheapest size */
    Remainder remainder;
} SweptSize;

typedef struct {
    SweptSize *sizes; /* as measured: smallest first */
    size_t count;
    const SweptSize *cheapest; /* per item; NULL if every size is too short */
} Sweep;

extern const char SWEEP_TOO_SHORT[];
extern const char SWEEP_OUTPUT_DIFFERS[];

/* Rows that make no sense are left out. */
Sweep sweep_read(const ProbeResult *probe);
void sweep_free(Sweep *sweep);

Estimate sweep_item_ns(const SweptSize *size, Estimate time_us);

/* "not slow", "the split", "the tail", "neither" and so on. NULL, with the reason, if unsettled. */
const char *sweep_cause(const SweptSize *size, Error *why_not);

/* For a size at which the driver's choice was not timed. */
const char *sweep_why_no_driver(const ProbeResult *probe, const SweptSize *size);
