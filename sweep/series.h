/* Reads a sweep's series, and judges each size: for its analysis, its text and its figures. */
#pragma once

#include "core/probe_result.h"
#include "core/shape.h"
#include "probes/saturation/waves.h"
#include "sweep/verdict.h"

enum {
    SWEEP_MAX_SIZES = 100
};

typedef struct {
    Shape local;        /* with no dimensions: left to the driver */
    Shape grid;         /* before padding */
    const char *macros; /* the result's; empty if there are none */
} SweptLaunch;

typedef struct {
    SweptLaunch launch;
    Estimate time_us;
    bool finalist;        /* it has an interval from the last rounds */
    bool tied;            /* with the best, which is tied with itself */
    double registers;     /* NaN if not reported */
    uint64_t local_bytes; /* passed in arguments */
} SweptShape;

typedef struct {
    SweptLaunch launch;
    LaunchVerdict verdict; /* VERDICT_WRONG or later */
    uint64_t argument;     /* from 1 */
    double element;        /* for a wrong one: the first that differs, and its two values */
    double found;
    double expected;
} RejectedLaunch;

/* Why a size is slow even in its best shape. */
typedef enum {
    REMAINDER_NONE,
    REMAINDER_TAIL,
    REMAINDER_PART_TAIL, /* the waves are far from full, but not so far as to explain it */
    REMAINDER_OTHER,
    REMAINDER_DISPATCH, /* as many empty groups take nearly as long */
    REMAINDER_UNSURE    /* the tail cannot be told without the device's units */
} Remainder;

typedef struct {
    Shape global;
    SweptShape *shapes; /* finalists first, and then by time: the first is the best */
    size_t shape_count; /* at least 1, but in Sweep.unsolved */
    size_t tie_count;   /* other than the best */
    RejectedLaunch *rejected;
    size_t rejected_count;
    size_t wrong_count; /* of those: the ones that left other values, in a buffer or outside it */
    uint64_t refused;
    uint64_t skipped;
    Checked checked;
    uint64_t restored; /* bit i: argument i + 1, before each timed launch */
    double changed_words;

    Shape driver_local; /* with no dimensions if unknown */
    LaunchVerdict driver_verdict;
    Estimate driver_us; /* NaN if it was not timed, like the next two */
    Estimate gain;      /* the driver's time over the best; NaN also if that is too short */
    double least_gain;  /* what is sure even then */

    /* The rest is of the best shape, and NaN or 0 where it is unknown. */
    Waves unit_waves;
    Waves resident_waves;
    bool resident_has_registers; /* else the count is an upper bound */
    double occupancy;            /* its resident items, over those of a light kernel */
    double fill;                 /* the share of its waves that holds real items */
    double dispatch_us;
    Estimate gb_per_s;
    Estimate gflops;

    bool too_short;        /* the best time is lost in the launch overhead */
    bool driver_too_short; /* and so is the driver's */
    bool noisy;            /* a slowdown shows, but its interval includes none */
    bool split_is_slow;
    Estimate over_cheapest; /* its cost, over that of the cheapest size */
    Remainder remainder;
} SweptSize;

typedef struct {
    SweptSize *sizes; /* as measured: smallest first */
    size_t count;
    SweptSize unsolved; /* the size at which no launch was right, if its global has dimensions */

    /* Every size does the same work, as when the sizes are grids for a grid-stride loop. A size's
     * cost is then its whole time, and otherwise its time per item. */
    bool same_work;
    const SweptSize *cheapest; /* NULL if every size is too short */
    bool verified;             /* every size was checked against a reference, or by agreement */
} Sweep;

extern const char SWEEP_TOO_SHORT[];

/* Rows that make no sense are left out. The probe must outlive the sweep. */
Sweep sweep_read(const ProbeResult *probe);
void sweep_free(Sweep *sweep);

Estimate sweep_item_ns(const SweptSize *size, Estimate time_us);

bool swept_is_padded(SweptLaunch launch);

/* cause.c: sets `same_work` and `cheapest`, and what each size has from `noisy` on. */
void sweep_judge(Sweep *sweep, const ProbeResult *probe);

/* "not slow", "the split", "the tail", "neither" and so on. NULL, with the reason, if unsettled. */
const char *sweep_cause(const SweptSize *size, Error *why_not);
