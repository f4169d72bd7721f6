/* Runs the placement kernel, and reads and checks what its groups noted. */
#pragma once

#include "harness/timing/lab.h"

typedef struct {
    uint32_t unit;
    uint32_t start_ticket; /* starts and ends draw from one counter */
    uint32_t end_ticket;
    uint32_t start_ticks; /* the clock's low bits: only differences mean anything */
    uint32_t end_ticks;
    uint32_t rounds_done;
} GroupRecord;

typedef struct {
    uint32_t tickets;
    uint32_t extensions;
    GroupRecord records[];
} Log;

/* One build of the kernel. */
typedef struct {
    Kernel *kernel;
    const char *unit_id; /* the name of its source, or NULL; like the next */
    const char *clock;
    double tick_us; /* NaN where the clock's rate is not specified */
} KernelBuild;

typedef struct {
    Lab *lab;
    KernelBuild build;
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

/* Builds the kernel with the unit id and clock that the driver accepts. Close it whatever this returns. */
bool recorder_open(Recorder *recorder, Lab *lab, Error *error);
void recorder_close(Recorder *recorder);

/* Fills the log. A job that the driver refuses is `unsupported`. */
bool recorder_run(Recorder *recorder, Job job, Error *error);

/* The ticket of the first group to end, which is also how many had started by then. */
uint32_t recorder_first_wave(const Recorder *recorder, uint64_t groups);

/* builds.c: each leaves `build` as it is if the driver refuses. The second takes the `extensions` from the
 * log of a plain build. */
void build_try_nvidia(const Lab *lab, KernelBuild *build);
void build_try_extensions(Device *device, uint32_t extensions, KernelBuild *build);

/* builds.c: the build with no unit id and no clock. */
bool build_portable(Device *device, KernelBuild *build, Error *error);
