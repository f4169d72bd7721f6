/* How fast a device streams through memory, by Little's law: each resident group holds its slot
 * for as long as its loads take, and the memory's bandwidth caps the sum. */
#pragma once

#include "probes/residency/occupancy.h"

typedef struct {
    double bytes_per_us; /* copied, counting reads and writes */
    double latency_us;
} MemoryLevel;

typedef struct {
    bool known; /* if not, nothing else is set */
    MemoryLevel main;
    MemoryLevel cache;
    double cache_bytes; /* 0 if the cache was not measured */

    /* How long a slot lies empty between one group and the next. */
    double turnaround_us;

    /* How long a group waits for main memory that is far from its peak. It waits for its slowest
     * load, so a larger group waits longer. */
    double wait_us;
    double wait_us_per_item;
    double least_wait_us;
} StreamModel;

/* The probes may be NULL. */
StreamModel stream_model(const ProbeResult *memory, const ProbeResult *dispatch,
                         const OccupancyModel *occupancy);

typedef struct {
    double items;
    double item_bytes;
    double group_size;
    double waves; /* the groups over those resident at once */
} StreamLaunch;

typedef struct {
    double time_us;
    double bandwidth_us; /* the part of it that the bytes would take at the peak */
    double group_us;     /* how long one group runs, where the memory is not busy */
    bool cached;         /* some of the data is taken to be in the cache already */
} StreamTime;

/* The model must be known. */
StreamTime stream_time(const StreamModel *model, StreamLaunch launch);

/* Two delays that partly hide each other. The higher `sharpness`, the nearer to the longer one. */
double overlapped_us(double a_us, double b_us, double sharpness);
