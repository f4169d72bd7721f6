/* Follows one device's work in order of starting time, to find its gaps and which launches ran
 * beside others. It needs no memory of the launches before. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    /* A gap of this length is the host's own work or a wait, and no cost of launching. */
    PAUSE_US = 1000,

    /* Bin i holds the times under 2^i microseconds, and the last one all that are longer. */
    TIME_BINS = 8
};

typedef struct {
    double count[TIME_BINS];
    double time_us[TIME_BINS];
} TimeBins;

void time_bins_add(TimeBins *bins, double time_us);
double time_bins_count(const TimeBins *bins);

/* The sum of what each time has above `floor_us`, taking every time as the mean of its bin. */
double time_bins_above_us(const TimeBins *bins, double floor_us);

/* The time between the first kernel's start and the last one's end. */
typedef struct {
    double span_us;
    TimeBins gaps; /* in which the device neither ran a kernel nor copied, up to PAUSE_US */
    double pause_us;

} Idleness;

typedef struct {
    double start_us;
    double time_us;
    TimeBins *if_alone; /* gets the time of a kernel that ran alone; NULL for a copy */
} Activity;

/* Starts as {0}. */
typedef struct {
    bool started; /* with its first kernel */
    double last_start_us;
    double busy_until_us;
    double kernels_until_us;
    Idleness idleness;
    Idleness since_kernel; /* gaps between copies, which count once a kernel follows */

    Activity latest; /* the kernel that ends last, and the only one that may yet run alone */
    double alone_us;
    double shared_until_us;
} Timeline;

/* No activity may start before the previous one. */
void timeline_add(Timeline *timeline, Activity activity);

/* Adds the timeline's idleness to *sum. */
void timeline_finish(Timeline *timeline, Idleness *sum);
