/* How groups fill a device, and how long a compute-bound launch therefore takes. */
#pragma once

#include "core/shape.h"

/* A wave is one group on each unit, or all groups that are resident at once: the caller's choice.
 */
typedef struct {
    uint64_t size; /* groups in a full wave; 0 if unknown, and the rest then are too */
    uint64_t count;
    uint64_t last; /* groups in the last wave */
} Waves;

/* `groups` is at least 1. */
Waves waves_of(uint64_t groups, uint64_t size);

/* From 0 to 1; NaN if the waves are unknown. */
double waves_last_fill(Waves waves);

/* A unit works in steps. In each it runs `items_per_step` items, as whole subgroups that may belong
 * to different groups. Every member is measured, or 0 where it is unknown. */
typedef struct {
    uint64_t units;
    uint64_t items_per_step;
    uint64_t subgroup_size;
    double step_us_per_fma; /* a step's time, for each FMA that an item does */
    double group_us;        /* what a unit spends on a group beside its work */
} WaveModel;

typedef struct {
    Shape global; /* before padding: a subgroup that lies wholly in the padding does no work */
    Shape local;
    uint64_t resident; /* groups on the whole device at once; 0 if unknown */
    double fmas;       /* for each item */
} WaveLaunch;

/* No device's groups come near this; it bounds the work of predicting. */
enum {
    WAVE_MAX_GROUP_SIZE = 1 << 16
};

/* The time of the busiest unit, without launch overhead. NaN if the model lacks what that needs:
 * the subgroup size is needed only for groups that are not whole steps. */
double wave_model_time_us(const WaveModel *model, WaveLaunch launch);
