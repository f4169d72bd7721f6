#include "tune/sweep/sweep.h"

#include <math.h>

#include "core/clock.h"
#include "core/integers.h"
#include "core/temp.h"
#include "core/text.h"
#include "tune/sweep/compile/builders.h"
#include "tune/sweep/faults.h"
#include "tune/sweep/result/wording.h"

/* Time for a CPU device to compile our kernels and count its units, on a busy machine. */
static const double LEAST_OWN_TIMEOUT_S = 60;

typedef struct {
    const SweepParams *params;
    RunOutput *output;
    Builders builders;
    Faults faults;
    Worker *worker; /* the latest */
    double started_us;
    cJSON *latest; /* the result as a worker last sent it */
    size_t sizes_done;
    const char *doing;
    Activity activity;
    char **log;
} Run;

typedef enum {
    STEP_GO_ON,
    STEP_RESTART,
    STEP_OVER, /* with the result saved */
    STEP_ERROR
} Step;

static ProbeResult *latest_result(const Run *run)
{
    Error unreadable;
    ProbeResult *probe = run->latest ? probe_result_from_json(sweep_probe.name, &sweep_probe,
                                                              run->latest, &unreadable)
                                     : NULL;
    if (probe) {
        sweep_probe.analyse(probe);
    } else {
        probe = probe_result_of(&sweep_probe);
        sweep_job_describe(run->params->job, probe->parameters);
    }
    return probe;
}

static bool save(const Run *run, ProbeResult *probe, Error *error)
{
    probe->seconds = (clock_now_us() - run->started_us) / US_PER_SECOND;
    result_put_probe(run->output->result, probe);
    return !run->output->path ||
           run_header_save(run->params->header, run->output->result, run->output->path, error);
}

/* The findings of the sizes that finished stay. */
static Step fail(const Run *run, const char *reason, Error *error)
{
    ProbeResult *probe = latest_result(run);
    probe_result_set_status(probe, STATUS_FAILED, "%s; %zu of %zu sizes finished", reason,
                            run->sizes_done, run->params->job->globals.count);
    return save(run, probe, error) ? STEP_OVER : STEP_ERROR;
}

static Step take_result(Run *run, const cJSON *json, Error *error)
{
    cJSON_Delete(run->latest);
    run->latest = cJSON_Duplicate(json, true);
    faults_clear(&run->faults);

    ProbeResult *probe = latest_result(run);
    size_t rows = series_rows(probe_result_series(probe, "sizes"));
    run->sizes_done = sweep_read(probe).count;

    const SweepParams *params = run->params;
    if (params->on_size && run->sizes_done == rows && rows < params->job->globals.count)
        params->on_size(&run->output->result->device, params->job->globals.shapes[rows]);
    if (rows > 0)
        return save(run, probe, error) ? STEP_GO_ON : STEP_ERROR;

    probe_result_free(probe);
    return STEP_GO_ON;
}

static Step handle_fault(Run *run, LaunchVerdict verdict, const char *cause, Error *error)
{
    if (faults_record(&run->faults, run->activity, verdict, cause)) {
        if (run->params->on_restart)
            run->params->on_restart(&run->output->result->device, run->doing);
        return STEP_RESTART;
    }

    const char *verb = verdict == VERDICT_HUNG ? "hung" : "crashed";
    SweepPhase phase = run->activity.phase;
    return fail(
        run,
        phase == PHASE_KERNEL ? temp_format("the kernel %s %s %s: %s", run->params->job->kernel,
                                            verb, run->doing, cause)
        : phase == PHASE_REFERENCE ? temp_format("the reference %s %s: %s", verb, run->doing, cause)
                                   : temp_format("%s: %s", run->doing, cause),
        error);
}

static const char *why_none_right(const Run *run)
{
    ProbeResult *probe = latest_result(run);
    Sweep sweep = sweep_read(probe);
    const char *text = sweep_words_none_right(probe, &sweep.unsolved);
    probe_result_free(probe);
    return text;
}

static Step conclude(Run *run, const cJSON *last, Error *error)
{
    const char *cause = json_text(last, "error") ? json_text(last, "error") : "";
    if (!*run->log)
        *run->log = text_copy(json_text(last, "log"));

    switch ((SweepEnd)whole_or_zero(json_number(last, "end"))) {
    case END_DONE:
        return STEP_OVER;
    case END_NONE_RIGHT:
        return fail(run, why_none_right(run), error);
    case END_RESTART:
        return handle_fault(run, VERDICT_PAST_END, cause, error);
    case END_REFUSED:
        if (run->sizes_done > 0)
            return fail(run, cause, error);
        error_set(error, "%s", cause);
        return STEP_ERROR;
    case END_OUT_OF_MEMORY:
        return fail(run,
                    temp_format("memory ran out: %s; a sweep needs up to five times the room of "
                                "its buffers",
                                cause),
                    error);
    default:
        return handle_fault(run, VERDICT_CRASHED, cause, error);
    }
}

static Step handle(Run *run, Worker *worker, const cJSON *message, Error *error)
{
    if (json_text(message, "doing")) {
        run->doing = temp_copy(json_text(message, "doing"));
        run->activity = (Activity){
            (SweepPhase)whole_or_zero(json_number(message, "phase")),
            cJSON_IsTrue(json_get(message, "names_candidate")) ? run->doing : NULL,
            cJSON_IsTrue(json_get(message, "tainted")), cJSON_IsTrue(json_get(message, "any_ran"))};
    } else if (json_get(message, "build")) {
        builders_build(&run->builders, json_get(message, "build"));
    } else if (json_text(message, "image_for")) {
        build_send(worker_channel(worker),
                   builders_find(&run->builders, json_text(message, "image_for")));
    } else if (json_get(message, "verdict")) {
        faults_add_verdict(&run->faults, message);
    } else if (json_get(message, "probe")) {
        return take_result(run, json_get(message, "probe"), error);
    } else {
        return conclude(run, message, error);
    }
    return STEP_GO_ON;
}

/* An input of ours may close a recorded kernel's lock, and by then it has run many times. */
static double timeout_s_now(const Run *run)
{
    const double least_s = 5;
    const double slowdown = 3;

    double timeout_s = run->params->timeout_s;
    double so_far_s = (clock_now_us() - run->started_us) / US_PER_SECOND;
    if (run->activity.phase == PHASE_OTHER_INPUT && run->params->job->is_recorded)
        return fmin(timeout_s, fmax(least_s, slowdown * so_far_s));
    return run->activity.phase == PHASE_OWN ? fmax(timeout_s, LEAST_OWN_TIMEOUT_S) : timeout_s;
}

static Step follow(Run *run, Worker *worker, Error *error)
{
    Step step = STEP_GO_ON;
    while (step == STEP_GO_ON) {
        double deadline_us = clock_now_us() + timeout_s_now(run) * US_PER_SECOND;

        Error fault;
        cJSON *message = worker_receive(worker, deadline_us, &fault);
        LaunchVerdict verdict = clock_now_us() >= deadline_us ? VERDICT_HUNG : VERDICT_CRASHED;
        step = message ? handle(run, worker, message, error)
                       : handle_fault(run, verdict, fault.message, error);
        cJSON_Delete(message);
    }
    return step;
}

static Step use_worker(Run *run, Catalog *catalog, CatalogEntry *entry, Error *error)
{
    run->doing = "preparing the device";
    run->activity = (Activity){.phase = PHASE_OWN};

    Error fault;

    /* The last worker closes its driver while the next loads one. */
    Worker *worker = catalog_worker(catalog, entry, &fault);
    worker_stop(run->worker);
    run->worker = worker;
    if (!worker)
        return handle_fault(run, VERDICT_CRASHED, fault.message, error);

    cJSON *request = cJSON_CreateObject();
    json_set_number(request, "device", (double)entry->index);
    if (run->latest)
        json_set(request, "probe", cJSON_Duplicate(run->latest, true));
    faults_instruct(&run->faults, request);
    sweep_job_send(worker_channel(worker), request, run->params->job, true);

    /* With no macros the one build is known already, and nvcc works while the device warms up. */
    if (run->params->job->space.macro_count == 0)
        builders_build(&run->builders, json_temp(cJSON_CreateStringArray((const char *[]){""}, 1)));

    return follow(run, worker, error);
}

bool sweep_run(Catalog *catalog, CatalogEntry *entry, const SweepParams *params, RunOutput *output,
               char **log, Error *error)
{
    output->result = run_header_result(params->header, &entry->record);
    output->path =
        params->folder ? run_header_path(params->header, output->result, params->folder) : NULL;
    Run run = {params,
               output,
               {catalog, entry, params->job, .timeout_s = params->timeout_s},
               .started_us = clock_now_us(),
               .log = log};

    Step step = STEP_RESTART;
    while (step == STEP_RESTART)
        step = use_worker(&run, catalog, entry, error);

    worker_stop(run.worker);
    faults_clear(&run.faults);
    cJSON_Delete(run.latest);
    return step == STEP_OVER;
}
