/* What a stored result tells about launches on its device. Any part of it may be missing. */
#pragma once

#include "core/result.h"
#include "probes/saturation/waves.h"
#include "probes/split/rule.h"
#include "probes/split/series.h"

/* In y and in z, on every CUDA device. In x, a grid may be as long as any global size needs. */
enum {
    CUDA_MAX_GRID_SIDE = 65535
};

typedef enum {
    SOURCE_UNKNOWN,
    SOURCE_MEASURED,    /* this very size was launched */
    SOURCE_RULE,        /* the rule, within the sizes at which it was checked */
    SOURCE_EXTRAPOLATED /* the rule, beyond them */
} SplitSource;

typedef struct {
    const Result *result;
    const ProbeResult *split; /* NULL if it is missing or has failed, like the next two */
    const ProbeResult *saturation;
    const ProbeResult *residency; /* NULL also if it is inconclusive */

    SplitList launched;
    bool has_rule;
    SplitRule rule;
    bool only_suggested; /* the rule is that of CUDA's occupancy API */
    bool cuda;

    WaveModel model;
    bool subgroup_from_slowdown; /* inferred from the cost of groups of one item */

    uint64_t max_group_size; /* 0 where unknown, like the rest */
    uint64_t max_side[MAX_DIMS];
    uint64_t max_local_bytes;
} Profile;

/* `result` must outlive the profile. */
Profile profile_read(const Result *result);
void profile_free(Profile *profile);

/* The driver's local size; one with no dimensions if its source is unknown. */
Shape profile_driver_local(const Profile *profile, Shape global, SplitSource *source);

/* Groups resident on the whole device, or 0. Where that demand was not measured, the next larger
 * one's count stands in, and *exact is cleared. */
uint64_t profile_resident(const Profile *profile, uint64_t group_size, uint64_t local_bytes,
                          bool *exact);

/* Whether the backend takes as many groups in each dimension as this launch has. */
bool profile_allows_grid(const Profile *profile, Shape global, Shape local);

/* Fails, naming the limit, if the device takes no such groups. */
bool profile_allows(const Profile *profile, Shape local, Error *error);
