/* Measure the device while nothing of the user's has run, and then sweep one size after another,
 * sending each as it is done. */
#include "tune/sweep/sweep.h"

#include "core/integers.h"
#include "core/temp.h"
#include "harness/timing/conditions.h"
#include "probes/saturation/saturation.h"
#include "tune/sweep/measure/size.h"

static void send_result(const SweepBench *bench)
{
    sampler_describe(bench->lab->sampler, bench->result->parameters);
    cJSON *message = cJSON_CreateObject();
    json_set(message, "probe", probe_result_to_json(bench->result));
    channel_send(bench->progress->channel, message);
}

static bool begin(SweepBench *bench, Error *error)
{
    Lab *lab = bench->lab;
    ProbeResult *result = probe_result_of(&sweep_probe);
    bench->result = result;
    probe_add_series(result, "sizes");
    probe_add_series(result, "shapes");
    probe_add_series(result, "rejected");
    probe_add_series(result, "local_arguments");
    sweep_job_describe(bench->variants.job, result->parameters);
    json_set_text(result->parameters, "chosen_by",
                  lab->info->features.chooses_local_size ? "driver" : "occupancy_api");

    /* A device on which units cannot be counted can still be swept. */
    uint64_t units = 0;
    if (lab->options->effort != EFFORT_QUICK && !bench->variants.job->times_only &&
        !saturation_units(lab, &units, error))
        return false;
    probe_result_set_parameter(result, "compute_units", count_or_nan(units));
    return bounds_measure_peaks(lab, bench->variants.job, result->parameters, error);
}

/* The stored rows know each variant by its index, so the variants keep their order. */
static bool resume(SweepBench *bench, const cJSON *json, Error *error)
{
    bench->result = probe_result_from_json(sweep_probe.name, &sweep_probe, json, error);
    if (!bench->result)
        return false;

    const cJSON *macros = NULL;
    cJSON_ArrayForEach(macros, json_get(bench->result->parameters, "macros"))
        variants_find(&bench->variants, macros->valuestring);
    bench->lab->compute_units =
        whole_or_zero(probe_result_parameter(bench->result, "compute_units"));
    return true;
}

static bool prepare(SweepBench *bench, const cJSON *request, Error *error)
{
    const cJSON *earlier = json_get(request, "probe");
    progress_tell(bench->progress, PHASE_OWN, false, "measuring the device");
    if (!(earlier ? resume(bench, earlier, error) : begin(bench, error)) ||
        !word_kernels_open(&bench->kernels, bench->lab, 2 * bench->variants.job->arguments.count,
                           launches_are_non_uniform(bench->variants.job, bench->lab->info), error))
        return false;

    if (!earlier)
        send_result(bench);
    return true;
}

static SweepEnd end_of(const Error *error)
{
    return error->out_of_memory ? END_OUT_OF_MEMORY : error->unsupported ? END_REFUSED : END_FAILED;
}

static SweepEnd sweep_sizes(SweepBench *bench, const cJSON *request, Error *error)
{
    Lab *lab = bench->lab;
    Conditions conditions;
    if (!conditions_begin(lab, &conditions, error))
        return END_FAILED;

    const cJSON *resumption = request;
    ShapeList globals = bench->variants.job->globals;
    for (size_t i = series_rows(probe_result_series(bench->result, "sizes")); i < globals.count;
         i++) {
        bool is_first = i == 0;
        if ((is_first &&
             !sweep_size_check_limits(bench, globals.shapes[globals.count - 1], error)) ||
            (i + 1 < globals.count && !sweep_size_check_limits(bench, globals.shapes[i], error)))
            return end_of(error);

        SizeOutcome outcome = sweep_size(bench, globals.shapes[i], resumption, error);
        if (outcome == SIZE_RESTART || outcome == SIZE_FAILED)
            return outcome == SIZE_RESTART ? END_RESTART : end_of(error);

        if (outcome == SIZE_DONE && i + 1 == globals.count) {
            if (!conditions_end(lab, &conditions, error))
                return END_FAILED;
            conditions_describe(&conditions, bench->result->parameters);
        }

        send_result(bench);
        if (outcome == SIZE_NONE_RIGHT)
            return END_NONE_RIGHT;
        resumption = NULL;
    }
    return END_DONE;
}

/* Of the first build that failed, with its macros. */
static const char *failure_log(const Variants *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        const Variant *variant = variants->all[i];
        if (!variant->tried || variant->kernel)
            continue;
        if (!variants->has_signature)
            return variant->log;
        return temp_format("With %s: %s\n%s", variant->macros, variant->failure.message,
                           variant->log ? variant->log : "");
    }
    return NULL;
}

void sweep_serve(Channel *channel, const DeviceInfo *info, const ProbeOptions *options,
                 const cJSON *request)
{
    if (json_get(request, "build")) {
        build_serve(channel, info, request);
        return;
    }

    TempMark mark = temp_mark();
    Error error = {.message = ""};
    Progress progress = {channel,
                         .names_every_launch = cJSON_IsTrue(json_get(request, "name_all"))};
    SweepJob job;
    Lab *lab =
        sweep_job_receive(channel, request, &job, &error) ? lab_open(info, options, &error) : NULL;
    SweepBench bench = {lab, &progress, .variants = {&job, lab, .progress = &progress}};
    SweepEnd end =
        lab && prepare(&bench, request, &error) ? sweep_sizes(&bench, request, &error) : END_FAILED;

    cJSON *last = cJSON_CreateObject();
    const char *log = failure_log(&bench.variants);
    json_set_number(last, "end", end);
    json_set_text(last, "error", error.message);
    if (log)
        cJSON_AddStringToObject(last, "log", log);
    channel_send(channel, last);

    probe_result_free(bench.result);
    variants_free(&bench.variants);
    lab_close(bench.lab);
    temp_release(mark);
}
