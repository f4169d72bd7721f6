/* Reads a sweep's series, and judges each size: for its analysis, its text and its figures. */
#pragma once

#include "core/probe_result.h"
#include "core/shape.h"
#include "probes/saturation/waves.h"
#include "tune/sweep/search/verdict.h"

enum {
    SWEEP_MAX_SIZES = 100
};

typedef struct {
    Shape local; /* with no dimensions: left to the driver */
    Shape grid;  /* before padding */
    Shape padded;
    const char *macros; /* the result's; empty if there are none */
    bool is_reference;  /* --reference names it */
    bool has_own_grid;  /* it stands in for a recorded launch, with other work-items */
} SweptLaunch;

typedef struct {
    SweptLaunch launch;
    Estimate time_us;
    bool finalist;        /* it has an interval from the last rounds */
    bool tied;            /* with the best, which is tied with itself */
    bool too_short;       /* its time is lost in the launch overhead */
    size_t set;           /* of the launches that agree with it, from 1; 0 if it is in none */
    double registers;     /* NaN if not reported */
    uint64_t local_bytes; /* passed in arguments */
} SweptShape;

typedef struct {
    SweptLaunch launch;
    LaunchVerdict verdict; /* VERDICT_WRONG or later */
    uint64_t argument;     /* from 1 */
    Example example;       /* for a wrong one */
    bool on_simple_input;  /* those values are from an input of ours */
} RejectedLaunch;

/* What holds a size back in its best launch. */
typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_BANDWIDTH,
    LIMIT_ARITHMETIC,
    LIMIT_IDLE_UNITS,
    LIMIT_TAIL,
    LIMIT_TAIL_IN_PART, /* the waves are far from full, but not so far as to explain the time */
    LIMIT_DISPATCH,     /* as many empty groups take nearly as long */
    LIMIT_FEW_ITEMS,
    LIMIT_KERNEL /* the launch fills the device */
} Limit;

/* The launch that the gain is given against. Nobody launches CUDA's hint, so it is never one. */
typedef enum {
    BASELINE_NONE,
    BASELINE_DRIVER,
    BASELINE_REFERENCE
} Baseline;

typedef struct {
    Shape global;
    size_t row; /* in the series `sizes` */

    /* Without a winner, the launches are only timed, and nothing below says that one is the best.
     */
    bool has_winner;
    SweptShape *shapes; /* finalists first, and then by time: the first is the best */
    size_t shape_count; /* at least 1, but in Sweep.unsolved */
    size_t tie_count;   /* other than the best */
    RejectedLaunch *rejected;
    size_t rejected_count;
    size_t wrong_count;  /* of those: the ones that left other values, in a buffer or outside it */
    size_t failed_count; /* and the ones that crashed, hung, got an error or did not build */
    uint64_t refused;
    uint64_t skipped;
    Checked checked;
    Hint hint;
    uint64_t hint_argument; /* from 1; also the one that `checked` speaks of */
    uint64_t restored;      /* bit i: argument i + 1, before each timed launch */
    double changed_words;

    Shape driver_local; /* with no dimensions if unknown */
    LaunchVerdict driver_verdict;
    size_t driver_set;
    Estimate driver_us;  /* NaN if it was not timed */
    bool driver_is_best; /* it beat every local size that was tried */

    Baseline baseline;
    LaunchVerdict baseline_verdict;
    Estimate baseline_us; /* NaN if it was not timed */
    Estimate gain;        /* that over the best time; NaN also if the best is too short */
    double least_gain;    /* what is sure even then */

    /* The rest is of the best shape, and NaN or 0 where it is unknown. */
    Waves unit_waves;
    Waves resident_waves;
    bool resident_has_registers; /* else the count is an upper bound */
    double occupancy;            /* its resident items, over those of a light kernel */
    double fill;                 /* the share of its waves that holds real items */
    double dispatch_us;
    Estimate gb_per_s;
    Estimate gflops;
    double share_of_bandwidth; /* of the measured peak */
    double share_of_flops;     /* of the measured peak */
    Shape cluster;
    bool is_cluster_declared;
    bool is_cooperative;
    uint64_t own_local_bytes; /* that the kernel declares */

    bool too_short;        /* the best time is lost in the launch overhead */
    bool driver_too_short; /* and so is the driver's */
    bool noisy;            /* a slowdown shows, but its interval includes none */
    bool baseline_is_slow;
    Estimate over_cheapest; /* its cost, over that of the cheapest size */
    Limit limit;
} SweptSize;

typedef struct {
    SweptSize *sizes; /* as measured: smallest first */
    size_t count;
    SweptSize unsolved; /* the size at which no launch was right, if its global has dimensions */

    /* Every size does the same work, as when the sizes are grids for a grid-stride loop. A size's
     * cost is then its whole time, and otherwise its time per item. */
    bool same_work;
    const SweptSize *cheapest; /* NULL if every size is too short or has no winner */
    size_t without_winner;
    bool driver_chooses; /* else its choice is only the hint of CUDA's occupancy API */
} Sweep;

extern const char SWEEP_TOO_SHORT[];
extern const char SWEEP_NO_WINNER[];

/* Rows that make no sense are left out. The sweep is temporary, and points into the probe. */
Sweep sweep_read(const ProbeResult *probe);

Estimate sweep_item_ns(const SweptSize *size, Estimate time_us);

bool swept_is_padded(SweptLaunch launch);

/* analyse.c: draws the findings. */
void sweep_analyse(ProbeResult *result);

/* cause.c: sets `same_work` and `cheapest`, and what each size has from `noisy` on. */
void sweep_judge(Sweep *sweep, const ProbeResult *probe);

/* "the split", "the tail", "memory bandwidth" and so on. NULL, with the reason, if unsettled. */
const char *sweep_cause(const SweptSize *size, Error *why_not);
