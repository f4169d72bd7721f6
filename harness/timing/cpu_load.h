/* What other processes take of the CPUs that this one may use. */
#pragma once

#include "core/probe_result.h"

typedef struct {
    double clock_s;
    double busy_s; /* on the allowed CPUs, by anyone */
    double own_s;
} CpuLoadStart;

typedef struct {
    double allowed_cpus;
    double others;  /* in CPUs; NaN where the system does not tell */
    bool too_brief; /* the span was so short that a few ticks make up `others` */
} CpuLoad;

/* The system counts in ticks of 10 ms, so the span should be a few tenths of a second. */
CpuLoadStart cpu_load_start(void);
CpuLoad cpu_load_since(CpuLoadStart start);

/* Sets the parameters "allowed_cpus" and "other_load". For a CPU device only. */
void cpu_load_record(CpuLoad load, ProbeResult *result);

/* For analysis: false, with the reason, if those show that other processes were in the way. */
bool cpu_load_was_idle(const ProbeResult *result, Error *why_not);
