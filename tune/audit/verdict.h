/* Whether a kernel's launches fit the device, and what resizing them might save. docs/audit.md
 * gives the rules. Nothing here prints. */
#pragma once

#include "tune/advise/fill.h"
#include "tune/audit/launch_list.h"
#include "tune/audit/names.h"

typedef enum {
    AUDIT_FEW_GROUPS,
    AUDIT_TAIL,
    AUDIT_DISPATCH,
    AUDIT_SMALL_GROUPS,
    AUDIT_TOO_SHORT,
    AUDIT_UNKNOWN,
    AUDIT_SHARED,
    AUDIT_FINE,
    AUDIT_VERDICT_COUNT
} AuditVerdict;

/* As JSON spells them. */
extern const char *const AUDIT_VERDICT_NAMES[AUDIT_VERDICT_COUNT];

/* What a verdict rests on. The first five are faults; under AUDIT_UNKNOWN they are suspected. */
typedef enum {
    CAUSE_FEW_GROUPS,
    CAUSE_TAIL,
    CAUSE_DISPATCH,
    CAUSE_SMALL_GROUPS,
    CAUSE_TOO_SHORT,

    CAUSE_NO_SHAPE,
    CAUSE_ONE_ITEM,
    CAUSE_THIN_PERSISTENT, /* one work-group on each unit, too small to keep it busy */
    CAUSE_LOW_RESIDENCY,   /* so few work-groups fit on a unit that they cannot keep it busy */
    CAUSE_LOW_OCCUPANCY, /* it keeps the units in use, with far fewer work-groups than would fit */
    CAUSE_PART_SUBGROUP, /* the last sub-group of each work-group is partly empty */
    CAUSE_UNMEASURED,    /* the result lacks the dispatch rate or the clusters */
    CAUSE_UNSETTLED,     /* the result lacks the compute units or the sub-group size */
    CAUSE_TOO_FAST,      /* it ran faster than the result says that its work-groups start */

    CAUSE_COMMUNICATION,
    CAUSE_OVERLAP,

    CAUSE_FILLS,
    CAUSE_PERSISTENT,
    CAUSE_NEAR_PEAK,     /* by the profiler's counters */
    CAUSE_LITTLE_TO_GAIN /* it fits badly, but is barely longer than a launch */
} AuditCause;

/* What the device costs a program, beside what the profile holds. Each is NaN if not measured. */
typedef struct {
    double launch_us;    /* a step in a chain of empty kernels */
    double graph_us;     /* the same in a graph */
    double clock_mhz;    /* at which the probes ran */
    double bytes_per_us; /* copied */
    double written_bytes_per_us;
    double load_us; /* from main memory */
} Costs;

Costs costs_read(const Profile *profile);

typedef struct {
    const TracedKernel *kernel;
    KernelOrigin origin;
    AuditVerdict verdict;
    AuditCause cause;

    /* What resizing might save over all launches: the estimate, and the least and the most for any
     * kind of kernel. Under AUDIT_UNKNOWN only the most may be known. The rest are NaN. */
    Estimate recoverable_us;

    FixedLaunch launch; /* all 0 if the shape is unknown */
    Fill fill;
    double dispatch_us; /* to start the work-groups of one launch; NaN if unknown */
    double speed_share; /* of the device's speed, that such a launch can reach; NaN if unknown */
} JudgedKernel;

/* Fails unless the profile has the compute units and how they step through work. */
bool profile_can_judge(const Profile *profile, Error *error);

JudgedKernel judge_kernel(const Profile *profile, const Costs *costs, const TracedKernel *kernel,
                          KernelOrigin origin);

/* Whether the verdict is a fault of the launch's shape. */
bool verdict_is_misfit(AuditVerdict verdict);
