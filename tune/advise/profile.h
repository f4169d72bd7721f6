/* What a stored result tells about launches on its device. Any part of it may be missing. */
#pragma once

#include "core/result.h"
#include "probes/residency/occupancy.h"
#include "probes/saturation/waves.h"
#include "probes/split/rule.h"
#include "probes/split/series.h"
#include "tune/advise/streaming.h"

/* In y and in z, on every CUDA device. In x, a grid may be as long as any global size needs. */
enum {
    CUDA_MAX_GRID_SIDE = 65535
};

typedef enum {
    SOURCE_UNKNOWN,
    SOURCE_MEASURED,     /* this very size was launched */
    SOURCE_RULE,         /* the rule, within the sizes at which it was checked */
    SOURCE_EXTRAPOLATED, /* the rule, beyond them */
    SOURCE_OTHER_KERNEL  /* unknown: what was measured does not hold for so demanding a kernel */
} SplitSource;

typedef struct {
    const Result *result;
    const ProbeResult *split; /* NULL if it is missing or has failed, like the next four */
    const ProbeResult *saturation;
    const ProbeResult *residency;
    const ProbeResult *dispatch; /* NULL also if its rate is unsettled */
    const ProbeResult *memory;   /* NULL also if its copy rate or its latency is */
    const ProbeResult *clusters; /* the placement probe; NULL unless it settled cluster sets */
    const Series *slowdowns;     /* the split probe's `price`; NULL unless it settled a slowdown */

    SplitList launched;
    bool has_rule;
    SplitRule rule;
    bool only_suggested; /* the rule is that of CUDA's occupancy API */
    bool cuda;

    OccupancyModel occupancy;
    StreamModel streaming;
    bool has_row_costs; /* the memory probe timed copies in two dimensions */
    WaveModel arithmetic;
    double launch_overhead_us;   /* 0 if unknown */
    bool subgroup_from_slowdown; /* inferred from the cost of groups of one item */

    uint64_t max_group_size; /* 0 where unknown, like the rest */
    uint64_t max_side[MAX_DIMS];
    uint64_t max_local_bytes;
} Profile;

/* `result` must outlive the profile. */
Profile profile_read(const Result *result);

/* The driver's local size; one with no dimensions if its source is unknown. */
Shape profile_driver_local(const Profile *profile, Shape global, SplitSource *source);

/* Whether the backend takes as many groups in each dimension as this launch has. */
bool profile_allows_grid(const Profile *profile, Shape global, Shape local);

/* Fails, naming the limit, if the device takes no such groups. */
bool profile_allows(const Profile *profile, Shape local, Error *error);
