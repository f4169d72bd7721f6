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

/* Whether a group's rows are so short that its items use only part of each memory transaction. The
 * model then knows no time for a stream. */
bool rows_are_short(Shape global, Shape local);

Prediction model_predict(const Profile *profile, ModelLaunch launch, Workload workload);
