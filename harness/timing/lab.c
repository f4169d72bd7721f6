#include "harness/timing/lab.h"

#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/cpu_quota.h"

/* Long enough to check one clock against another to a few percent. */
static const double CLOCK_CHECK_US = 1000;

static const char PTX_OPTIONS[] = "-DNVIDIA_PTX";

/* Other vendors' built-ins are found by trial, so programs that want them are left until then. */
static void build_ahead(Lab *lab, ProbeList probes)
{
    ProgramParams *params = NULL;
    size_t count = 0;
    TEMP_APPEND(params, count) = work_program_params(lab->options->few_kernels);

    for (const Probe *const *probe = probes; *probe; probe++) {
        for (size_t i = 0; i < MAX_PROBE_PROGRAMS; i++) {
            ProbeProgram program = (*probe)->programs[i];
            if (program.source && (lab->info->features.ptx || !program.with_builtins))
                TEMP_APPEND(params, count) = (ProgramParams){
                    program.source, .opencl_options = program.with_builtins ? PTX_OPTIONS : NULL};
        }
    }

    programs_build_ahead(lab->device, params, count);
}

/* A GPU raises its clock only when it is kept full, with few pauses between launches. */
static bool warm_up(Lab *lab, Error *error)
{
    const uint64_t usual_group_size = 256;
    const uint64_t groups_per_unit = 8;
    const uint64_t most_units = 1024;

    const DeviceLimits *limits = &lab->info->limits;
    WorkJob job = {WORK_CHAIN, 1, 1, 0};
    if (lab->info->type != DEVICE_CPU) {
        if (!work_largest_group(lab->work, WORK_FMA, &job.group_size, error))
            return false;

        uint64_t units = limits->compute_units ? min_u64(limits->compute_units, most_units) : 16;
        job.kind = WORK_FMA;
        job.group_size = min_u64(job.group_size, usual_group_size);
        job.items = units * groups_per_unit * job.group_size;
    }

    double launch_us = fmax(CLOCK_CHECK_US, sampler_host_target_us(lab->sampler));
    if (!work_calibrate(lab->work, &job, launch_us, error))
        return false;

    Launch launch = work_launch(lab->work, &job);
    return sampler_warm_up(lab->sampler, &launch, error);
}

static bool prepare(Lab *lab, Error *error)
{
    if (lab->info->type == DEVICE_CPU)
        cpu_quota_respect();

    lab->queue = queue_create(lab->device, (QueueParams){0}, error);
    if (!lab->queue)
        return false;

    lab->sampler = sampler_new(lab->device, lab->queue, lab->options->effort);
    lab->work = work_new(lab->device, lab->queue, lab->sampler, lab->options->few_kernels, error);
    if (!lab->work)
        return false;

    Stopwatch *stopwatch = sampler_stopwatch(lab->sampler);
    WorkJob empty = {.kind = WORK_CHAIN, .items = 1, .group_size = 1};
    WorkJob busy = empty;

    /* The empty launch runs between other launches, so it must not add to their checksums. */
    Launch empty_launch = work_launch(lab->work, &empty);
    Buffer *scratch = buffer_create(lab->device, empty_launch.args[0].as.buffer->bytes, error);
    if (!scratch || !buffer_clear(lab->queue, scratch, error))
        return false;
    empty_launch.args[0] = arg_buffer(scratch);

    if (!stopwatch_measure_overhead(stopwatch, &empty_launch, error) || !warm_up(lab, error) ||
        !work_calibrate(lab->work, &busy, CLOCK_CHECK_US, error))
        return false;

    lab->calibration = work_launch(lab->work, &busy);
    return stopwatch_choose_clock(stopwatch, &empty_launch, &lab->calibration, error);
}

Lab *lab_open(const DeviceInfo *info, const ProbeOptions *options, Error *error)
{
    return lab_open_for(info, options, NULL, error);
}

Lab *lab_open_for(const DeviceInfo *info, const ProbeOptions *options, ProbeList probes,
                  Error *error)
{
    Lab *lab = alloc_array(1, sizeof *lab);
    *lab = (Lab){.device = device_open(info, error), .info = info, .options = options};
    if (lab->device && probes)
        build_ahead(lab, probes);
    if (lab->device && prepare(lab, error))
        return lab;

    /* Only a device that does not open is unsupported; a later refusal is a failure. */
    error->unsupported = error->unsupported && !lab->device;
    lab_close(lab);
    return NULL;
}

void lab_close(Lab *lab)
{
    if (!lab)
        return;

    device_close(lab->device);
    free(lab->work);
    free(lab->sampler);
    free(lab);
}

uint64_t lab_reported_group_size(const Lab *lab, const Kernel *kernel)
{
    return max_u64(max_u64(lab->info->limits.max_group_size, kernel->limits.max_group_size), 1);
}

uint64_t lab_units_to_fill(const Lab *lab)
{
    return lab->compute_units ? lab->compute_units : max_u64(lab->info->limits.compute_units, 1);
}
