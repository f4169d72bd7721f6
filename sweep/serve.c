/* Build the kernel, count the device's units while nothing of the user's has run, and then sweep
 * one size after another, sending each as it is done. */
#include "sweep/sweep.h"

#include <stdlib.h>

#include "core/clock.h"
#include "core/integers.h"
#include "core/text.h"
#include "harness/timing/conditions.h"
#include "probes/saturation/saturation.h"
#include "sweep/size.h"

/* Each message wakes the main process, so repeated launches are told of only this often. */
static const double HEARTBEAT_US = 20e3;

typedef struct {
    Channel *channel;
    SweepBench bench;
    Conditions conditions;
    ProbeResult *result;
    double last_told_us;
    bool told_shape; /* the latest message named one */
    char *log;
} Server;

/* Frees the text. */
static void tell_doing(Server *server, char *text, SweepPhase phase)
{
    cJSON *message = cJSON_CreateObject();
    json_set_text(message, "doing", text);
    json_set_number(message, "phase", phase);
    channel_send(server->channel, message);
    server->last_told_us = clock_now_us();
    free(text);
}

static void on_launch(void *context, const Launch *launch, bool first)
{
    Server *server = context;
    if (!first && !server->told_shape && clock_now_us() - server->last_told_us < HEARTBEAT_US)
        return;

    char *text = text_format("at %s", shape_text(server->bench.user.global).text);
    if (first && launch->local.dims)
        text_append(&text, ", in groups of %s", shape_text(launch->local).text);
    else if (first)
        text_append(&text, ", with the driver's choice of local size");
    server->told_shape = first;
    tell_doing(server, text, PHASE_KERNEL);
}

static void describe_kernel(const UserKernel *user, cJSON *parameters)
{
    const KernelLimits *limits = &user->kernel->limits;
    cJSON *json = json_set(parameters, "kernel_limits", cJSON_CreateObject());
    json_set_number(json, "max_group_size", count_or_nan(limits->max_group_size));
    json_set_number(json, "preferred_multiple", count_or_nan(limits->preferred_multiple));
    json_set_number(json, "local_memory_bytes", (double)limits->local_memory_bytes);
    json_set_number(json, "private_memory_bytes", (double)limits->private_memory_bytes);
    json_set_number(json, "registers", count_or_nan(limits->registers));

    json_set_text(parameters, "chosen_by",
                  user->lab->info->features.chooses_local_size ? "driver" : "occupancy_api");
    json_set_text(parameters, "driver_untimed", sweep_driver_untimed(user));
}

static bool prepare(Server *server, Lab *lab, Error *error)
{
    const SweepJob *job = lab->options->job;
    tell_doing(server, text_copy("building the kernel"), PHASE_BUILD);
    if (!user_kernel_build(&server->bench.user, job, lab, &server->log, error))
        return error_unsupported(error, "%s", error->message);

    sweep_job_describe(job, server->result->parameters);
    describe_kernel(&server->bench.user, server->result->parameters);

    /* A device on which units cannot be counted can still be swept. */
    uint64_t units = 0;
    tell_doing(server, text_copy("measuring the device"), PHASE_OWN);
    if (lab->options->effort != EFFORT_QUICK && !saturation_units(lab, &units, error) &&
        !error->unsupported)
        return false;
    probe_result_set_parameter(server->result, "compute_units", count_or_nan(units));

    return counter_open(&server->bench.counter, lab, error) &&
           conditions_begin(lab, &server->conditions, error);
}

static bool sweep_sizes(Server *server, Lab *lab, Error *error)
{
    ProbeResult *result = server->result;
    Series *sizes = probe_add_series(result, "sizes");
    Series *shapes = probe_add_series(result, "shapes");

    const SweepJob *job = lab->options->job;
    ShapeList globals = job->globals;
    for (size_t i = 0; i < globals.count; i++) {
        /* A kernel that wrote out of bounds may bring the driver down at any later call. */
        tell_doing(server, text_format("at %s", shape_text(globals.shapes[i]).text),
                   i > 0 ? PHASE_KERNEL : PHASE_OWN);
        if (!sweep_size(&server->bench, globals.shapes[i], sizes, shapes, error))
            return error->unsupported &&
                   error_wrap(error, "at %s", shape_text(globals.shapes[i]).text);

        if (i + 1 == globals.count) {
            if (!conditions_end(lab, &server->conditions, error))
                return false;
            conditions_describe(&server->conditions, result->parameters);
        }

        sampler_describe(lab->sampler, result->parameters);
        cJSON *message = cJSON_CreateObject();
        json_set(message, "probe", probe_result_to_json(result));
        channel_send(server->channel, message);
    }
    return true;
}

void sweep_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
                 const cJSON *request)
{
    (void)request;
    Server server = {
        .channel = channel,
        .bench = {.on_launch = on_launch, .context = &server},
        .result = probe_result_of(&sweep_probe),
    };

    Error error;
    Lab *lab = lab_open(info, options, &error);
    bool ok = lab && prepare(&server, lab, &error) && sweep_sizes(&server, lab, &error);

    cJSON *last = cJSON_CreateObject();
    if (ok)
        json_set(last, "done", cJSON_CreateTrue());
    else
        json_set_text(last, lab && error.unsupported ? "refused" : "failed", error.message);
    if (server.log)
        cJSON_AddStringToObject(last, "log", server.log);
    channel_send(channel, last);

    free(server.bench.user.staging);
    free(server.log);
    probe_result_free(server.result);
    lab_close(lab);
}
