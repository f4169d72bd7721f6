/* How a fixed number of work-groups fills a device. docs/advise.md describes the model. */
#pragma once

#include "tune/advise/profile.h"

typedef struct {
    uint64_t groups;
    uint64_t group_size;
    uint64_t local_bytes; /* for each work-group */
    uint64_t registers;   /* for each work-item; 0 for few */
    uint64_t cluster;     /* work-groups in a cluster; 0 or 1 for no clusters */
} FixedLaunch;

typedef struct {
    Occupancy resident;

    /* The compute units that the launch can use with one work-group on each: all, or fewer in
     * clusters. It is 0 where the result does not tell, and the rest is then unknown too. */
    uint64_t open_units;
    uint64_t idle_units; /* that get no work-group at all */

    Waves unit_waves; /* of one work-group on each unit; in clusters, `size` is the last one's */
    Waves resident_waves; /* of all that are resident at once */
} Fill;

Fill fill_of(const Profile *profile, FixedLaunch launch);

/* The share of its sub-groups' lanes that a work-group uses. The profile must have their size. */
double fill_lane_share(const Profile *profile, FixedLaunch launch);

/* The next three give the share of the device's speed that the launch reaches, from 0 to 1, for a
 * kind of kernel whose work-groups all do the same work. Each is NaN where it is unknown. */

/* For a kernel that is bound by arithmetic, so that the busiest unit sets its time. */
double fill_compute_share(const Profile *profile, FixedLaunch launch, const Fill *fill);

/* For a kernel that only waits for its loads, so that every wave takes as long as a full one. */
double fill_latency_share(const Profile *profile, FixedLaunch launch, const Fill *fill);

/* For a stream through memory with as many bytes in flight as a kernel can have. It needs only a
 * part of the device to reach the memory's peak. */
double fill_stream_share(const Profile *profile, FixedLaunch launch, const Fill *fill);
