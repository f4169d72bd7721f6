#include "probes/placement/recorder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "probes/residency/resident_count.h"

extern const ProgramSource placement_program;

enum {
    /* Large groups make for few rows. */
    MAX_GROUP_SIZE = 1024,
    /* A lower bound, since on a busy device even a tiny launch meets the target time. */
    MIN_ROUNDS = 48
};

static size_t log_bytes(uint64_t groups)
{
    return sizeof(Log) + groups * sizeof(GroupRecord);
}

bool recorder_open(Recorder *recorder, Lab *lab, Error *error)
{
    *recorder = (Recorder){
        .lab = lab,
        .buffer = buffer_create(lab->device, log_bytes(COUNT_MAX_GROUPS), error),
        .log = temp_array(1, log_bytes(COUNT_MAX_GROUPS)),
    };
    return recorder->buffer && recorder_build(recorder, NULL, error);
}

bool recorder_build(Recorder *recorder, const Builtin *candidate, Error *error)
{
    Builtins builtins;
    Program *program = builtins_build(
        recorder->lab, &placement_program, candidate ? candidate->opencl_options : NULL,
        candidate ? BUILTIN_CLOCK : BUILTIN_UNIT_ID | BUILTIN_CLOCK, &builtins, error);
    Kernel *kernel = program ? kernel_create(program, "record_placement", error) : NULL;
    if (!kernel)
        return false;

    recorder->kernel = kernel;
    recorder->builtins = builtins;
    if (candidate)
        recorder->builtins.unit_id = candidate;
    return true;
}

/* Every group did its rounds, between two tickets that no other drew. */
static bool log_is_valid(const Log *log, Job job)
{
    bool *drawn = alloc_array(2 * job.groups, sizeof *drawn);
    bool right = log->tickets == 2 * job.groups;

    for (const GroupRecord *at = log->records; right && at < log->records + job.groups; at++) {
        right = at->rounds_done == job.rounds && at->start_ticket < at->end_ticket &&
                at->end_ticket < log->tickets && !drawn[at->start_ticket] && !drawn[at->end_ticket];
        if (right)
            drawn[at->start_ticket] = drawn[at->end_ticket] = true;
    }

    free(drawn);
    return right;
}

bool recorder_run(Recorder *recorder, Job job, Error *error)
{
    const Lab *lab = recorder->lab;
    Launch launch = {
        recorder->kernel,
        shape_1d(job.groups * job.group_size),
        shape_1d(job.group_size),
        .args = {arg_buffer(recorder->buffer), arg_uint(job.rounds), arg_float(1),
                 arg_local(max_u64(job.local_bytes, sizeof(uint32_t)))},
        .cluster = job.cluster_size ? shape_1d(job.cluster_size) : (Shape){0},
    };

    if (!buffer_clear(lab->queue, recorder->buffer, error) ||
        !sampler_time_launch(lab->sampler, &launch, &recorder->time_us, error) ||
        !buffer_read(lab->queue, recorder->buffer, recorder->log, log_bytes(job.groups), error))
        return false;
    return log_is_valid(recorder->log, job) ||
           error_set(error, "the recording kernel gave a wrong result in %" PRIu64 " groups",
                     job.groups);
}

uint32_t recorder_first_wave(const Recorder *recorder, uint64_t groups)
{
    uint64_t first = UINT32_MAX;
    for (uint64_t group = 0; group < groups; group++)
        first = min_u64(first, recorder->log->records[group].end_ticket);
    return (uint32_t)first;
}

UnitSets recorder_units(const Recorder *recorder, uint64_t groups, uint32_t before_ticket)
{
    UnitSets seen = {0};
    for (uint64_t group = 0; group < groups; group++) {
        const GroupRecord *record = &recorder->log->records[group];
        if (record->start_ticket < before_ticket)
            unit_sets_add(&seen, record->unit, record->unit);
    }
    return seen;
}

typedef struct {
    Recorder *recorder;
    Job job;
} Plan;

static bool choose_group_size(Plan *plan, Error *error)
{
    uint64_t size = lab_reported_group_size(plan->recorder->lab, plan->recorder->kernel);
    plan->job = (Job){.groups = 1, .group_size = min_u64(size, MAX_GROUP_SIZE)};

    while (!recorder_run(plan->recorder, plan->job, error)) {
        if (!error->unsupported || plan->job.group_size == 1)
            return false;
        plan->job.group_size /= 2;
    }
    return true;
}

static bool time_rounds(void *context, size_t rounds, double *time_us, Error *error)
{
    Plan plan = *(const Plan *)context;
    plan.job.rounds = (uint32_t)rounds;
    bool ok = recorder_run(plan.recorder, plan.job, error);
    *time_us = plan.recorder->time_us;
    return ok;
}

static bool count_alive(void *context, uint64_t groups, uint32_t wait_factor, uint64_t *alive,
                        Error *error)
{
    Plan plan = *(const Plan *)context;
    plan.job.groups = groups;
    plan.job.rounds *= wait_factor;
    if (!recorder_run(plan.recorder, plan.job, error))
        return false;

    *alive = recorder_first_wave(plan.recorder, groups);
    return true;
}

bool recorder_plan_wave(Recorder *recorder, Job *wave, Error *error)
{
    Plan *plan = &(Plan){.recorder = recorder};
    Sampler *sampler = recorder->lab->sampler;
    double hold_us = fmin(sampler_target_us(sampler), sampler_limit_us(sampler) / MIN_GROUPS);

    uint32_t rounds = 0;
    if (!choose_group_size(plan, error) ||
        !sampler_calibrate(sampler, time_rounds, plan, hold_us, WORK_MAX_ROUNDS / MAX_WAIT_FACTOR,
                           &rounds, error))
        return false;
    plan->job.rounds = (uint32_t)max_u64(rounds, MIN_ROUNDS);

    ResidentCount count;
    bool ok = resident_count_find(count_alive, plan, 0, &count, error);
    *wave = plan->job;
    wave->groups = count.most_alive;
    return ok;
}
