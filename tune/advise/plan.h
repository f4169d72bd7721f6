/* One launch of the user's kernel: how it fills the device, and its predicted time. */
#pragma once

#include "tune/advise/model.h"

/* The first workload is the user's. If they give none, there are two: one of each kind. */
enum {
    WORKLOAD_MAIN,
    WORKLOAD_STREAMING,
    MAX_WORKLOADS
};

typedef struct {
    Shape local;          /* the user's own; with no dimensions, the driver picks */
    uint64_t local_bytes; /* for each group */
    uint64_t registers;   /* for each item; 0 for few */
    uint64_t cluster;     /* work-groups in a cluster, for a fixed number of them; 1 for none */
    Workload workloads[MAX_WORKLOADS];
    size_t workload_count;
} Question;

/* For a kernel of which nothing is known. */
extern const Question DEFAULT_QUESTION;

typedef struct {
    Shape local;  /* with no dimensions if there is no such launch, or it is unknown */
    Shape global; /* as launched: padded, unless the driver makes the last group short */
    uint64_t groups;

    /* Either makes the launch fail, and it then has no waves or time. */
    bool too_many_groups; /* for a grid */
    bool too_large;       /* not one such group fits on a unit */

    Occupancy resident;
    double occupancy; /* the share of a unit's item slots that such groups fill; NaN if unknown */
    Waves unit_waves;
    Waves resident_waves;
    Prediction predicted[MAX_WORKLOADS];
} LaunchPlan;

/* `local` may have no dimensions, and nothing is then known of the plan. */
LaunchPlan plan_launch(const Profile *profile, const Question *question, Shape global, Shape local);

bool plan_fails(const LaunchPlan *plan);

/* The compute units that get no work-group; 0 if that is unknown. */
uint64_t plan_idle_units(const LaunchPlan *plan);

/* The occupancy over the whole device, which is lower for a launch of less than a wave. */
double plan_achieved_occupancy(const LaunchPlan *plan);

/* Where the driver tells no register counts, the occupancy may be far above what is given. */
bool plan_occupancy_is_bound(const LaunchPlan *plan);

/* Among the launches that are about the fastest for every workload whose time is known, the most
 * usual one. It has no local size if the result supports none. */
LaunchPlan plan_best(const Profile *profile, const Question *question, Shape global);

/* The largest factor by which `plan` is slower than `other`, over the workloads whose times are
 * known; NaN if none is. */
double plan_worst_ratio(const Profile *profile, const Question *question, const LaunchPlan *plan,
                        const LaunchPlan *other);

/* The model cannot tell launches apart that are closer than this factor. */
double plan_tolerance(const Question *question);
