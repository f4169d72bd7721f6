#include "tune/replay/replay.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/replay/job.h"
#include "tune/sweep/present/launch_line.h"
#include "tune/sweep/result/wording.h"
#include "tune/sweep/sweep.h"

#define POCL_SPECIALIZATION "POCL_WORK_GROUP_SPECIALIZATION"

ProgramSettings replay_note_settings(void)
{
    return (ProgramSettings){temp_copy(getenv(POCL_SPECIALIZATION))};
}

/* For other programs PoCL compiles a kernel for each local size, which changes its times. */
void replay_apply_settings(ProgramSettings settings)
{
    setenv(POCL_SPECIALIZATION, settings.pocl_specialization ? settings.pocl_specialization : "1",
           1);
}

CatalogEntry *replay_find_device(Catalog *catalog, const RecordedModel *model, Error *error)
{
    for (size_t i = 0; i < catalog->count; i++) {
        const DeviceRecord *device = &catalog->entries[i].record;
        if (!device->unusable && text_equal(device->backend, model->backend) &&
            text_equal(device->name, model->name) &&
            text_equal(device->platform, model->platform) &&
            whole_or_zero(json_number(device->reported, "compute_units")) == model->units)
            return &catalog->entries[i];
    }
    error_set(error,
              "a replay needs the recorded device, %s with %" PRIu64
              " compute units on %s, and this machine has none",
              model->name, model->units, model->platform);
    return NULL;
}

/* An OpenCL driver may compile the kernel for each launch. A cubin needs time only to run, in a
 * grid that may be far too small, and for its output to be compared. */
double replay_timeout_s(const RecordedKernel *kernel)
{
    const double usual_s = 120;
    const double least_s = 3;
    const double slowdown = 300;
    const double compared_bytes_per_s = 20e6;

    if (!kernel->is_cuda || !kernel->kept || !kernel->timed_launches)
        return usual_s;

    double time_s = kernel->time_us / (double)kernel->timed_launches / US_PER_SECOND;
    double timeout_s = least_s + slowdown * time_s;
    for (size_t i = 0; i < kernel->kept->memory_count; i++)
        timeout_s += (double)kernel->kept->memories[i].bytes / compared_bytes_per_s;
    return timeout_s;
}

static Replayed no_gain(const char *reason)
{
    return (Replayed){.reason = temp_format("%s", reason), .gain = (double)NAN};
}

typedef struct {
    Catalog *catalog;
    CatalogEntry *entry;
    const RunHeader *header;
    const RecordedKernel *kernel;
    double launch_us;
} Replay;

/* A sweep's times leave the launch out, but a program pays for it in either shape. */
static double gain_with_launch(const Replay *replay, double recorded_us, double gain)
{
    return (recorded_us + replay->launch_us) / (recorded_us / gain + replay->launch_us);
}

static Replayed judge(const Replay *replay, const ProbeResult *probe, const SweptSize *size)
{
    /* The fastest of many is a little lucky, and a change to a program has its cost. */
    const double worth_changing = 1.05;
    const double surely_over = 1.02;

    if (!size->has_winner || size->baseline_verdict != VERDICT_PASSED)
        return no_gain("its output differs from one run to the next");

    const SweptShape *best = &size->shapes[0];
    const RecordedKernel *kernel = replay->kernel;
    double recorded_us = size->baseline_us.value;
    double gain = gain_with_launch(replay, recorded_us,
                                   size->too_short ? size->least_gain : size->gain.value);
    double least_gain =
        gain_with_launch(replay, recorded_us, size->too_short ? size->least_gain : size->gain.low);
    bool is_changed = gain >= worth_changing && least_gain > surely_over &&
                      !best->launch.is_reference && !size->driver_is_best;
    if (size->too_short && !is_changed)
        return no_gain("it is too short to time beside the cost of a launch");

    return (Replayed){
        .is_changed = is_changed,
        .global = is_changed ? best->launch.padded : kernel->global,
        .local = is_changed ? best->launch.local : kernel->local,
        .launch = is_changed ? sweep_launch_code(probe, size) : NULL,
        .gain = is_changed ? gain : 1,
        .recorded_us = recorded_us + replay->launch_us,
        .best_us = (recorded_us + replay->launch_us) / (is_changed ? gain : 1),
        .right_launches = size->shape_count,
        .warning = temp_copy(probe_warning(probe)),
    };
}

static Replayed sweep_job(const Replay *replay, const SweepJob *job)
{
    Error error;
    RunOutput output = {0};
    char *log = NULL;
    SweepParams params = {replay->header, job, .timeout_s = replay_timeout_s(replay->kernel)};
    bool ran = sweep_run(replay->catalog, replay->entry, &params, &output, &log, &error);

    const ProbeResult *probe = ran ? result_probe(output.result, sweep_probe.name) : NULL;
    Sweep sweep = probe ? sweep_read(probe) : (Sweep){0};
    Replayed replayed =
        !ran              ? no_gain(error.message)
        : sweep.count > 0 ? judge(replay, probe, &sweep.sizes[0])
                          : no_gain(probe && probe->reason ? probe->reason : "no launch was timed");
    free(log);
    free(output.path);
    result_free(output.result);
    return replayed;
}

static Replayed replay_once(const Replay *replay, bool is_cold)
{
    Error error;
    cJSON *description = replay_job_describe(replay->kernel, &error);
    if (!description)
        return no_gain(error.message);

    TempMark mark = temp_mark();
    SweepJob job;
    json_set(description, "times-only", cJSON_CreateTrue());
    json_set(description, "cold", cJSON_CreateBool(is_cold));
    Replayed replayed = sweep_job_read(description, NULL, &job, &error) ? sweep_job(replay, &job)
                                                                        : no_gain(error.message);

    /* The job holds all of the launch's memory, so only the verdict's texts may stay. */
    char *reason = text_copy(replayed.reason);
    char *launch = text_copy(replayed.launch);
    char *warning = text_copy(replayed.warning);
    temp_release(mark);
    replayed.reason = temp_keep(reason);
    replayed.launch = temp_keep(launch);
    replayed.warning = temp_keep(warning);
    replayed.is_cold = is_cold;
    return replayed;
}

/* A replay finds its data in the cache, which the program may not. So where the program's launches
 * took longer, the replay is repeated from an empty cache, and the one that is nearer counts. A
 * CPU's times vary too much to tell. */
Replayed replay_kernel(Catalog *catalog, CatalogEntry *entry, const RunHeader *header,
                       const RecordedKernel *kernel, double launch_us)
{
    const double longer = 1.1;
    const double far = 1.25;

    Replay replay = {catalog, entry, header, kernel, isnan(launch_us) ? 0 : launch_us};
    double program_us = kernel->time_us / (double)kernel->timed_launches;
    Replayed best = replay_once(&replay, false);
    if (!best.reason && best.right_launches > 1 && device_is_gpu(&entry->record) &&
        program_us > longer * best.recorded_us + replay.launch_us) {
        Replayed cold = replay_once(&replay, true);
        if (!cold.reason && fabs(cold.recorded_us - program_us) < program_us - best.recorded_us)
            best = cold;
    }

    best.is_atypical = fmax(program_us, best.recorded_us) >
                       far * fmin(program_us, best.recorded_us) + replay.launch_us;
    return best;
}
