/* How long a launch takes, and what it waits for. docs/advise.md names the measurements.
 * - Arithmetic. Groups are dealt evenly to the units. A group takes whole subgroups, less those
 *   that lie wholly in the padding, and a unit runs `items_per_step` items' worth of subgroups
 *   in each step. The busiest unit sets the time.
 * - Memory. Each wave of resident groups waits as long as the probe's narrowest copy did in
 *   groups of that size; an item has up to 48 bytes in flight. That time and the bytes over
 *   `copy_bandwidth` add as a 3-norm. Data that fits in the last cache is taken to be there, and
 *   is gone at 1.5 times the cache's size.
 * - Rows. In 2D and 3D, the memory's time grows by what rows of that length cost the memory
 *   probe's copy of 4-byte elements. An array whose width is no multiple of 32 counts as
 *   unaligned, and in one under 32 wide, rows from 8 count as its width.
 *
 * Arithmetic and memory add as a 1.5-norm. That and the time to start the groups add as a
 * 12-norm, which is nearly the longer of the two. The exponents and the 1.5 for the cache were
 * fitted on an H200. */
#pragma once

#include "tune/advise/profile.h"

/* What each item does. */
typedef struct {
    double fmas;
    double bytes; /* read and written in all */
} Workload;

typedef enum {
    LIMIT_UNKNOWN,
    LIMIT_DISPATCH,
    LIMIT_LATENCY,
    LIMIT_BANDWIDTH,
    LIMIT_ARITHMETIC
} Limit;

/* As JSON spells them; the first is NULL. */
extern const char *const LIMIT_NAMES[];

typedef struct {
    Shape global; /* before padding */
    Shape local;
    uint64_t local_bytes;
    uint64_t resident;      /* groups on the whole device at once; 0 if unknown */
    bool resident_is_bound; /* many more may fit */
} ModelLaunch;

/* Its numbers are NaN where the result lacks something that they need. */
typedef struct {
    double time_us; /* without launch overhead */
    Limit limited_by;

    /* Of the measured peaks, from 0 to 1. */
    double memory_share;
    double arithmetic_share;

    bool cached; /* the data fits in the last cache, and is taken to be there */
} Prediction;

extern const Prediction NO_PREDICTION;

/* Whether groups might take longer to start than to do this work. */
bool workload_is_light(Workload workload);

/* Whether each row of an array of floats of this size starts on a cache line. */
bool rows_are_aligned(Shape global);

/* How many times longer a stream takes in work-groups of this shape than in one dimension, since
 * rows that are short or start within a cache line use only part of each memory transaction. It is
 * NaN for rows that are too short for the result to tell, and a stream's time is then unknown. */
double row_slowdown(const Profile *profile, Shape global, Shape local);

Prediction model_predict(const Profile *profile, ModelLaunch launch, Workload workload);
