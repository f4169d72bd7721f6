#include "sweep/sweep.h"

#include <math.h>
#include <stdlib.h>

#include "core/clock.h"
#include "core/text.h"

/* Time for a CPU device to compile our kernels and count its units, on a busy machine. */
static const double LEAST_OWN_TIMEOUT_S = 60;

typedef struct {
    const SweepParams *params;
    RunOutput *output;
    ProbeResult *probe; /* the output's */
    double started_us;
    char *doing;
    double phase; /* a SweepPhase, as the worker sent it */
} Progress;

static size_t sizes_done(const Progress *progress)
{
    return series_rows(probe_result_series(progress->probe, "sizes"));
}

static void announce_next(const Progress *progress)
{
    const SweepParams *params = progress->params;
    if (params->on_size && sizes_done(progress) < params->job->globals.count)
        params->on_size(&progress->output->result->device,
                        params->job->globals.shapes[sizes_done(progress)]);
}

static bool save(Progress *progress, ProbeResult *probe, Error *error)
{
    progress->probe = probe;
    probe->seconds = (clock_now_us() - progress->started_us) / US_PER_SECOND;
    result_put_probe(progress->output->result, probe);
    return run_header_save(progress->params->header, progress->output->result,
                           progress->output->path, error);
}

/* The findings of the sizes that finished stay. */
static bool save_fault(Progress *progress, const char *lead, const Error *fault, Error *error)
{
    ProbeResult *probe = progress->probe;
    if (!probe) {
        probe = probe_result_of(&sweep_probe);
        sweep_job_describe(progress->params->job, probe->parameters);
    }

    probe_result_set_status(probe, STATUS_FAILED, "%s%s%s; %zu of %zu sizes finished", lead,
                            *lead ? ": " : "", fault->message, sizes_done(progress),
                            progress->params->job->globals.count);
    return save(progress, probe, error);
}

static bool blame(Progress *progress, const char *verb, const Error *fault, Error *error)
{
    if (progress->phase != PHASE_KERNEL)
        return save_fault(progress, progress->doing, fault, error);

    const SweepJob *job = progress->params->job;
    Error explained = *fault;
    if (!text_equal(verb, "hung"))
        error_set(&explained,
                  "%s; check that its buffers are large enough%s, and name its shapes with --local "
                  "if it takes only some",
                  fault->message, job->pad ? " and that it guards against padding" : "");

    char *lead = text_format("the kernel %s %s %s", job->kernel, verb, progress->doing);
    bool ok = save_fault(progress, lead, &explained, error);
    free(lead);
    return ok;
}

static bool conclude(Progress *progress, const cJSON *last, char **log, Error *error)
{
    Error fault;
    if (json_text(last, "failed")) {
        error_set(&fault, "%s", json_text(last, "failed"));
        return blame(progress, "faulted", &fault, error);
    }
    if (!json_text(last, "refused"))
        return true;

    *log = text_copy(json_text(last, "log"));
    error_set(&fault, "%s", json_text(last, "refused"));
    return progress->probe ? save_fault(progress, "", &fault, error)
                           : error_set(error, "%s", fault.message);
}

static bool follow(Progress *progress, Worker *worker, char **log, Error *error)
{
    for (bool ok = true, last = false;;) {
        Error fault;
        double timeout_s = fmax(progress->params->timeout_s,
                                progress->phase == PHASE_OWN ? LEAST_OWN_TIMEOUT_S : 0);
        double deadline_us = clock_now_us() + timeout_s * US_PER_SECOND;
        cJSON *message = worker_receive(worker, deadline_us, &fault);
        if (!message)
            return blame(progress, clock_now_us() >= deadline_us ? "hung" : "crashed", &fault,
                         error);

        if (json_text(message, "doing")) {
            free(progress->doing);
            progress->doing = text_copy(json_text(message, "doing"));
            progress->phase = json_number(message, "phase");
        } else if (json_get(message, "probe")) {
            ProbeResult *probe = probe_result_from_json(sweep_probe.name, &sweep_probe,
                                                        json_get(message, "probe"), &fault);
            last = !probe;
            if (probe)
                sweep_probe.analyse(probe);
            ok = probe ? save(progress, probe, error) : blame(progress, "faulted", &fault, error);
            announce_next(progress);
        } else {
            last = true;
            ok = conclude(progress, message, log, error);
        }

        cJSON_Delete(message);
        if (last || !ok)
            return ok;
    }
}

bool sweep_run(Catalog *catalog, CatalogEntry *entry, const SweepParams *params, RunOutput *output,
               char **log, Error *error)
{
    output->result = run_header_result(params->header, &entry->record);
    output->path = run_header_path(params->header, output->result, params->folder);
    Progress progress = {params, output, .started_us = clock_now_us(),
                         .doing = text_copy("preparing the device")};
    announce_next(&progress);

    Error fault;
    Worker *worker = catalog_worker(catalog, entry, &fault);
    if (worker) {
        cJSON *request = cJSON_CreateObject();
        json_set_number(request, "device", (double)entry->index);
        json_set(request, "sweep", cJSON_CreateTrue());
        worker_send(worker, request);
    }

    bool ok = worker ? follow(&progress, worker, log, error) : blame(&progress, "", &fault, error);
    worker_stop(worker);
    free(progress.doing);
    return ok;
}
