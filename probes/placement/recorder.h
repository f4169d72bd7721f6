/* Runs the placement kernel, and reads and checks what its groups noted. */
#pragma once

#include "harness/timing/builtins.h"
#include "probes/placement/unit_sets.h"

#define MIN_GROUPS 24 /* in a timeline, since fewer show no order */

typedef struct {
    uint32_t unit;
    uint32_t end_unit;     /* as its last item read it */
    uint32_t start_ticket; /* starts and ends draw from one counter */
    uint32_t end_ticket;
    uint32_t start_ticks; /* the clock's low bits: only differences mean anything */
    uint32_t end_ticks;
    uint32_t rounds_done;
} GroupRecord;

typedef struct {
    uint32_t tickets;
    GroupRecord records[];
} Log;

typedef struct {
    Lab *lab;
    Kernel *kernel;
    Builtins builtins;
    Buffer *buffer;
    Log *log;       /* of the latest launch */
    double time_us; /* of that launch, overhead included */
} Recorder;

typedef struct {
    uint64_t groups; /* at most COUNT_MAX_GROUPS */
    uint64_t group_size;
    uint32_t rounds; /* at most WORK_MAX_ROUNDS */
    uint64_t local_bytes;
    uint32_t cluster_size; /* 0 for no clusters */
} Job;

/* Builds the kernel with the unit id and clock that the driver accepts. The log is temporary. */
bool recorder_open(Recorder *recorder, Lab *lab, Error *error);

/* Builds it again with this candidate for a unit id. A failure leaves the recorder as it was. */
bool recorder_build(Recorder *recorder, const Builtin *candidate, Error *error);

/* Fills the log. A job that the driver refuses is `unsupported`. */
bool recorder_run(Recorder *recorder, Job job, Error *error);

/* The ticket of the first group to end, which is also how many had started by then. */
uint32_t recorder_first_wave(const Recorder *recorder, uint64_t groups);

/* The units of the groups that started before this ticket; UINT32_MAX takes in every group. */
UnitSets recorder_units(const Recorder *recorder, uint64_t groups, uint32_t before_ticket);

/* Finds the job that just fills the device, with large groups that each take a while. */
bool recorder_plan_wave(Recorder *recorder, Job *wave, Error *error);
