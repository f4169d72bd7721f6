/* Checks that a device kept a steady speed, and had no other users, while a probe ran. */
#pragma once

#include "core/probe_result.h"
#include "harness/timing/cpu_load.h"
#include "harness/timing/lab.h"

typedef struct {
    Calibration before;
    Calibration after;
    CpuLoadStart load_start;
    double other_cpus; /* kept busy by other processes; NaN but on a CPU device */
    double slow_share; /* see sampler_take_slow_share() */
    bool is_cpu;
    bool is_integrated;
} Conditions;

bool conditions_begin(Lab *lab, Conditions *conditions, Error *error);
bool conditions_end(Lab *lab, Conditions *conditions, Error *error);

/* Whether the device's clock ramped up or throttled between the two. */
bool conditions_speed_changed(const Conditions *conditions);

/* Sets the parameter "conditions" and, if they were bad, "warning". */
void conditions_describe(const Conditions *conditions, cJSON *parameters);

/* For analysis. Event times leave out what a launch waited for, but the host's clock cannot. */
bool conditions_disturbed_times(const ProbeResult *result);
#define DISTURBED_TIMES "the device was disturbed, and only the host's clock could time it"
