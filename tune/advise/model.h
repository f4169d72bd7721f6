/* How long a launch takes, and what it waits for. docs/advise.md describes the model. */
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
